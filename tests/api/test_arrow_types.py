"""Every type and layout, between lath and pyarrow, Polars and DuckDB."""

import base64
import datetime as dt
import random
from decimal import Decimal
from itertools import pairwise

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from binding import LathError, Status

ROWS = 700
T = pa.types
POINT = pa.struct(
    [("x", pa.int32()), pa.field("name", pa.string(), nullable=False), ("tags", pa.list_(pa.bool_()))]
)
RUNS = pa.run_end_encoded(pa.int32(), pa.int64())
COMMON = [
    *(pa.type_for_alias(name) for name in "bool i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 date32 string binary".split()),
    pa.decimal128(30, 4),
    pa.time64("us"),
    pa.timestamp("us"),
    pa.list_(pa.int64()),
    pa.list_(pa.list_(pa.string())),
    pa.list_(POINT),
    pa.struct([("point", POINT), ("n", pa.int8())]),
]
OWN = [
    *COMMON,
    pa.null(),
    pa.float16(),
    pa.decimal256(60, 2),
    pa.time32("s"),
    pa.time32("ms"),
    pa.time64("ns"),
    pa.timestamp("s"),
    pa.timestamp("ms", "Asia/Tokyo"),
    pa.timestamp("ns", "UTC"),
    pa.duration("s"),
    pa.duration("ns"),
    pa.binary(5),
    pa.map_(pa.string(), pa.list_(pa.float64())),
    pa.list_(pa.null()),
]
# Each layout, and the type that lath makes of it.
OTHER = [
    (pa.large_string(), pa.string()),
    (pa.string_view(), pa.string()),
    (pa.large_binary(), pa.binary()),
    (pa.binary_view(), pa.binary()),
    (pa.date64(), pa.date32()),
    (pa.decimal32(7, 2), pa.decimal128(7, 2)),
    (pa.decimal64(18, 0), pa.decimal128(18, 0)),
    (pa.large_list(pa.string_view()), pa.list_(pa.string())),
    (pa.list_(POINT, 3), pa.list_(POINT)),
    (pa.list_(pa.int16(), 0), pa.list_(pa.int16())),
    (pa.list_view(pa.int32()), pa.list_(pa.int32())),
    (pa.large_list_view(POINT), pa.list_(POINT)),
    (pa.list_(pa.dictionary(pa.int16(), pa.string())), pa.list_(pa.string())),
]


def flat_value(rng, kind):
    if T.is_boolean(kind):
        return rng.random() < 0.5
    if T.is_integer(kind):
        return rng.getrandbits(kind.bit_width) - T.is_signed_integer(kind) * 2 ** (kind.bit_width - 1)
    if T.is_floating(kind):
        return kind.to_pandas_dtype()(rng.randrange(-999, 999) / 8)
    if T.is_decimal(kind):
        return Decimal(f"{rng.randrange(1 - 10**kind.precision, 10**kind.precision)}e-{kind.scale}")
    if T.is_date(kind):
        return dt.date(2000, 1, 1) + dt.timedelta(rng.randrange(-20000, 20000))
    if T.is_temporal(kind):
        return rng.randrange(86) * 1000
    if "string" in str(kind):
        return "".join(rng.choices("ab ,é€\n", k=rng.choice([0, 1, 5, 12, 13, 40])))
    return rng.randbytes(kind.byte_width if T.is_fixed_size_binary(kind) else rng.randrange(20))


def value(rng, kind, nullable=True):
    if T.is_null(kind) or (nullable and rng.random() < 0.2):
        return None
    if T.is_dictionary(kind):
        return flat_value(rng, kind.value_type)
    if T.is_struct(kind):
        return {field.name: value(rng, field.type, field.nullable) for field in kind}
    if T.is_map(kind):
        return [(f"key{i}", value(rng, kind.item_type)) for i in range(rng.randrange(3))]
    if kind.num_fields:
        size = kind.list_size if T.is_fixed_size_list(kind) else rng.randrange(4)
        return [value(rng, kind.value_type) for _ in range(size)]
    return flat_value(rng, kind)


def values(kind):
    rng = random.Random(str(kind))
    return [value(rng, kind) for _ in range(ROWS)]


def table_of(kinds):
    return pa.table({f"c{i}": pa.array(values(kind), kind) for i, kind in enumerate(kinds)})


def in_slices(array):
    """With offsets that are no multiple of 8, and empty batches."""
    cuts = [0, 0, 3, 3, 4, 77, 500, len(array)]
    return pa.table({"v": pa.chunked_array([array[a:b] for a, b in pairwise(cuts)])})


def checked(stream):
    table = pa.table(stream)
    table.validate(full=True)
    return table


def assert_arrives(library, tmp_path, given, expected):
    assert checked(library.job(in_slices(given), threads=3).read())["v"] == pa.chunked_array([expected])
    path = tmp_path / "out.parquet"
    library.job(in_slices(given), output=path, threads=3).run()
    theirs = pq.read_table(path)["v"]
    assert theirs.cast(expected.type) == pa.chunked_array([expected])
    assert checked(library.job(path, threads=3).scan())["v"] == theirs


@pytest.mark.usefixtures("small_pieces")
@pytest.mark.parametrize(("given", "made"), [(kind, kind) for kind in OWN] + OTHER, ids=str)
def test_type(library, tmp_path, given, made):
    assert_arrives(library, tmp_path, pa.array(values(given), given), pa.array(values(given), made))


@pytest.mark.parametrize("kind", OWN, ids=str)
def test_dictionary_of(library, tmp_path, kind):
    entries = pa.array(values(kind), kind)[5:255]
    rng = random.Random(1)
    indices = pa.array(
        [rng.choice([None, *range(240, 250), rng.randrange(250)]) for _ in range(ROWS)], pa.uint8()
    )
    assert_arrives(library, tmp_path, pa.DictionaryArray.from_arrays(indices, entries), entries.take(indices))


@pytest.mark.parametrize("kind", [pa.string_view(), pa.int16(), pa.date64(), pa.decimal128(30, 4)], ids=str)
def test_small_dictionaries_that_change_between_batches(library, tmp_path, kind):
    rng = np.random.default_rng(1)
    entries = [item for item in values(kind) if item is not None]
    entries[5] = entries[3]  # a dictionary may repeat a value
    indices = pa.array(rng.integers(0, 9, 5000), mask=rng.random(5000) < 0.1)
    parts = [pa.DictionaryArray.from_arrays(indices, pa.array(entries[i : i + 9], kind)) for i in range(3)]
    given = pa.table({"v": pa.chunked_array(parts)})
    plain = pa.table({"v": pa.array(given["v"].to_pylist(), kind)})
    for options in {}, {"where": "v is not null"}, {"command": "agg", "by": "v", "count": True}:
        assert checked(library.job(given, **options).read()) == checked(library.job(plain, **options).read())
    for name in "out.parquet", "out.csv":
        found = []
        for table in given, plain:
            library.job(table, output=tmp_path / name).run()
            found.append(checked(library.job(tmp_path / name).read()))
        assert found[0] == found[1]


def test_dictionary_with_no_entries(library, tmp_path):
    nulls = pa.DictionaryArray.from_arrays(pa.nulls(ROWS, pa.int32()), pa.array([], POINT))
    assert_arrives(library, tmp_path, nulls, pa.array([None] * ROWS, POINT))


@pytest.mark.parametrize("kind", [pa.int64(), pa.string(), pa.bool_()], ids=str)
def test_runs(library, tmp_path, kind):
    plain = pa.array(values(kind), kind).take(np.arange(ROWS) // 9)
    assert_arrives(library, tmp_path, pc.run_end_encode(plain), plain)


def test_lists_that_overlap_or_hide_elements(library, tmp_path):
    rng = np.random.default_rng(1)
    elements, nulls = pa.array(values(POINT), POINT), pa.array(rng.random(ROWS) < 0.3)
    views = pa.ListViewArray.from_arrays(
        rng.integers(0, 600, ROWS), rng.integers(0, 5, ROWS), elements, mask=nulls
    )
    for given in views, pa.ListArray.from_arrays(np.arange(ROWS + 1), elements, mask=nulls):
        assert_arrives(library, tmp_path, given, pa.array(given.to_pylist(), pa.list_(POINT)))


def test_metadata_and_extensions(library, tmp_path):
    tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((1, 2, 2)))
    fields = [pa.field("n", pa.int8(), False, {"unit": "m"}), ("id", pa.uuid()), ("tensor", tensors.type)]
    given = pa.table([[1], pa.array([bytes(16)], pa.uuid()), tensors], pa.schema(fields, {"by": "me"}))
    library.job(given, output=tmp_path / "out.parquet").run()
    pq.write_table(given, tmp_path / "theirs.parquet")
    for path in tmp_path.iterdir():
        found = checked(library.job(path).read())
        assert found.select([0, 1]).equals(given.select([0, 1]))
        assert (found.schema.metadata, found.field("n").metadata) == ({b"by": b"me"}, {b"unit": b"m"})
        assert found["tensor"].to_pylist() == [[1.0] * 4]


def test_polars(library, tmp_path):
    frame = pl.DataFrame(table_of([*COMMON, pa.null(), pa.duration("ns"), pa.timestamp("ms", "UTC")]))
    frame = pl.concat([frame[3:], frame.reverse()], rechunk=False)
    kinds = pl.Series("kind", ["a", None, "b"]).gather(np.arange(len(frame)) % 3)
    library.job(frame.with_columns(kinds.cast(pl.Categorical)), output=tmp_path / "out.parquet").run()
    assert pl.read_parquet(tmp_path / "out.parquet").equals(frame.with_columns(kinds))
    assert pl.DataFrame(library.job(tmp_path / "out.parquet").read()).equals(frame.with_columns(kinds))


def test_duckdb(library, tmp_path):
    given = table_of([*COMMON, pa.map_(pa.string(), pa.int32())])
    expected = duckdb.from_arrow(given).fetchall()
    library.job(duckdb.connect().from_arrow(given), output=tmp_path / "out.parquet").run()
    assert duckdb.read_parquet(str(tmp_path / "out.parquet")).fetchall() == expected
    assert duckdb.from_arrow(library.job(tmp_path / "out.parquet").read()).fetchall() == expected


@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_text_is_that_of_the_command(lath, library, tmp_path, suffix):
    given = table_of([*COMMON, pa.string_view(), pa.large_list(pa.int8())])
    pq.write_table(given, tmp_path / "in.parquet")
    library.job(given, output=tmp_path / f"out.{suffix}").run()
    expected = lath("cat", tmp_path / "in.parquet", "--format", suffix).stdout
    assert (tmp_path / f"out.{suffix}").read_bytes() == expected


def raw(kind, length, *buffers, **more):
    return pa.Array.from_buffers(kind, length, [b and pa.py_buffer(b) for b in buffers], **more)


def int32s(*numbers):
    return np.array(numbers, np.int32).tobytes()


@pytest.mark.parametrize(
    ("array", "words"),
    [
        (pa.array([b"ok", b"\xff"]).view(pa.string()), r'"\\xff" is not valid UTF-8'),
        (raw(pa.string(), 2, None, int32s(0, 1, 2), "é".encode()), "is not valid UTF-8"),
        (raw(pa.string(), 3, None, int32s(0, 2, 1, 2), b"ab"), "out of bounds"),
        (raw(pa.string_view(), 1, None, int32s(20, 0, 0, 1), bytes(20)), "out of bounds"),
        (raw(pa.list_(pa.int8()), 2, None, int32s(0, 9, 1), children=[pa.array([1], "i1")]), "out of bounds"),
        (pa.DictionaryArray.from_arrays([0, 1], ["a"], safe=False), "out of bounds"),
        (pa.DictionaryArray.from_arrays([0] * 9 + [-1], ["a"], safe=False), "out of bounds"),
        (raw(RUNS, 9, None, children=[pa.array([5, 2, 9], "i4"), pa.array([1, 2, 3])]), "out of bounds"),
        (raw(pa.date64(), 1, None, int32s(1, 0)), "no whole day"),
        (raw(pa.decimal128(2, 0), 1, None, int32s(100, 0, 0, 0)), "more than the 2 digits"),
        (raw(pa.decimal32(2, 0), 1, None, int32s(-100)), "more than the 2 digits"),
        (
            pa.StructArray.from_arrays([pa.array([1, None])], fields=[pa.field("x", "i8", False)]),
            "not nullable",
        ),
    ],
    ids=lambda item: item if isinstance(item, str) else "",
)
def test_invalid_array(library, tmp_path, array, words):
    with pytest.raises(LathError, match=words) as caught:
        library.job(pa.table({"v": array}), output=tmp_path / "out.parquet").run()
    assert (caught.value.status, caught.value.place) == (Status.CORRUPT, ("the stream", 0, "v"))
    assert not list(tmp_path.iterdir())


def test_anything_may_lie_under_a_null(library):
    given = raw(pa.string(), 2, b"\x01", int32s(0, 1, 2), b"a\xff")
    assert checked(library.job(pa.table({"v": given})).read())["v"].to_pylist() == ["a", None]


def test_what_lies_under_a_null_struct_never_becomes_a_value(library):
    members = [
        raw(pa.string(), 3, b"\x02", int32s(0, 1, 2, 3), b"\xffa\xff"),
        raw(pa.decimal32(2, 0), 3, b"\x02", int32s(999, 7, 999)),
    ]
    fields = [pa.field(str(member.type), member.type, nullable=False) for member in members]
    given = pa.StructArray.from_arrays(members, fields=fields, mask=pa.array([True, False, True]))[1:]
    assert checked(library.job(pa.table({"v": given})).read())["v"].to_pylist() == given.to_pylist()


def test_a_stored_schema_in_a_producer_s_metadata_is_not_believed(library, tmp_path):
    stale = base64.b64encode(pa.schema({"v": pa.list_(pa.int64(), 2)}).serialize().to_pybytes())
    given = pa.table({"v": [[1], [2, 3, 4]]}, metadata={"ARROW:schema": stale})
    library.job(given, output=tmp_path / "out.parquet").run()
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == given.to_pydict()


def test_a_type_that_lath_lacks_matters_only_if_it_is_read(library):
    given = pa.table({"gap": pa.array([[(1, 2, 3)]], pa.list_(pa.month_day_nano_interval())), "n": [1]})
    with pytest.raises(LathError, match='column "gap": Arrow\'s format "tin"') as caught:
        library.job(given).read()
    assert caught.value.status == Status.UNSUPPORTED
    assert checked(library.job(given, columns="n").read()) == given.select(["n"])
