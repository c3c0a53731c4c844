"""Statistics, page indexes and bloom filters."""

import struct

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from parquet.dissect import Dissected

NULL_COUNT, MAX, MIN, MAX_IS_EXACT, MIN_IS_EXACT, NAN_COUNT = 3, 5, 6, 7, 8, 9
UNORDERED, ASCENDING, DESCENDING = range(3)
ROWS = 110_000
FORMATS = {"i8": "i", "u8": "I", "u32": "I", "i64": "q", "u64": "Q", "f32": "f", "f64": "d", "cents": "d"}


@pytest.fixture(scope="module")
def table():
    """Each column drifts across its type's range and its sign, so that pages have different bounds."""
    rng = np.random.default_rng(1)
    share = np.clip(np.linspace(0, 1, ROWS) + rng.normal(0, 0.01, ROWS), 0, 0.999)
    nulls = rng.random(ROWS) < 0.05
    nulls[30_000:70_000] = True
    columns = {
        "i8": (share * 256 - 128).astype("i1"),
        "u8": (share * 256).astype("u1"),
        "u32": (share * 2**32).astype("u4"),
        "i64": ((0.5 - share) * 2.0**63).astype("i8"),
        "u64": (share * 2.0**64).astype("u8"),
        "f32": (share - 0.5).astype("f4"),
        "f64": np.sin(share * 6),
        "cents": np.round(share * 90 - 45.005, 2) + 0.0,
        "few": [chr(40 + int(x * 200)) for x in share],
        "text": [f"same head {chr(40 + int(x * 200))}{x}" for x in share],
    }
    arrays = {name: pa.array(values, mask=nulls) for name, values in columns.items()}
    return pa.table(arrays | {"wide": arrays["i64"].cast(pa.decimal128(30, 0)), "row": np.arange(ROWS)})


def decoded(name, bound):
    if name in FORMATS:
        return struct.unpack(FORMATS[name], bound)[0]
    return int.from_bytes(bound, "big", signed=True) if name == "wide" else bound.decode()


def extent(values):
    return tuple(pc.min_max(values).as_py().values())


def test_chunks_and_pages_have_exact_bounds(rewrite, table):
    file, orders = Dissected(rewrite(table, "--row-group-rows", ROWS)), {}
    for position, name in enumerate(table.column_names[:-1]):
        values, chunk, statistics = table[name], file.chunk(position), file.statistics(position)
        assert (decoded(name, statistics[MIN]), decoded(name, statistics[MAX])) == extent(values)
        assert statistics[NULL_COUNT] == values.null_count
        assert statistics[MIN_IS_EXACT] is statistics[MAX_IS_EXACT] is True

        index, starts = file.column_index(chunk), [location[3] for location in file.offset_index(chunk)]
        pages = [values[start:end] for start, end in zip(starts, [*starts[1:], ROWS], strict=True)]
        assert index[5] == [page.null_count for page in pages]
        assert index[1] == [page.null_count == len(page) for page in pages] == [False, True, False, False]
        for page, is_null, low, high in zip(pages, index[1], index[2], index[3], strict=True):
            assert (
                low == high == b"" if is_null else (decoded(name, low), decoded(name, high)) == extent(page)
            )
        orders[name] = index[4]
    assert (orders["u64"], orders["few"], orders["i64"], orders["f64"]) == (
        ASCENDING,
        ASCENDING,
        DESCENDING,
        UNORDERED,
    )


def test_filters_in_every_peer_equal_a_full_scan(rewrite, table):
    names = table.column_names[:-1]
    path = rewrite(table, "--row-group-rows", 9000, "--bloom", ",".join(names))
    tests = {"=": lambda a, b: a == b, "<": lambda a, b: a < b, ">=": lambda a, b: a >= b}
    for number, name in enumerate(names):
        present = table[name].drop_null()
        for step, (sign, test) in enumerate(tests.items()):
            value = present[(number * 3 + step) * 1999]
            expected = table.filter(test(pc.field(name), value))["row"].to_pylist()
            literal = pl.from_arrow(pa.array([value]))
            query = f"select row from read_parquet(?) where {name} {sign} ? order by row"
            for rows in [
                pq.read_table(path, columns=["row"], filters=test(pc.field(name), value))["row"],
                pl.scan_parquet(path)
                .filter(test(pl.col(name), pl.lit(literal[0], literal.dtype)))
                .select("row")
                .collect()["row"],
                duckdb.execute(query, [str(path), value.as_py()]).fetchnumpy()["row"],
            ]:
                assert np.array_equal(rows, expected), (name, sign)


@pytest.mark.parametrize("kind", ["e", "f", "d"])
def test_zero_bounds_cover_both_zeros(rewrite, kind):
    file = Dissected(rewrite({"plus": np.zeros(2, kind), "minus": -np.zeros(2, kind)}))
    for column in (0, 1):
        statistics = file.statistics(column)
        assert (statistics[MIN], statistics[MAX]) == (struct.pack(kind, -0.0), struct.pack(kind, 0.0))
        assert statistics[NAN_COUNT] == 0
        assert file.column_index(file.chunk(column))[8] == [0]


@pytest.mark.parametrize("kind", ["e", "f", "d"])
def test_a_nan_leaves_no_bounds(rewrite, kind):
    columns = {"some": [1, -np.nan, 2], "all": [np.nan] * 3, "infinite": [np.inf, 0, -np.inf]}
    file = Dissected(rewrite({name: np.array(values, kind) for name, values in columns.items()}))
    assert [file.statistics(i) for i in (0, 1)] == [{NULL_COUNT: 0, NAN_COUNT: count} for count in (1, 3)]
    assert [file.column_index(file.chunk(i)) for i in (0, 1)] == [None, None]
    assert file.statistics(2)[MIN] == struct.pack(kind, -np.inf)


@pytest.mark.parametrize(
    ("value", "low", "high"),
    [
        ("a" * 64, "a" * 64, "a" * 64),
        ("a" * 65, "a" * 64, "a" * 63 + "b"),
        ("a" * 63 + "é", "a" * 63, "a" * 62 + "b"),
        ("é" * 33, "é" * 32, "é" * 31 + "ê"),
        ("a" + "\x7f" * 30 + "ÿ" * 30, "a" + "\x7f" * 30 + "ÿ" * 16, "b"),
        ("\U0010ffff" * 17, None, None),
        (b"\1" + b"\xff" * 70, b"\1" + b"\xff" * 63, b"\2"),
        (b"\xff" * 70, None, None),
    ],
)
def test_long_bounds_are_shortened(rewrite, value, low, high):
    statistics = Dissected(rewrite({"x": [value]})).statistics()
    expected = [bound.encode() if isinstance(bound, str) else bound for bound in (low, high)]
    assert [statistics.get(MIN), statistics.get(MAX)] == expected
    assert statistics.get(MIN_IS_EXACT) == statistics.get(MAX_IS_EXACT) == (low and low == value)


def test_long_fixed_values_and_unordered_types_have_no_bounds(lath, rewrite, tmp_path):
    assert Dissected(rewrite({"x": pa.array([b"a" * 65], pa.binary(65))})).statistics() == {NULL_COUNT: 0}
    duckdb.sql(f"copy (select interval 3 days as x) to '{tmp_path}/interval.parquet'")
    lath("convert", tmp_path / "interval.parquet", "-o", tmp_path / "copy.parquet")
    assert Dissected(tmp_path / "copy.parquet").statistics() == {NULL_COUNT: 0}
    assert duckdb.sql(f"select x::text from '{tmp_path}/copy.parquet'").fetchall() == [("3 days",)]


def test_json_bounds_are_never_shortened(rewrite):
    texts = {"short": ["[1]", "[2]"], "long": ["[1]", str([2] * 30)]}
    file = Dissected(rewrite({name: pa.array(values, pa.json_()) for name, values in texts.items()}))
    assert (file.statistics(0)[MIN], file.statistics(0)[MAX]) == (b"[1]", b"[2]")
    assert file.statistics(1) == {NULL_COUNT: 0}


def test_a_nested_leaf_counts_empty_lists_as_nulls(rewrite):
    statistics = Dissected(rewrite({"x": [[True, None], [], None, [False]]})).statistics()
    assert (statistics[NULL_COUNT], statistics[MIN], statistics[MAX]) == (3, b"\0", b"\1")


@pytest.mark.parametrize("encoding", ["plain", "dictionary"])
@pytest.mark.parametrize("kind", [pa.int16(), pa.int64(), pa.float64(), pa.string()], ids=str)
def test_bloom_filters_exclude_only_absent_values(rewrite, kind, encoding):
    evens = pa.array(np.arange(30_000) % 3000 * 2).cast(kind)
    path = rewrite({"x": evens}, "--bloom", "x", "--column-encoding", f"x={encoding}")
    assert Dissected(path).chunk()[3][15] < 3000 * 3

    def excluded(values):
        query = "select bloom_filter_excludes from parquet_bloom_probe(?, 'x', ?)"
        return sum(duckdb.execute(query, [str(path), str(value)]).fetchall()[0][0] for value in values)

    assert excluded(range(0, 6000, 150)) == 0
    assert excluded(range(1, 6000, 150)) >= 38
