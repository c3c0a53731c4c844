from pathlib import Path

import pytest


def test_prints_csv_in_a_pipe(lath, sales_csv):
    assert lath("cat", sales_csv).out == sales_csv.read_text()


def test_prints_a_table_on_a_terminal(lath, on_terminal, sales):
    shown = on_terminal("cat", sales)
    assert shown == lath("cat", sales, "--format", "table").out
    assert "float64" in shown


def test_colour_honours_no_color(on_terminal, sales_csv):
    assert "\x1b[" in on_terminal("cat", sales_csv, env={"TERM": "xterm"})
    assert "\x1b[" not in on_terminal("cat", sales_csv, env={"TERM": "xterm", "NO_COLOR": "1"})


def test_never_sends_parquet_to_a_terminal(on_terminal, sales_csv):
    assert on_terminal("cat", sales_csv, "--format", "parquet", status=2) == ""


def test_columns_can_be_reordered_and_repeated(lath, sales):
    lines = lath("cat", sales, "-c", "city,1,City").out.splitlines()
    assert lines == ["City,id,City_2", "Oslo,1,Oslo", "Rome,2,Rome", "Oslo,3,Oslo", "Lima,4,Lima"]


@pytest.mark.parametrize(("item", "value"), [("ab", "1"), ("AB", "2"), ("1", "3"), ("2", "2"), ("x,y", "4")])
def test_an_exact_name_comes_before_case_position_and_commas(lath, item, value):
    text = 'ab,AB,1,"x,y"\n1,2,3,4\n'
    assert lath("cat", "--header", "-c", item, stdin=text).out.splitlines()[1] == value


@pytest.mark.parametrize(
    ("item", "message"),
    [("prise", 'nearest name is "price"'), ("0", "from 1"), ("4", "has 3"), ("Ab", "fits 2 columns")],
)
def test_an_unknown_column(lath, item, message):
    assert message in lath("cat", "-c", item, stdin="ab,AB,price\n1,2,3\n", status=2).err


@pytest.mark.parametrize("limit", [0, 1, 3, 4, 5])
def test_limit(lath, sales, limit):
    assert lath("cat", sales, "-c", "id", "-n", limit).out.split() == ["id", "1", "2", "3", "4"][: limit + 1]


@pytest.mark.parametrize("name", ["tab", "\\t", "\t"])
def test_a_tab_has_several_names(lath, name):
    assert lath("cat", "-d", name, stdin="a\tb\n1\t2\n").out == "a,b\n1,2\n"


def test_null_and_type_repeat(lath):
    options = "--null - --null ? --type a=text --type b=double --format jsonl"
    lines = lath("cat", *options.split(), stdin="a,b\n1,-\n?,2\n").out.split()
    assert lines == ['{"a":"1","b":null}', '{"a":null,"b":2.0}']


def test_a_header_that_starts_like_parquet_is_csv(lath):
    assert lath("cat", stdin="PARENT,PAR1\n1,2\n").out == "PARENT,PAR1\n1,2\n"


def test_an_input_that_cannot_be_read(lath):
    Path("folder").mkdir()
    assert lath("cat", "absent.csv", status=1).err.startswith("lath: absent.csv: cannot open")
    assert lath("cat", "folder", status=1).err.startswith("lath: folder: the folder has no files")
