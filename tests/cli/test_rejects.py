import csv
from pathlib import Path

import pytest

TEXT = 'a,b\n1,2\n3,4\n5,"x",6\n7,8\n9\n'


def rejected():
    with open("bad.csv", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("command", ["cat", "head -n 1", "count", "check", "convert -o out.parquet"])
def test_sets_rows_aside_and_notes_their_number(lath, command):
    result = lath(*command.split(), "--rejects", "bad.csv", stdin=TEXT)
    assert [(row["line"], row["row"]) for row in rejected()] == [("4", '5,"x",6'), ("6", "9")]
    assert all("field" in row["reason"] for row in rejected())
    assert "2 rows aside in bad.csv" in result.err


def test_lists_each_row_once_and_in_order_over_two_passes(lath, late_text):
    text = late_text.replace(b"0,0,", b"0,0,0,").replace(b"1,1,", b"1,")
    expected = [n for n, line in enumerate(text.splitlines(), 1) if line.count(b",") != 2]
    lath("convert", "--rejects", "bad.csv", "-o", "out.parquet", "-j", 4, stdin=text)
    assert [int(row["line"]) for row in rejected()] == expected


def test_a_clean_input_empties_the_file_in_silence(lath, sales_csv):
    Path("bad.csv").write_text("stale")
    assert lath("count", sales_csv, "--rejects", "bad.csv").err == ""
    assert Path("bad.csv").read_text() == "line,reason,row\n"


def test_a_failure_leaves_the_old_file(lath):
    Path("bad.csv").write_text("old")
    lath("count", "--rejects", "bad.csv", stdin=TEXT + '1,"unclosed\n', status=1)
    assert Path("bad.csv").read_text() == "old"


@pytest.mark.parametrize(
    ("options", "role"),
    [
        ("--rejects sales.csv", "input"),
        ("--rejects ./out.csv -o out.csv", "output"),
        ("--rejects -", "output"),
    ],
)
def test_cannot_be_the_input_or_the_output(lath, sales_csv, options, role):
    assert role in lath("cat", sales_csv, *options.split(), status=2).err
