"""Pruning skips what it may, and believes only statistics that are sound."""

import math
import struct
from decimal import Decimal

import duckdb
import handmade as hand
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from handmade import I64

ROWS = 40_000
TYPE_ORDER, TOTAL_ORDER, INT96_ORDER, UNKNOWN_ORDER = ({7: [{member: {}}]} for member in (1, 2, 3, 9))


def damage(path, start):
    data = bytearray(path.read_bytes())
    data[start] ^= 0xFF
    path.write_bytes(data)


def damage_last_page(path, group, column):
    chunk = pq.read_metadata(path).row_group(group).column(column)
    damage(path, (chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size - 1)


def write(path, table, **options):
    pq.write_table(
        table, path, write_page_checksum=True, data_page_size=4000, use_dictionary=False, **options
    )
    return path


def check_skipped(lath, path, where, count):
    assert lath("count", path, "--where", where).out == f"{count}\n"
    assert "checksum" in lath("count", path, "--where", where, "--no-pruning", status=1).err


@pytest.mark.parametrize(
    ("where", "count"),
    [("x < 5", 5), ("not x >= 5", 5), ("x in (7, 99999)", 1), ("x is null", 0), ("t like '0000_'", 10)],
)
@pytest.mark.parametrize(("groups", "options"), [(4, {}), (1, {"write_page_index": True})])
def test_damage_in_pruned_rows_goes_unnoticed(lath, tmp_path, where, count, groups, options):
    table = pa.table({"x": range(ROWS), "t": [f"{n:05}" for n in range(ROWS)]})
    path = write(tmp_path / "t.parquet", table, row_group_size=ROWS // groups, **options)
    for column in range(2):
        damage_last_page(path, groups - 1, column)
    check_skipped(lath, path, where, count)


@pytest.mark.parametrize(
    "kind", [pa.int16(), pa.uint64(), pa.float32(), pa.float64(), pa.decimal128(25, 2), pa.string()], ids=str
)
def test_bloom_filter_rules_out_what_bounds_cannot(lath, tmp_path, kind):
    values = pa.array([Decimal(n) for n in range(0, 400, 2)]).cast(kind)
    path = write(tmp_path / "t.parquet", pa.table({"x": values}), bloom_filter_options={"x": {"ndv": 5000}})
    assert lath("count", path, "--where", "x in ('101', '102')").out == "1\n"
    damage_last_page(path, 0, 0)
    check_skipped(lath, path, "x in ('101', '103')", 0)


def test_bloom_filter_is_asked_for_both_zeros_and_never_for_nan(lath, tmp_path):
    table = pa.table({"x": [-0.0, -math.nan, 5.0]})
    path = write(tmp_path / "t.parquet", table, bloom_filter_options={"x": {"ndv": 5000}})
    assert lath("count", path, "--where", "x = 0").out == "1\n"
    assert lath("count", path, "--where", "x = 'nan'").out == "1\n"


def test_other_columns_are_read_only_where_rows_pass(lath, tmp_path):
    table = pa.table({"x": range(ROWS), "y": range(ROWS)})
    path = write(tmp_path / "t.parquet", table, write_statistics=False)
    damage_last_page(path, 0, 1)
    assert lath("cat", path, "--where", "x = 30000").out == "x,y\n30000,30000\n"
    assert "checksum" in lath("cat", path, "--where", f"x = {ROWS - 1}", status=1).err


def doubles(*values):
    return struct.pack(f"<{len(values)}d", *values)


def int96(day):
    return struct.pack("<qi", 0, 2440588 + day)


def bounds(low, high, more=None):
    return {6: low, 5: high} | (more or {})


def old_bounds(low, high):
    return {2: low, 1: high}


# Each holds one value, with a filter that passes it.
INT = hand.leaf(), hand.ints(5), "x = 5"
UNSIGNED = hand.leaf(converted=13), hand.ints(5), "x = 5"
NARROW = hand.leaf(converted=15), hand.ints(5), "x = 5"
UNKNOWN = hand.leaf(logical={99: {}}), hand.ints(5), "x = 5"
UNKNOWN_BUT_SIGNED = hand.leaf(converted=17, logical={99: {}}), hand.ints(5), "x = 5"
TEXT = hand.leaf(physical=hand.BYTE_ARRAY, converted=hand.UTF8), hand.texts(b"abc"), "x = 'abc'"
MONEY = (
    hand.leaf(physical=hand.BYTE_ARRAY, converted=hand.DECIMAL, more={7: 0, 8: 9}),
    hand.texts(b"\5"),
    "x = 5",
)
INTERVAL = hand.leaf(physical=hand.FIXED, length=12, converted=21), b"a" * 12, f"x = '{'a' * 12}'"
ZERO = hand.leaf(physical=hand.DOUBLE), doubles(-0.0), "x = 0"
NAN = hand.leaf(physical=hand.DOUBLE), doubles(math.nan), "x != 1"
MOMENT = hand.leaf(physical=hand.INT96), int96(0), "x = '1970-01-01'"
OPTIONAL = hand.leaf(repetition=hand.OPTIONAL), hand.levels([1]) + hand.ints(5), "x = 5"
NULL = hand.leaf(repetition=hand.OPTIONAL), hand.levels([0]), "x is null"
SEVEN, NINE = hand.ints(7), hand.ints(9)


@pytest.mark.parametrize(
    ("column", "statistics", "footer", "prunes"),
    [
        (INT, bounds(SEVEN, NINE), TYPE_ORDER, True),
        (INT, bounds(SEVEN, None), TYPE_ORDER, True),
        (INT, bounds(SEVEN, NINE), {}, False),
        (INT, bounds(SEVEN, NINE), UNKNOWN_ORDER, False),
        (INT, bounds(SEVEN, NINE), TOTAL_ORDER, False),
        (INT, bounds(NINE, SEVEN), TYPE_ORDER, False),
        (INT, bounds(SEVEN, NINE + NINE), TYPE_ORDER, False),
        (INT, old_bounds(SEVEN, NINE), {}, True),
        (UNSIGNED, old_bounds(SEVEN, NINE), TYPE_ORDER, False),
        (UNSIGNED, bounds(SEVEN, hand.ints(-1)), TYPE_ORDER, True),
        (NARROW, bounds(SEVEN, hand.ints(265)), TYPE_ORDER, False),
        (UNKNOWN, bounds(SEVEN, NINE) | old_bounds(SEVEN, NINE), TYPE_ORDER, False),
        (UNKNOWN_BUT_SIGNED, bounds(SEVEN, NINE), TYPE_ORDER, False),
        (TEXT, old_bounds(b"x", b"y"), TYPE_ORDER, False),
        (TEXT, bounds(b"x", b"\xc3\xa9"), TYPE_ORDER, True),
        (TEXT, bounds(b"ab", b"ac", {7: False, 8: False}), TYPE_ORDER, False),
        (MONEY, bounds(b"\xff\x00", b"\x04"), TYPE_ORDER, True),
        (MONEY, bounds(b"\xff\x00", b"\x04", {7: False}), TYPE_ORDER, False),
        (MONEY, bounds(b"\x07", b"\x09"), TYPE_ORDER | {6: "parquet-cpp version 1.5.1"}, False),
        (MONEY, old_bounds(b"\x07", b"\x09"), TYPE_ORDER, False),
        (INTERVAL, bounds(b"x" * 12, b"y" * 12), TYPE_ORDER, False),
        (ZERO, old_bounds(doubles(1), doubles(2)), {}, False),
        (ZERO, bounds(doubles(0.0), doubles(1)), TYPE_ORDER, False),
        (ZERO, bounds(doubles(-1), doubles(-0.0)), TOTAL_ORDER, False),
        (ZERO, bounds(doubles(1), doubles(2)), TOTAL_ORDER, True),
        (ZERO, bounds(doubles(math.nan), doubles(math.nan)), TYPE_ORDER, False),
        (ZERO, bounds(doubles(math.nan), doubles(math.nan), {9: I64(1)}), TOTAL_ORDER, True),
        (NAN, bounds(doubles(1), doubles(1)), TYPE_ORDER, False),
        (NAN, bounds(doubles(1), doubles(1), {9: I64(0)}), TYPE_ORDER, True),
        (NAN, bounds(doubles(math.nan), doubles(math.nan), {9: I64(1)}), TOTAL_ORDER, False),
        (MOMENT, bounds(int96(7), int96(9)) | old_bounds(int96(7), int96(9)), TYPE_ORDER, False),
        (MOMENT, bounds(int96(7), int96(9)), INT96_ORDER, True),
        (OPTIONAL, {}, TYPE_ORDER, False),
        (OPTIONAL, {3: I64(1)}, TYPE_ORDER, True),
        (OPTIONAL, bounds(hand.ints(5), NINE, {3: I64(1)}), TYPE_ORDER, False),
        (NULL, bounds(SEVEN, NINE), TYPE_ORDER, False),
        (NULL, {3: I64(-1)}, TYPE_ORDER, False),
        (NULL, {3: I64(0)}, TYPE_ORDER, True),
    ],
)
def test_which_statistics_are_believed(lath, column, statistics, footer, prunes):
    schema, body, where = column
    data = hand.one_column(schema, hand.page(1, body), meta={12: statistics}, footer=footer)
    command = ["count", "--int96-micros", "--where", where]
    assert lath(*command, stdin=data).out == ("0\n" if prunes else "1\n")
    assert lath(*command, "--no-pruning", stdin=data).out == "1\n"


@pytest.mark.parametrize(
    ("index", "first_rows", "count"),
    [
        ({}, [0, 1], 1),
        ({1: [False, True], 5: [I64(0), I64(1)]}, [0, 1], 1),
        ({1: [False, True], 5: [I64(0), I64(-1)]}, [0, 1], 2),
        ({1: [False, True]}, [0, 1], 2),
        ({3: [NINE]}, [0, 1], 2),
        ({2: [hand.ints(5), b""]}, [0, 1], 2),
        ({}, [1, 1], 2),
        ({}, [0, -1], 2),
        ({}, [0, 3], 2),
        ({}, [0], 2),
        ({1: "not a list"}, [0, 1], 2),
    ],
)
def test_which_page_indexes_are_believed(lath, index, first_rows, count):
    index = {1: [False, False], 2: [hand.ints(5), SEVEN], 3: [NINE, NINE], 4: 0} | index
    index[1] = (
        hand.Raw(9, b"\x21" + bytes(2 - null for null in index[1]))
        if isinstance(index[1], list)
        else index[1]
    )
    column_index = hand.thrift(index).data
    offset_index = hand.thrift({1: [{1: I64(4), 2: 1, 3: I64(row)} for row in first_rows]}).data
    pages = [hand.page(1, OPTIONAL[1])] * 2
    start = len(b"PAR1" + b"".join(map(bytes, pages)) + b"\0")
    places = {6: I64(start), 7: len(column_index), 4: I64(start + len(column_index)), 5: len(offset_index)}
    indexes = hand.Page({}, column_index + offset_index)
    data = hand.one_column(OPTIONAL[0], *pages, indexes, outer=places, footer=TYPE_ORDER)
    assert lath("count", "--where", "x = 5", stdin=data).out == f"{count}\n"


@pytest.mark.parametrize(
    ("column", "statistics"), [(INT, {3: I64(1)}), (OPTIONAL, bounds(hand.ints(5), NINE, {3: I64(1)}))]
)
def test_a_belied_count_of_nulls_does_not_empty_a_column(lath, tmp_path, column, statistics):
    data = hand.one_column(column[0], hand.page(1, column[1]), meta={12: statistics}, footer=TYPE_ORDER)
    (tmp_path / "a.parquet").write_bytes(data)
    pq.write_table(pa.table({"x": [0.5]}), tmp_path / "b.parquet")
    assert [float(x) for x in lath("cat", tmp_path).out.split()[1:]] == [5, 0.5]


@pytest.mark.parametrize("offset", [-5, 4, 2**40])
def test_misplaced_indexes_and_bloom_filters_are_ignored(lath, offset):
    places = {6: I64(offset), 7: 2**30, 4: I64(offset), 5: 9}
    data = hand.one_column(INT[0], hand.page(1, INT[1]), meta={14: I64(offset)}, outer=places)
    assert lath("count", "--where", "x = 5", stdin=data).out == "1\n"


def test_public_files(lath, shared_data):
    """Each end and the middle of each flat column's values, as lath prints them."""
    paths = sorted((shared_data / "parquet-testing").rglob("*.parquet"))
    chosen = [
        p
        for p in paths
        if any(
            word in p.name
            for word in ("bloom", "tiny_pages.", "nan", "null_pages", "truncated", "decimal", "order")
        )
    ]
    assert len(chosen) > 10
    for path in chosen:
        for name, kind, *_ in duckdb.sql(f"describe from '{path}'").fetchall()[:13]:
            if "[" in kind or "STRUCT" in kind:
                continue
            cells = sorted(
                set(lath("cat", path, "-c", name, "--format", "tsv").out.splitlines()[1:]) - {"", '""'}
            )
            for cell, operator in zip(cells[:: max(len(cells) // 2, 1)], ["=", ">=", "<"], strict=False):
                where = ["--where", f"\"{name}\" {operator} '{cell}'"]
                assert lath("count", path, *where).out == lath("count", path, *where, "--no-pruning").out, (
                    where
                )
