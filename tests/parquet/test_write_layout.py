"""The details of a file on which some reader depends."""

import io
import re
import zlib
from decimal import Decimal

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parquet import handmade
from parquet.dissect import Dissected, read_varint, read_zigzag
from parquet.test_write_values import CODECS

DATA_PAGE, DICTIONARY_PAGE = 0, 2


def only_page(rewrite, values, encoding):
    """The value section of an optional column's one data page."""
    file = Dissected(rewrite({"x": values}, "--compression", "none", "--column-encoding", f"x={encoding}"))
    body = file.pages(file.chunk())[-1].body
    return body[4 + int.from_bytes(body[:4], "little") :]


def test_defaults_have_the_widest_reach(rewrite):
    table = {
        "when": pa.array(np.arange(5000), pa.timestamp("ns")),
        "text": [f"prefix {i}" for i in range(5000)],
    }
    file = Dissected(rewrite(table | {"float": np.arange(5000) / 7}, use_deprecated_int96_timestamps=True))
    assert file.footer[1] == 1
    assert re.fullmatch(rb"lath version \d+\.\d+\.\d+ \(build \S+\)", file.footer[6])
    assert file.footer[7] == [{1: {}}] * 3
    chunks = file.footer[4][0][1]
    assert [chunk[3][1] for chunk in chunks] == [handmade.INT64, handmade.BYTE_ARRAY, handmade.DOUBLE]
    assert {chunk[3][4] for chunk in chunks} == {handmade.ZSTD}
    headers = [page.header[5] for chunk in chunks for page in file.pages(chunk)]
    assert [header[2] for header in headers] == [handmade.DELTA, handmade.PLAIN, handmade.PLAIN]
    assert {header[3] for header in headers} | {header[4] for header in headers} == {handmade.RLE}


@pytest.mark.parametrize("codec", CODECS)
def test_codecs(rewrite, codec):
    table = pa.table({"x": [f"row {i}" for i in range(3000)]})
    path = rewrite(table, "--compression", codec)
    assert Dissected(path).chunk()[3][4] == CODECS[codec]
    assert pq.read_table(path).equals(table)


def test_a_gzip_page_is_one_member(rewrite):
    file = Dissected(rewrite({"x": [f"{i:0100}" for i in range(9000)]}, "--compression", "gzip"))
    (page,), inflater = file.pages(file.chunk()), zlib.decompressobj(wbits=31)
    assert len(inflater.decompress(page.body)) == page.header[2]
    assert inflater.eof
    assert not inflater.unused_data


def test_offsets_sizes_and_checksums(rewrite):
    rows = np.arange(100_000)
    file = Dissected(rewrite({"few": rows % 5, "many": rows / 7}, "--row-group-rows", 70_000))
    position = 4
    for ordinal, group in enumerate(file.footer[4]):
        assert (group[5], group[7]) == (position, ordinal)
        assert group[2] == sum(chunk[3][6] for chunk in group[1])
        assert group[6] == sum(chunk[3][7] for chunk in group[1])
        for chunk, has_dictionary in zip(group[1], [True, False], strict=True):
            meta, pages = chunk[3], file.pages(chunk)
            data_pages = pages[has_dictionary:]
            kinds = [DICTIONARY_PAGE] * has_dictionary + [DATA_PAGE] * len(data_pages)
            assert [page.header[1] for page in pages] == kinds
            assert (meta.get(11), meta[9]) == (position if has_dictionary else None, data_pages[0].offset)
            assert meta[6] == sum(page.size - page.header[3] + page.header[2] for page in pages)
            assert meta[5] == sum(page.header[5][1] for page in data_pages) == group[3]
            assert [(s[1], s[3]) for s in meta[13]] == [(k, kinds.count(k)) for k in dict.fromkeys(kinds)]
            assert all(page.header[4] % 2**32 == zlib.crc32(page.body) for page in pages)
            locations = [(location[1], location[2]) for location in file.offset_index(chunk)]
            assert locations == [(page.offset, page.size) for page in data_pages]
            position += meta[7]


def test_pages_are_cut_by_bytes_and_at_rows(rewrite):
    lengths = np.random.default_rng(1).integers(1, 9000, 100)
    offsets = np.cumsum(np.r_[0, lengths], dtype="i4")
    lists = pa.ListArray.from_arrays(offsets, np.arange(offsets[-1]) / 7)
    file = Dissected(rewrite({"x": lists}))
    pages, first_rows = (
        file.pages(file.chunk()),
        [location[3] for location in file.offset_index(file.chunk())],
    )
    assert len(pages) > 2
    assert max(page.header[2] for page in pages) < 2**20 + 9000 * 9
    assert [page.header[5][1] for page in pages] == np.add.reduceat(lengths, first_rows).tolist()


def test_ordinals_stop_where_they_would_wrap(rewrite):
    file = Dissected(rewrite({"x": np.zeros(32_770, bool)}, "--row-group-rows", 1, "--compression", "none"))
    assert [group.get(7) for group in file.footer[4][-4:]] == [32766, 32767, None, None]


def test_delta_blocks(rewrite):
    values = pa.array([2**31 - 1, -(2**31), 0, 5] * 9, pa.int32())
    stream = io.BytesIO(only_page(rewrite, values, "delta"))
    assert [read_varint(stream) for _ in range(3)] == [128, 4, 36]
    assert read_zigzag(stream) == 2**31 - 1
    assert -(2**31) <= read_zigzag(stream) < 2**31
    assert list(stream.read(4)) == [32, 32, 0, 0]
    assert len(stream.read()) == 2 * 32 * 4


def test_an_all_null_delta_page_has_a_header(rewrite):
    assert only_page(rewrite, pa.nulls(9, pa.int64()), "delta") == handmade.delta([])


def test_dictionary_runs(rewrite):
    assert only_page(rewrite, ["a"] * 999, "dictionary") == b"\1" + handmade.repeated_run(0, 999, 1)
    assert only_page(rewrite, list("abc"), "dictionary") == b"\2" + handmade.packed_run([0, 1, 2], 2)


def test_both_annotations_and_three_levels(rewrite):
    columns = {
        "local": pa.array([1], pa.timestamp("us")),
        "nanos": pa.array([1], pa.timestamp("ns")),
        "money": pa.array([Decimal("1.50")], pa.decimal128(7, 2)),
        "items": pa.array([[1]]),
        "pairs": pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int64())),
    }
    _, local, nanos, money, *nested = Dissected(rewrite(columns, use_compliant_nested_type=False)).footer[2]
    assert (local[6], local[10]) == (10, {8: {1: False, 2: {2: {}}}})
    assert (nanos.get(6), nanos[10]) == (None, {8: {1: False, 2: {3: {}}}})
    assert (money[6], money[7], money[8], money[10]) == (handmade.DECIMAL, 2, 7, {5: {1: 2, 2: 7}})
    assert [(element[4].decode(), element[3], element.get(6)) for element in nested] == [
        ("items", handmade.OPTIONAL, handmade.LIST),
        ("list", handmade.REPEATED, None),
        ("element", handmade.OPTIONAL, None),
        ("pairs", handmade.OPTIONAL, handmade.MAP),
        ("key_value", handmade.REPEATED, None),
        ("key", handmade.REQUIRED, handmade.UTF8),
        ("value", handmade.OPTIONAL, None),
    ]


def test_all_null_booleans_have_no_empty_run(rewrite):
    assert only_page(rewrite, pa.nulls(9, pa.bool_()), "rle") == handmade.sized(b"")


@pytest.mark.parametrize(("stated", "written"), [({}, {16: {1: 1}}), ({1: handmade.Raw(3, b"\2")}, None)])
def test_a_variant_states_its_version(lath, tmp_path, stated, written):
    parts = [handmade.leaf(name, handmade.BYTE_ARRAY) for name in ("metadata", "value")]
    schema = handmade.group("x", handmade.REQUIRED, *parts, logical={16: stated})
    lath("convert", "-o", tmp_path / "x.parquet", stdin=handmade.parquet_file([schema], []))
    assert Dissected(tmp_path / "x.parquet").footer[2][1].get(10) == written


def test_binary_metadata_is_kept_out_of_the_footers_strings(lath, rewrite, tmp_path):
    metadata = {b"text": b"a", b"bytes": b"\xff"}
    lath(
        "convert", rewrite(pa.table({"x": [1]}, metadata=metadata)), "-o", path := tmp_path / "again.parquet"
    )
    assert pl.read_parquet(path).rows() == [(1,)]
    assert pq.read_table(path).schema.metadata == metadata
