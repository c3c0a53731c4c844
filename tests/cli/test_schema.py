"""The command, and the file that it writes for --schema."""

import csv
import io
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

MONDAY = "zip;day;price;at\n01234;23/06/2019;4,75;2024-01-02T03:04:05Z\n"
TUESDAY = "price;day;zip;at\n1,250;03/04/2019;12345;\n"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_describes_csv_as_plain_csv(lath):
    rows = rows_of(lath("schema", stdin=MONDAY).out)
    assert [(row["name"], row["type"], row["spelling"]) for row in rows] == [
        ("zip", "string", ""),
        ("day", "date", "dmy"),
        ("price", "float64", "decimal comma"),
        ("at", "timestamp[us,UTC]", ""),
    ]
    assert ";" in rows[0]["dialect"]


def test_a_table_has_the_dialect_as_a_line_of_its_own(lath):
    dialect = rows_of(lath("schema", stdin=MONDAY).out)[0]["dialect"]
    lines = lath("schema", "--format", "table", stdin=MONDAY).out.splitlines()
    assert lines[0] == dialect
    assert lines[1].split() == ["name", "type", "spelling", "note"]


def test_names_the_cell_that_kept_a_column_as_text(lath, late_text):
    (row,) = rows_of(lath("schema", "-c", "code", stdin=late_text).out)
    assert row["type"] == "string"
    assert "A1" in row["note"]


def test_describes_parquet(lath):
    types = {
        "int8": pa.int8(),
        "decimal(9,2)": pa.decimal128(9, 2),
        "time[ms]": pa.time32("ms"),
        "binary(4)": pa.binary(4),
        "list<struct<x:float32,y:bool>>": pa.list_(pa.struct({"x": pa.float32(), "y": pa.bool_()})),
        "map<string,date>": pa.map_(pa.string(), pa.date32()),
    }
    pq.write_table(pa.schema(types).empty_table(), "in.parquet")
    lath("schema", "in.parquet", "-o", "out.parquet")
    described = pq.read_table("out.parquet").to_pydict()
    assert list(described) == ["name", "type", "spelling", "note"]
    assert described["type"] == described["name"] == list(types)


def test_the_file_gives_another_day_the_same_types(lath):
    lath("schema", "-o", "schema.csv", stdin=MONDAY)
    result = lath("cat", "--schema", "schema.csv", "--format", "jsonl", stdin=TUESDAY)
    assert result.out == '{"price":1.25,"day":"2019-04-03","zip":"12345","at":null}\n'


def test_odd_names_survive_the_file(lath):
    text = '007,NA,"a,b",Total,"\\N",a,A\n1,2,3,4,5,6,7\n'
    lath("schema", "--header", "-o", "schema.csv", stdin=text)
    assert (
        lath("schema", "--header", "--schema", "schema.csv", stdin=text).out == Path("schema.csv").read_text()
    )


def test_the_file_tells_a_header_that_looks_like_data(lath):
    Path("schema.csv").write_text("name,type\n9,int\n3,int\n")
    assert lath("count", "--schema", "schema.csv", stdin="9,3\n1,2\n").out == "1\n"


def test_name_and_type_suffice_and_type_overrides_them(lath):
    Path("schema.csv").write_text("type,name\ntext,a\ntext,b\n")
    result = lath("cat", "--type", "b=int", "--schema", "schema.csv", "--format", "jsonl", stdin="a,b\n1,2\n")
    assert result.out == '{"a":"1","b":2}\n'


@pytest.mark.parametrize(
    ("schema", "status", "message"),
    [
        ("name,type\na,int\n", 1, 'has a column "b", which schema.csv does not list'),
        ("name,type\na,int\nb,int\nc,int\n", 1, 'has no column "c", which schema.csv lists'),
        ("name,type\na,int\nB,int\n", 1, 'has no column "B"'),
        ("name,type\na,int\n2,int\n", 1, 'has no column "2"'),
        ("name,type\na,int\nb,int\na,text\n", 2, "twice"),
        ("name,type\na,int\nb,whole\n", 2, 'schema.csv, column "b": unknown type "whole"'),
        ("name,type,spelling\na,int,ymd\n", 2, 'unknown spelling "ymd"'),
        ("name,type,spelling\na,int,1\n", 2, "spelling"),
        ("column,kind\na,int\n", 2, '"name" and "type"'),
        ("", 2, '"name" and "type"'),
    ],
)
def test_a_file_that_does_not_fit(lath, schema, status, message):
    Path("schema.csv").write_text(schema)
    assert message in lath("cat", "--schema", "schema.csv", stdin="a,b\n1,2\n", status=status).err


def test_a_table_says_how_inputs_differ_with_their_names_escaped(lath):
    Path("a\x1b.csv").write_text("n,same\n1,x\n")
    Path("b.csv").write_text("n,same\n1.5,x\n")
    _, differences = lath("schema", "a\x1b.csv", "b.csv", "--format", "table").out.split(
        'Column "n" differs:'
    )
    assert all(word in differences for word in ["a\\x1b.csv", "int64", "b.csv", "float64"])
    assert "same" not in differences
