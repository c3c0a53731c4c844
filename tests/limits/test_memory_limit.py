"""Small files that declare or expand to huge sizes, under --memory."""

import gzip

import pyarrow as pa
import pytest

from parquet import handmade as pq
from parquet.handmade import leaf, one_column, page, repeated_run, sized, varint, zigzag

MOST = 2**31 - 1
ZEROS = pa.compress(bytes(1 << 24), "zstd", asbytes=True)
TEXT = leaf(physical=pq.BYTE_ARRAY)
TEXTS = leaf(physical=pq.BYTE_ARRAY, repetition=pq.REPEATED)
LIST = pq.group(
    "l", pq.REQUIRED, pq.group("list", pq.REPEATED, leaf(repetition=pq.OPTIONAL)), converted=pq.LIST
)


def one_list(count):
    """The levels of one row whose elements are all at definition level 1."""
    return sized(repeated_run(0, 1, 1) + repeated_run(1, count - 1, 1)) + sized(repeated_run(1, count, 2))


def steps(count, first, step):
    """DELTA_BINARY_PACKED with no bits for each value."""
    head = varint(128) + varint(4) + varint(count) + zigzag(first)
    return head + (zigzag(step) + bytes(4)) * ((count + 126) // 128)


def declared(size, frames):
    return {"body": b"", "stored": ZEROS * frames, "header": {2: size}}


MANY = 50_000
CHUNKS = pq.Raw(9, b"\xfc" + varint(8 << 20) + bytes(8 << 20))
EXPANDING = {
    "footer": pq.parquet_file([leaf()], [], {4: [{1: CHUNKS}]}),
    "page": one_column(leaf(), page(1, **declared(127 << 24, 127)), codec=pq.ZSTD),
    "false page size": one_column(leaf(), page(1, **declared(MOST, 1)), codec=pq.ZSTD),
    "dictionary": one_column(
        TEXT,
        pq.dictionary_page(12 << 20, **declared(3 << 24, 3)),
        page(1, b"\1\2\0", pq.INDICES, stored=pa.compress(b"\1\2\0", "zstd", asbytes=True)),
        codec=pq.ZSTD,
    ),
    "list of nulls": one_column(LIST, page(MOST, one_list(MOST)), rows=1),
    "list of one entry": one_column(
        TEXTS,
        pq.dictionary_page(1, pq.texts(b"x" * 40_000)),
        page(MANY, one_list(MANY) + b"\1" + repeated_run(0, MANY, 1), pq.INDICES),
        rows=1,
    ),
    "growing prefixes": one_column(
        TEXTS,
        page(MANY, one_list(MANY) + steps(MANY, 0, 1) + steps(MANY, 1, 0) + b"x" * MANY, pq.DELTA_BYTES),
        rows=1,
    ),
    "wide nulls": one_column(
        leaf(physical=pq.FIXED, length=MOST, repetition=pq.OPTIONAL), page(9, sized(repeated_run(0, 9, 1)))
    ),
    "gzip row": gzip.compress(b"x" * (1 << 22)) * 50,
    "zstd separators": pa.compress(b"," * (1 << 22), "zstd", asbytes=True) * 50,
    # A frame that asks for a window of 128 MiB, with one stored block.
    "zstd window": b"\x28\xb5\x2f\xfd\x00\x88\x21\x00\x00a\n1\n",
}


@pytest.mark.parametrize(
    "command", [["cat"], ["convert", "-o", "out.parquet"], ["stats"]], ids=lambda c: c[0]
)
@pytest.mark.parametrize("name", EXPANDING)
def test_a_file_that_expands(capped, tmp_path, name, command):
    (tmp_path / "in").write_bytes(EXPANDING[name])
    error = capped(*command, "in", "--memory", "64M", status=1)
    assert "limit of 64 MiB" in error
    assert "--memory 128M" in error
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_meta_keeps_to_the_limit(capped, tmp_path):
    (tmp_path / "in").write_bytes(EXPANDING["footer"])
    assert "--memory" in capped("meta", "in", "--memory", "64M", status=1)


def test_every_limit_gives_the_same_bytes_or_a_refusal(lath, tmp_path):
    source, target = tmp_path / "in.csv", tmp_path / "out.parquet"
    source.write_text("a,b\n" + "".join(f"{i * i},k{i % 999}\n" for i in range(100_000)))
    lath("convert", source, "-o", target)
    expected = target.read_bytes()
    for limit in ["1K", "100K", "1M"]:
        assert "--memory" in lath("convert", source, "-o", target, "--memory", limit, status=1).err
    for limit in ["32M", "1G", "1T"]:
        lath("convert", source, "-o", target, "--memory", limit)
        assert target.read_bytes() == expected


def test_a_limit_may_have_a_fraction(capped, tmp_path):
    (tmp_path / "in.parquet").write_bytes(EXPANDING["page"])
    assert "the limit of 256 MiB" in capped("check", "in.parquet", "--memory", "0.25G", status=1)
