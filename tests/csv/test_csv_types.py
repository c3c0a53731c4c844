"""The type rules, each wherever in the file its deciding value stands."""

import datetime as dt
from decimal import Decimal as D

import pytest
from csv_oracle import TINY, kind, read, same_values

UTC = dt.timezone.utc
NAN, INF = float("nan"), float("inf")


def day(*parts):
    return dt.date(*parts)


def at(*parts):
    return dt.datetime(*parts)


def utc(*parts):
    return dt.datetime(*parts, tzinfo=UTC)


# The separator, the type, and each cell with its value.
TYPED = [
    (",", "bool", {"TRUE": True, " false ": False, "NA": None}),
    (",", "int64", {"0": 0, "-7": -7, "+3": 3, " 12\t": 12, "−4": -4, "n/a": None, "  ": None}),
    (",", "int64", {"9223372036854775807": 2**63 - 1, "-9223372036854775808": -(2**63), "1": 1}),
    (",", "float64", {"2": 2.0, "2.6": 2.6, "-0": -0.0, ".5": 0.5, "5.": 5.0, "1.250": 1.25}),
    (",", "float64", {"1": 1.0, "NaN": NAN, "-Infinity": -INF, "inf": INF}),
    (",", "float64", {"1E5": 1e5, "2.5": 2.5, "4.9e-324": 5e-324}),
    (",", "float64", {"1e-05": 1e-5, "2e+20": 2e20}),
    (",", "float64", {"0.1": 0.1, "0.10000000000000001": 0.1, "0.00000000000005684341886080802": 2.0**-44}),
    (",", "float64", {"9007199254740992": 2.0**53, "0.5": 0.5}),
    (",", "float64", {"0." + "3" * 45: 1 / 3, "1": 1.0}),
    (",", "decimal", {"9007199254740993": D(2**53 + 1), "0.5": D("0.5")}),
    (",", "decimal", {"-9223372036854775809": D(-(2**63) - 1), "3": D(3), "NULL": None}),
    (",", "decimal", {"99999999999999.99": D("99999999999999.99"), "1.5": D("1.5"), "0.125": D("0.125")}),
    (",", "decimal", {"0.123456789012345678": D("0.123456789012345678"), "-1": D(-1)}),
    (",", "int64", {'"1,250,000"': 1250000, '"1,250"': 1250, "7": 7}),
    (",", "float64", {'"1,250"': 1250.0, "8.25": 8.25, "1.125": 1.125}),
    (";", "float64", {"4,75": 4.75, "1.250": 1250.0, "1,250": 1.25, "3": 3.0, "1,5E-3": 0.0015}),
    (";", "float64", {"1.250,50": 1250.5, "1 250,5": 1250.5, "1\u00a0000": 1000.0}),
    (";", "int64", {"1.250.000": 1250000, "1.250": 1250, "9": 9}),
    (";", "float64", {"0.125": 0.125, "1.250": 1.25, "1'250.50": 1250.5}),
    ("\t", "float64", {"1.250": 1.25, "31.000": 31.0}),
    ("\t", "float64", {"1.250": 1250.0, "4,5": 4.5}),
    (",", "date", {"2024-02-29": day(2024, 2, 29), "2024/1/5": day(2024, 1, 5), "0001.01.01": day(1, 1, 1)}),
    (
        ",",
        "date",
        {
            "5 Jan 2024": day(2024, 1, 5),
            '"March 3rd, 2021"': day(2021, 3, 3),
            "05-SEPT-1999": day(1999, 9, 5),
            "07DEC2020": day(2020, 12, 7),
            '"Tue, 2 Jan 2024"': day(2024, 1, 2),
            "2020-Feb-03": day(2020, 2, 3),
        },
    ),
    (
        ",",
        "date",
        {"05/06/2019": day(2019, 6, 5), "23/06/2019": day(2019, 6, 23), "1/7/2019": day(2019, 7, 1)},
    ),
    (
        ",",
        "date",
        {"05-06-2019": day(2019, 5, 6), "6-23-2019": day(2019, 6, 23), "2019-01-02": day(2019, 1, 2)},
    ),
    (
        ",",
        "time",
        {
            "9:05": dt.time(9, 5),
            "23:59:59.5": dt.time(23, 59, 59, 500000),
            "12:30 AM": dt.time(0, 30),
            "12:30:01 pm": dt.time(12, 30, 1),
        },
    ),
    (
        ",",
        "timestamp",
        {
            "2024-01-31": at(2024, 1, 31),
            "2024-01-31T10:00": at(2024, 1, 31, 10),
            "9999-12-31 23:59:59.9999990": at(9999, 12, 31, 23, 59, 59, 999999),
        },
    ),
    (
        ",",
        "timestamp",
        {"1/5/2024 1:02:03 PM": at(2024, 1, 5, 13, 2, 3), "1/15/2024 12:00 AM": at(2024, 1, 15)},
    ),
    (
        ",",
        "timestamp_utc",
        {
            "2021-03-01 00:30:00+0100": utc(2021, 2, 28, 23, 30),
            "2021-03-01 00:30:00 UTC": utc(2021, 3, 1, 0, 30),
            "1969-12-31T23:59:59.25-00:30": utc(1970, 1, 1, 0, 29, 59, 250000),
        },
    ),
]

# The separator, the usual cell, and the one that keeps the column as text.
TEXT = [
    *(
        (",", "41", odd)
        for odd in [
            "007",
            "-01",
            "004.2",
            "0x1F",
            "+15550100",
            "4 kg",
            "1E5",
            "1e999",
            "1e-999",
            "9" * 39,
            "true",
            "123 456",
            "12%",
            "-",
        ]
    ),
    *(
        (",", "2024-01-31", odd)
        for odd in [
            "2023-02-29",
            "0000-00-00",
            "20240131",
            "31/01/24",
            "10:00",
            "2024-01-31 24:00",
            "2024-01-31 10:00Z",
            "Mon 2 Jan 2024",
            "01/02/2024",
        ]
    ),
    (",", "false", "f"),
    (",", "2.5", '"4,75"'),
    (",", "NaN", "99999999999999.99"),
    (",", "1.5e3", "9007199254740993"),
    (",", "23/06/2019", "06/23/2019"),
    (",", "01/02/2019", "23.06.2019"),
    (",", "2024-01-01 00:00:00.000000001", "2400-01-01 00:00:00.000000000"),
    (",", "2024-01-01 00:00:00", "2024-01-01 00:00:00.0000000001"),
    (",", "10:00:00", "10:00:60"),
    (";", "4,75", "0.125"),
    (";", "12", "1,250"),
    (";", "12", "1.250"),
    ("\t", "12", "192.168.100.200"),
    (",", "2.5", "192.168.100.200"),
]


def csv_of(separator, cells):
    return f"n{separator}x\n" + "".join(f"{i}{separator}{cell}\n" for i, cell in enumerate(cells))


@pytest.mark.parametrize(("separator", "type_name", "values"), TYPED, ids=lambda x: str(x)[:40])
def test_typed_column(lath, tmp_path, separator, type_name, values):
    cells = list(values)
    for turn in range(len(cells)):
        ordered = cells[turn:] + cells[:turn]
        table, notes = read(lath, tmp_path, csv_of(separator, ordered), env=TINY if turn % 2 else None)
        assert kind(table["x"].type) == type_name
        assert same_values(table["x"].to_pylist(), [values[cell] for cell in ordered])
        assert notes == ""


def beyond_the_sample(separator, usual, late):
    """Wide rows, so that few of them pass the first MiB."""
    cells = [usual] * 1200 + late + [usual] * 20
    rows = (f"{i}{separator}{cell}{separator}{'p' * 1000}\n" for i, cell in enumerate(cells))
    return cells, f"n{separator}x{separator}pad\n" + "".join(rows)


@pytest.mark.parametrize(("separator", "type_name", "values"), TYPED, ids=lambda x: str(x)[:40])
def test_values_beyond_the_sample_count_as_much(lath, tmp_path, separator, type_name, values):
    for usual in ["", *list(values)[:2]]:
        cells, text = beyond_the_sample(separator, usual, list(values))
        table, _ = read(
            lath, tmp_path, text, "-c", "x", env={"LATH_TEST_PIECE_BYTES": "2500" if usual else ""}
        )
        assert kind(table["x"].type) == type_name
        assert same_values(table["x"].to_pylist(), [values.get(cell) for cell in cells])


@pytest.mark.parametrize(("separator", "usual", "odd"), TEXT)
def test_one_cell_keeps_the_column_as_text(lath, tmp_path, separator, usual, odd):
    early = [usual, usual, odd, usual]
    for cells, text in [(early, csv_of(separator, early)), beyond_the_sample(separator, usual, [odd])]:
        table, notes = read(lath, tmp_path, text, "-c", "x")
        assert table["x"].to_pylist() == [cell.strip('"') for cell in cells]
        assert f'column "x" stays text, since "{odd.strip(chr(34))}" on line {cells.index(odd) + 2} ' in notes


@pytest.mark.parametrize("settling", ["0.125", "1000.125", "1.25"])
def test_a_late_point_among_open_ones_is_evidence(lath, tmp_path, settling):
    cells, text = beyond_the_sample("\t", "1.250", [settling, *["1.250"] * 200, "4,75"])
    assert read(lath, tmp_path, text)[0]["x"].to_pylist() == cells


def test_null_words_are_text_among_text_or_alone(lath, tmp_path):
    table, notes = read(lath, tmp_path, "n,a,b,c\n1,NA,NA,\n2,BW,null,\n")
    assert table.drop_columns("n").to_pydict() == {"a": ["NA", "BW"], "b": ["NA", "null"], "c": [None, None]}
    assert kind(table["c"].type) == "string"
    assert notes == ""


@pytest.mark.parametrize(
    ("separator", "early", "late", "want"),
    [
        (";", "4", "4,75", 1250),
        (";", "4", "4.75", 1.25),
        (";", "4", "4", "1.250"),
        (";", "3.1", "4,75", "1.250"),
        (";", "3.1", "3.1.2", "1.250"),
        ("\t", "4", "4", 1.25),
        ("\t", "4", "4,75", 1250),
        ("|", "3.1", "4,75", "1.250"),
    ],
)
def test_other_columns_settle_a_point(lath, tmp_path, separator, early, late, want):
    second, third = (late, "7") if late == "3.1.2" else (early, late)
    text = "x;a;b;pad\n" + f"1.250;{early};7;{'p' * 1000}\n" * 1200 + f"1.250;{second};{third};p\n"
    table, notes = read(lath, tmp_path, text.replace(";", separator), "-c", "x")
    assert same_values(table["x"].unique().to_pylist(), [want])
    assert ('"1.250" on line 2 may be a fraction' in notes) == isinstance(want, str)


def test_a_note_comes_though_the_column_starts_with_text(lath):
    assert '"?" on line 2' in lath("check", stdin="n,x\n" + "0,?\n" * 40 + "1,5\n" * 20_000).err


def test_a_sum_of_prices_names_a_cell(lath):
    failed = lath("agg", "--sum", "x", stdin="n,x\n1,$12.50\n2,$3.75\n", status=2)
    assert '"$12.50" on line 2 is not a plain number' in failed.err


def test_the_first_doubtful_cell_is_named(lath):
    _, text = beyond_the_sample(",", "05/06/2019", ["2020-01-02 10:00"])
    assert '"05/06/2019" on line 2 may have the day' in lath("check", stdin=text).err


@pytest.mark.parametrize(
    ("args", "cell", "want"),
    [
        (["--decimal", ","], "1,250", 1.25),
        (["--decimal", ","], "1.250", 1250),
        (["--decimal", "."], "1,250", 1250),
        (["--decimal", "."], "123 456", 123456),
        (["--date-order", "dmy"], "01/02/2020", day(2020, 2, 1)),
        (["--date-order", "mdy"], "01/02/2020", day(2020, 1, 2)),
        (["--date-order", "mdy"], "13/02/2020", "13/02/2020"),
        (["--null", "-", "--null", "?"], '"?"', None),
        (["--trim"], '" a "', "a"),
        (["--type", "x=string"], "12.50", "12.50"),
        (["--type", "x=int64"], "007", 7),
        (["--type", "x=bool"], "1", True),
        (["--type", "x=int8"], "-128.0", -128),
        (["--type", "x=uint64"], "18446744073709551615", 2**64 - 1),
        (["--type", "x=float64"], "99999999999999.99", 99999999999999.99),
        (["--type", "x=decimal(5,2)"], "-123,4", D("-123.40")),
        (["--type", "x=date"], "20240131", day(2024, 1, 31)),
        (["--type", "x=timestamp"], "31.01.2024", at(2024, 1, 31)),
    ],
)
def test_options_settle_a_value(lath, tmp_path, args, cell, want):
    table, _ = read(lath, tmp_path, csv_of(";", [cell]), *args)
    assert same_values(table["x"].to_pylist(), [want])


@pytest.mark.parametrize(
    ("type_name", "usual", "odd", "words"),
    [
        ("int64", "1", "2.6", 'expected int64, found "2.6"'),
        ("int64", "1", "9223372036854775808", "expected int64"),
        ("int8", "1", "128", "expected int8"),
        ("uint32", "1", "-1", "expected uint32"),
        ("float64", "1.5", "1e999", "expected float64"),
        ("float64", "1.5", "2,5", "decimal mark"),
        ("float64", "1", "1,250", "--decimal"),
        ("decimal(5,2)", "1.5", "1.255", "expected decimal(5,2)"),
        ("decimal(5,2)", "1.5", "1000", "expected decimal(5,2)"),
        ("bool", "true", "2", "expected bool"),
        ("binary(2)", "ab", "abc", "expected binary(2)"),
        *(
            ("list<int8>", "[1, null]", odd, "expected list")
            for odd in ["[128]", "[1,]", "[1]]", "[[1]]", "1"]
        ),
        ("struct<a:string>", "{}", '{"b":1}', "expected struct"),
        ("struct<a:string>", '{"a":"\\ud83d\\ude42"}', '{"a":"\\ud83d"}', "expected struct"),
        ("date", "2024-01-01", "2024-01-01 10:00", "expected date"),
        ("date", "2024-01-01", "01/02/2024", "--date-order"),
        ("timestamp", "2024-01-01 10:00", "2024-01-01 10:00Z", "expected timestamp"),
        ("timestamp[s]", "2024-01-01 10:00:00.0", "2024-01-01 10:00:00.5", "expected timestamp"),
    ],
)
def test_a_value_that_does_not_fit_a_stated_type_is_an_error(lath, type_name, usual, odd, words):
    early = [usual, odd, usual]
    for cells, text in [(early, csv_of(";", early)), beyond_the_sample(";", usual, [odd])]:
        failed = lath("cat", "--type", f"x={type_name}", stdin=text, status=1)
        assert f'line {cells.index(odd) + 2}, column "x": ' in failed.err
        assert words in failed.err
        assert failed.out == ""


def test_csv_to_csv_keeps_spellings_but_for_the_ambiguous(lath):
    text = "price;mass;day;iso;n\n12.50;1.250,50;23/06/2019;2019-06-23T10:00;NA\n"
    text += "+3;4,70;01/07/2019;2019-7-1;+4\n"
    assert lath("cat", stdin=text).out == (
        "price,mass,day,iso,n\n12.50,1250.50,2019-06-23,2019-06-23T10:00,NA\n+3,4.70,2019-07-01,2019-7-1,+4\n"
    )


@pytest.mark.parametrize(("late", "total"), [("0.125", "122.125"), ("NA", "122.0"), ("1e-01", "122.1")])
def test_sums_stay_exact_with_a_late_spelling(lath, late, total):
    _, text = beyond_the_sample(",", "0.1", [late])
    assert lath("agg", "--sum", "x", stdin=text).out == f"sum_x\n{total}\n"


@pytest.mark.parametrize(
    "cells",
    [
        ["9", "10", "-"],
        ["$9", "$10"],
        ["free", "$9", "$10"],
        ["9", "(10)", "8"],
        ["12.5", "-", "100", "-", "-", "9", "-"],
        ["9", "10"] + ["None"] * 5,
        ["9.50 EUR", "10.00 EUR"],
        ["USD 9", "USD 10"],
        ["01/02/2025", "02/01/2024"],
    ],
    ids=str,
)
def test_amounts_and_dates_that_stay_text_are_not_ordered_as_text(lath, tmp_path, cells):
    (tmp_path / "in.csv").write_text("k,v\n" + "".join(f"1,{cell}\n" for cell in cells))
    for source in (tmp_path / "in.csv", tmp_path):
        assert "ordered as text" in lath("agg", source, "--max", "v", status=2).err
        assert "ordered as text" in lath("count", source, "--where", "v between '1' and '2'", status=2).err
        profile = lath("stats", source, "-c", "v", "--format", "jsonl")
        assert '"min":null,"max":null' in profile.out
        assert "stays text" in profile.err
        assert lath("count", source, "--where", f"v = '{cells[0]}'").out == "1\n"
        assert lath("agg", source, "--max", "v", "--type", "v=string").out == f"max_v\n{max(cells)}\n"


@pytest.mark.parametrize(
    "cells",
    [
        ["02134", "10115", "20095"],
        ["2024-01", "2024-02"],
        ["A1", "7", "B2"],
        ["100%", "elm", "oak"],
        ["RFC 959", "RFC 4180"],
    ],
    ids=str,
)
def test_codes_are_ordered_as_text(lath, cells):
    text = "k,v\n" + "".join(f"1,{cell}\n" for cell in cells)
    assert lath("agg", "--max", "v", stdin=text).out == f"max_v\n{max(cells)}\n"


def test_one_late_code_lets_a_column_be_ordered(lath, tmp_path):
    env = {"LATH_TEST_SAMPLE_BYTES": "100", "LATH_TEST_SLICE_BYTES": "512"}
    (tmp_path / "in.csv").write_text("k,v\n1,27L\n" + "1,36\n" * 3000 + "1,09\n" + "1,36\n" * 99)
    for source in (tmp_path / "in.csv", tmp_path):
        assert lath("agg", source, "--max", "v", env=env).out == "max_v\n36\n"


@pytest.mark.parametrize(("name", "option"), [("v", "v=string"), ("Unit price", "'Unit price=string'")])
def test_the_option_for_ordering_text_can_be_typed(lath, name, option):
    failed = lath("agg", "--max", name, stdin=f"k,{name}\na,$9\n", status=2)
    assert failed.err.endswith(f"--type {option}\n")


@pytest.mark.parametrize(
    ("kind", "cell", "cause"),
    [
        ("date", "28.12.23", "two-digit year"),
        ("float64", "$900.00", "plain number"),
        ("date", "Total", "totals"),
    ],
)
def test_a_real_value_of_another_type_is_not_offered_as_a_null(lath, kind, cell, cause):
    failed = lath("check", "--type", f"v={kind}", stdin=f"k,v\na,{cell}\n", status=1)
    assert cause in failed.err
    assert "--null" not in failed.err


def test_a_label_of_totals_below_dates_is_not_offered_as_a_null(lath):
    notes = lath("check", stdin="d,n\n2024-01-01,1\n2024-01-02,1\nTotal,2\n").err
    assert '"Total" on line 4 may label a row of totals' in notes


def test_the_whole_column_decides_whether_text_is_ordered(lath, tmp_path):
    env = {"LATH_TEST_SAMPLE_BYTES": "100"}
    for source in (tmp_path / "in.csv", tmp_path):
        (tmp_path / "in.csv").write_text("k,v\n" + "1,x\n" * 40 + "1,9\n1,10\n" * 200)
        assert "ordered as text" in lath("agg", source, "--max", "v", env=env, status=2).err
        (tmp_path / "in.csv").write_text("k,v\n1,x\n" + "1,9\n" * 40 + "1,elm\n" * 400)
        assert '"min":"9","max":"x"' in lath("stats", source, "-c", "v", "--format", "jsonl", env=env).out


@pytest.mark.parametrize("amount", ["$9", "12.50 €", "(31.5)", "31.5-", "7%"])
def test_an_amount_is_never_offered_as_a_null(lath, amount):
    failed = lath("agg", "--sum", "v", stdin=f"k,v\na,1\nb,{amount}\nc,2\n", status=2)
    assert f'"{amount}" on line 3 is not a plain number' in failed.err
    assert "--null" not in failed.err
