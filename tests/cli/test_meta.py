"""meta, beside pyarrow's reading of the same footer."""

import datetime
import json
import math
import random
import subprocess
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def meta_rows(lath, *arguments, **options):
    return [
        json.loads(line)
        for line in lath("meta", *arguments, "--format", "jsonl", **options).stdout.splitlines()
    ]


@pytest.fixture
def typed():
    """The least value is in the second row group, the greatest in the first, and the third is all null."""
    columns = {
        "flag": (pa.bool_(), False, True),
        "int8": (pa.int8(), -128, 7),
        "uint64": (pa.uint64(), 1, 2**64 - 1),
        "float32": (pa.float32(), -0.1, math.inf),
        "price": (pa.decimal128(9, 2), Decimal("-1.50"), Decimal("0.25")),
        "huge": (pa.decimal256(50, 1), Decimal(-(10**45)), Decimal(3)),
        "day": (pa.date32(), datetime.date(1969, 1, 2), datetime.date(2024, 2, 29)),
        "at": (pa.timestamp("ms", "UTC"), -1, 86_400_000),
        "name": (pa.string(), "z", "é"),
        "bytes": (pa.binary(2), b"\x01\x02", b"\xff\x00"),
    }
    table = pa.table({name: pa.array([high, low, None], kind) for name, (kind, low, high) in columns.items()})
    pq.write_table(table, "typed.parquet", row_group_size=1, compression="zstd")
    return "typed.parquet"


def test_bounds_cover_all_row_groups_and_are_printed_as_values(lath, typed):
    names, highest, lowest = [line.split(",") for line in lath("head", typed, "-n", 2).out.splitlines()]
    rows = meta_rows(lath, typed)
    assert [(r["column"], r["min"], r["max"], r["nulls"]) for r in rows] == [
        (*cells, 1) for cells in zip(names, lowest, highest, strict=True)
    ]
    assert sum(row["percent"] for row in rows) == pytest.approx(100, abs=0.5)
    types = {row["column"]: (row["physical"], row["logical"]) for row in rows}
    assert types["flag"] == ("BOOLEAN", None)
    assert types["uint64"] == ("INT64", "INT(64,unsigned)")
    assert types["price"] == ("FIXED_LEN_BYTE_ARRAY(4)", "DECIMAL(9,2)")
    assert types["at"] == ("INT64", "TIMESTAMP(ms,UTC)")


def test_row_groups_and_columns(lath, typed):
    rows = meta_rows(lath, typed, "--row-groups", "-c", "name")
    assert [(r["row_group"], r["min"], r["nulls"], r["codec"]) for r in rows] == [
        (0, "é", 0, "zstd"),
        (1, "z", 0, "zstd"),
        (2, None, 1, "zstd"),
    ]


def test_indexes_and_shortened_bounds(lath):
    lath("convert", "-o", "out.parquet", "--bloom", "id", stdin=f"id,text\n1,{'a' * 5000}\n2,b\n")
    number, text = meta_rows(lath, "out.parquet")
    assert [number[key] for key in ("column_index", "offset_index", "bloom_filter", "shortened")] == [
        True,
        True,
        True,
        False,
    ]
    assert (text["bloom_filter"], text["shortened"]) == (False, True)
    assert "~aaa" in lath("meta", "out.parquet", "--format", "table").out


def test_only_the_footer_is_read(lath, typed):
    whole = Path(typed).read_bytes()
    pages = len(whole) - 12 - int.from_bytes(whole[-8:-4], "little")
    assert lath("meta", stdin=b"PAR1" + bytes(pages) + whole[4 + pages :]).out == lath("meta", typed).out


def test_facts_are_exact_in_a_pipe_and_escaped_on_a_terminal(lath, on_terminal):
    table = pa.table({"a\x1b[2J": ["\x07b"]}).replace_schema_metadata({"k\n": "\x1b]0;x", b"raw": b"\xff"})
    pq.write_table(table, "odd.parquet")
    facts = {row["fact"]: row["value"] for row in meta_rows(lath, "odd.parquet", "--facts")}
    assert facts["writer"] == pq.read_metadata("odd.parquet").created_by
    assert (facts["rows"], facts["bytes"]) == ("1", str(Path("odd.parquet").stat().st_size))
    assert (facts["key:k\n"], facts["key:raw"]) == ("\x1b]0;x", r"\xff")
    shown = on_terminal("meta", "odd.parquet")
    assert r"a\x1b[2J" in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize("width", [80, 60])
def test_it_all_fits_the_terminal(on_terminal, typed, width):
    shown = on_terminal("meta", typed, "--row-groups", "-c", "at,name", width=width)
    assert max(map(len, shown.splitlines())) <= width
    assert all(text in shown for text in ("Row group 2: 1 row\n", "█", "1969-12-31 23:59:59.999"))
    assert "not shown" not in shown


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("sales.csv", 1, "is not Parquet"),
        ("sales.parquet sales.parquet", 2, "one file"),
        ("sales.parquet -c cty", 2, '"City"'),
        ("sales.parquet --facts --row-groups", 2, "neither"),
    ],
)
def test_refusals(lath, sales_parquet, arguments, status, message):
    assert message in lath("meta", *arguments.split(), status=status).err


def test_public_files(lath, shared_data):
    compared = 0
    for path in sorted((shared_data / "parquet-testing").rglob("*.parquet")):
        assert lath("meta", path, "--format", "table").out.replace("\n", "").isprintable(), path
        rows = meta_rows(lath, path, "--row-groups")
        try:
            footer = pq.read_metadata(path)
        except (OSError, pa.ArrowException):
            continue
        chunks = [
            footer.row_group(g).column(c)
            for g in range(footer.num_row_groups)
            for c in range(footer.num_columns)
        ]
        assert [(r["column"], r["values"], r["bytes"], r["uncompressed"]) for r in rows] == [
            (c.path_in_schema, c.num_values, c.total_compressed_size, c.total_uncompressed_size)
            for c in chunks
        ], path
        compared += 1
    assert compared > 60


def test_a_damaged_footer_is_shown_or_refused(lath, typed):
    whole, rng = Path(typed).read_bytes(), random.Random(1)
    footer_size = int.from_bytes(whole[-8:-4], "little")
    statuses = set()
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[-9 - rng.randrange(footer_size)] = rng.randrange(256)
        done = subprocess.run([lath.path, "meta", "--format", "table"], input=damaged, capture_output=True)
        assert (done.stdout + done.stderr).decode().replace("\n", "").isprintable()
        statuses.add(done.returncode)
    assert statuses == {0, 1}


def test_a_table_has_a_heading_for_each_row_group(lath):
    pq.write_table(pa.table({"n": [1, 2, 3]}), "in.parquet", row_group_size=2)
    lines = lath("meta", "in.parquet", "--row-groups", "--format", "table").out.splitlines()
    assert [line for line in lines if line.startswith("Row group ")] == [
        "Row group 0: 2 rows",
        "Row group 1: 1 row",
    ]
