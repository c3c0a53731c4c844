"""Files from real exporters, against Python's csv module."""

import csv
import datetime as dt
import io
from decimal import Decimal

import pytest
from csv_oracle import kind, read, same_values

REFUSED = "noaa_co2_short_header.csv"
# Some columns of each file whose type takes judgement.
TYPES = {
    "us_zipcodes.csv": {"zip_code": "string", "latitude": "float64"},
    "ourairports_runways.csv": {"le_ident": "string", "length_ft": "int64", "he_latitude_deg": "float64"},
    "country_codes.csv": {"ISO3166-1-Alpha-2": "string", "Continent": "string"},
    "penguins_raw.csv": {"Body Mass (g)": "int64", "Date Egg": "date", "Clutch Completion": "string"},
    "mssql_product.tsv": {"column9": "float64", "column21": "timestamp"},
    "powershell_ruleset.csv": {"enabled": "bool"},
    "openflights_airports.csv": {"column10": "float64", "column5": "string"},
    "meteoswiss_dmy.csv": {"SINCE_DT": "timestamp", "TILL_DT": "timestamp"},
    "bundestag_kerg2.csv": {"Wahltag": "date", "Prozent": "float64", "Gebietsnummer": "string"},
    "538_bechdel.csv": {"domgross": "int64", "title": "string"},
}


def moment(text):
    if text[2] != ".":
        return dt.datetime.fromisoformat(text)
    return dt.datetime.strptime(text, "%d.%m.%Y %H:%M" if " " in text else "%d.%m.%Y")


PARSERS = {
    "int64": int,
    "float64": lambda text: float(text.replace(",", ".")),
    "decimal": Decimal,
    "bool": lambda text: {"true": True, "false": False}[text.lower()],
    "date": lambda text: moment(text).date(),
    "timestamp": moment,
}


def check_column(column, cells):
    got = column.to_pylist()
    if kind(column.type) == "string":
        # The csv module does not say whether an empty field was quoted.
        assert [value or "" for value in got] == ["" if cell == "\\N" else cell for cell in cells]
        return
    parse = PARSERS[kind(column.type)]
    assert same_values(got, [None if cell in ("", "\\N", "NA", "#N/A") else parse(cell) for cell in cells])


@pytest.fixture
def sources(shared_data):
    with open(shared_data / "csv-real" / "SOURCES.tsv", newline="", encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)}


@pytest.mark.parametrize("name", TYPES)
def test_reads_the_right_values(lath, shared_data, sources, name, tmp_path):
    path, about = shared_data / "csv-real" / name, sources[name]
    args = [] if about["encoding"].startswith("utf-8") else ["--encoding", about["encoding"]]
    table, _ = read(lath, tmp_path, path, *args)

    text = io.StringIO(path.read_bytes().decode(about["encoding"]), newline="")
    rows = list(csv.reader(text, delimiter=about["delimiter"].replace("TAB", "\t")))[
        int(about["skip_lines"]) :
    ]
    if about["header"] == "1":
        assert table.column_names == rows.pop(0)
    assert table.shape == (int(about["data_rows"]), int(about["columns"]))
    assert {column: kind(table[column].type) for column in TYPES[name]} == TYPES[name]
    for column, cells in zip(table.columns, zip(*rows, strict=True), strict=True):
        check_column(column, cells)


def test_every_file_is_covered(sources):
    assert set(sources) == {*TYPES, REFUSED}


def test_refuses_a_header_that_is_too_short(lath, shared_data):
    assert (
        "line 2: expected 6 fields, found 7" in lath("cat", shared_data / "csv-real" / REFUSED, status=1).err
    )


def test_does_not_guess_an_encoding(lath, shared_data):
    assert "--encoding" in lath("cat", shared_data / "csv-real" / "meteoswiss_dmy.csv", status=1).err
