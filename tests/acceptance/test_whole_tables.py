"""Real and generated tables between CSV and Parquet, beside three other readers and writers."""

import csv
import datetime
import decimal
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import datasets
from peers.pyarrow import TYPES
from tables import PLAIN, TABLES
from task import Source

GENERATED_ROWS = {
    "weather": 30_000,
    "weather10k": 30_000,
    "trips": 8000,
    "reviews": 8000,
    "signals": 8000,
    "wide": 100,
}
REAL_TYPES = {
    "ourairports_runways": {
        "id": "int64",
        "length_ft": "int64",
        "le_ident": "string",
        "le_latitude_deg": "float64",
    },
    "us_zipcodes": {"zip_code": "string", "latitude": "float64", "state": "string"},
    "country_codes": {"ISO3166-1-Alpha-2": "string", "Geoname ID": "int64", "official_name_cn": "string"},
}

READERS = {
    "pyarrow": lambda path: pq.read_table(path, page_checksum_verification=True),
    "duckdb": lambda path: pa.table(duckdb.read_parquet(str(path))),
    "polars": lambda path: pl.read_parquet(path).to_arrow(),
}
WRITERS = {
    "pyarrow": pq.write_table,
    "duckdb": lambda table, path: duckdb.from_arrow(table).write_parquet(str(path)),
    "polars": lambda table, path: pl.from_arrow(table).write_parquet(path),
}
PARSERS = [
    (pa.types.is_string, str),
    (pa.types.is_boolean, {"true": True, "false": False}.__getitem__),
    (pa.types.is_integer, int),
    (pa.types.is_floating, float),
    (pa.types.is_decimal, decimal.Decimal),
    (pa.types.is_date, datetime.date.fromisoformat),
    (pa.types.is_timestamp, datetime.datetime.fromisoformat),
]


def read_with_python(path, schema, separator=",", header=True):
    """The csv module cannot tell a null from an empty string, so both are None."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter=separator))
    if header:
        assert rows.pop(0) == schema.names
    columns = []
    for field, cells in zip(schema, zip(*rows, strict=True), strict=True):
        parse = next(parser for fits, parser in PARSERS if fits(field.type))
        columns.append([parse(cell) if cell else None for cell in cells])
    return pa.table(columns, schema=schema)


def assert_same_values(found, expected):
    assert found.column_names == expected.column_names
    for name, column in zip(found.column_names, found.cast(expected.schema), strict=True):
        if pa.types.is_string(column.type):
            column = pa.chunked_array([[text or None for text in column.to_pylist()]], pa.string())
        assert column.equals(expected[name]), name


@dataclass
class Table:
    csv: Path
    parquet: Path  # as lath wrote it
    stated_types: dict
    values: pa.Table  # as Python reads the CSV


@pytest.fixture(scope="module", params=[*GENERATED_ROWS, *REAL_TYPES])
def table(request, lath, tmp_path_factory):
    name, folder = request.param, tmp_path_factory.mktemp("table")
    if name in REAL_TYPES:
        path = request.getfixturevalue("shared_data") / "csv-real" / f"{name}.csv"
        source = Source(path, REAL_TYPES[name], PLAIN)
    else:
        datasets.write(name, GENERATED_ROWS[name], folder / "table.csv")
        source = TABLES[name].describe(folder / "table.csv")
    parquet = folder / "table.parquet"
    lath("convert", source.path, "-o", parquet)
    schema = pa.schema((field.name, field.type) for field in pq.read_schema(parquet))
    values = read_with_python(source.path, schema, source.dialect.separator, source.dialect.header)
    return Table(source.path, parquet, source.types, values)


def test_columns_get_their_types(table):
    found = {name: table.values.schema.field(name).type for name in table.stated_types}
    assert found == {name: TYPES[kind] for name, kind in table.stated_types.items()}


@pytest.mark.parametrize("reader", READERS)
def test_peers_read_the_values_of_the_csv(table, reader):
    assert_same_values(READERS[reader](table.parquet), table.values)


def test_compatible_parquet_has_the_same_values(lath, table, tmp_path):
    lath("convert", table.csv, "--compat", "-o", tmp_path / "out.parquet")
    assert_same_values(pq.read_table(tmp_path / "out.parquet"), table.values)


@pytest.mark.parametrize("writer", ["lath", *WRITERS])
def test_parquet_converts_back_to_the_same_values(lath, table, writer, tmp_path):
    parquet = table.parquet
    if writer in WRITERS:
        parquet = tmp_path / "peer.parquet"
        WRITERS[writer](table.values, parquet)
    lath("convert", parquet, "-o", tmp_path / "back.csv")
    assert read_with_python(tmp_path / "back.csv", table.values.schema).equals(table.values)
