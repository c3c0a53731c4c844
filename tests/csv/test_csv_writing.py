"""CSV, TSV and excel output: the exact bytes, Python's reading of them, and lath's own."""

import csv
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

AWKWARD = st.sampled_from(["", " ", "\\N", "#", "sep=;", "\ufeff", "a;b", "a|b", "a\tb", "x" * 70 + '"'])
TEXT = AWKWARD | st.text('ab é,;|\t"\r\n#\\', max_size=6)
NAMES = st.sampled_from(["c{}", "#{}", "a;{}", "a,{}", "a\n{}", "sep={}", "\ufeff{}", "{}", "c{}:"])
COLUMNS = [
    (pa.string(), TEXT),
    (pa.int64(), st.integers(-(2**63), 2**63 - 1)),
    (pa.float64(), st.floats(allow_nan=False)),
    (pa.bool_(), st.booleans()),
    (pa.date32(), st.dates()),
    (pa.timestamp("us"), st.datetimes()),
]


@st.composite
def tables(draw, kinds):
    rows, columns = draw(st.integers(1, 6)), {}
    for i in range(draw(st.integers(1, 3))):
        kind, values = draw(st.sampled_from(kinds))
        # A column with no values has no type that could be found again.
        cells = [draw(values)] + [draw(st.none() | values) for _ in range(rows - 1)]
        name = draw(NAMES).format(i + 1)
        columns[name] = pa.array(draw(st.permutations(cells)), kind)
    return pa.table(columns)


@pytest.fixture
def write(lath, tmp_path):
    def run(table, text_format="csv", *args, env=None, **options):
        path = tmp_path / "in.parquet"
        pq.write_table(pa.table(table), path, **options)
        return lath("cat", path, "--format", text_format, *args, env=env).out

    return run


@given(tables(COLUMNS[:1]) | tables(COLUMNS), st.sampled_from(["csv", "tsv"]))
def test_lath_reads_back_what_it_writes(lath, write, tmp_path, table, text_format):
    text = write(table, text_format)
    lath("convert", "-", "-o", tmp_path / "back.parquet", stdin=text)
    assert pq.read_table(tmp_path / "back.parquet").to_pydict() == table.to_pydict(), text


@given(st.lists(TEXT, min_size=1), st.sampled_from([("csv", ","), ("tsv", "\t")]), st.booleans())
def test_python_reads_the_same_text(write, cells, dialect, use_dictionary):
    cells = cells * 70
    text = write({"a": cells, "b": cells[::-1]}, dialect[0], use_dictionary=use_dictionary)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=dialect[1], strict=True)
    assert list(rows) == [["a", "b"], *map(list, zip(cells, reversed(cells), strict=True))]


def test_a_lone_name_is_not_taken_for_a_stated_separator(lath, write):
    text = write({"sep=1": [212]})
    assert lath("cat", "-", "--format", "jsonl", stdin=text).out == '{"sep=1":212}\n'


def test_only_misleading_text_is_quoted(write):
    cells = ["plain text ", "", None, "\\N", "\\Nope", " a", "#1", "a;b", '5" disk']
    want = 'a\nplain text \n""\n\n"\\N"\n\\Nope\n" a"\n"#1"\n"a;b"\n"5"" disk"\n'
    assert write({"a": cells}) == want


def test_the_header_is_written_without_rows(write):
    names = ["sep=;", "2024", "TRUE", "ch0", "first name"]
    assert (
        write({name: pa.array([], pa.int64()) for name in names}) == '"sep=;","2024","TRUE",ch0,first name\n'
    )


@pytest.mark.parametrize("row_group_size", [1, 100])
@pytest.mark.parametrize(
    ("table", "want"),
    [
        ({"n": [None, 1, None]}, 'n\n""\n1\n""\n'),
        ({"s": ["a", None, None], "n": [None, None, 1]}, 's,n\na,\n,""\n,1\n'),
        ({"s": [None, "a", None, None]}, "s\n\na\n\n\\N\n"),
        ({"s": [None, "a"], "t": [None, "b"]}, "s,t\n,\na,b\n"),
        ({"s": ["a", None, None], "t": ["b", None, None]}, "s,t\na,b\n,\n,\\N\n"),
    ],
)
def test_rows_of_nulls_survive(write, table, want, row_group_size):
    assert write(table, row_group_size=row_group_size) == want


def test_a_row_of_nulls_is_marked_in_a_column_that_has_values(write):
    assert write({"none": pa.array([None, None], pa.int64()), "n": [1, None]}) == 'none,n\n,1\n,""\n'


def test_excel_keeps_formulas_as_text(write):
    cells = ["=1+1", '@A("x")', " -2", "+", "\tx", "a=b", "", None]
    text = write({"=name": cells, "n": [-1] * len(cells)}, "excel")
    assert text.startswith("\ufeff")
    want = ["'=1+1", '\'@A("x")', "' -2", "'+", "'\tx", "a=b", "", ""]
    assert list(csv.reader(io.StringIO(text[1:]))) == [["'=name", "n"], *([cell, "-1"] for cell in want)]


def test_spellings_are_kept_and_quoted_for_the_new_separator(lath):
    text = lath("cat", "-", "--format", "csv", stdin="price\tnote\n12.50\ta,b\n-0.10\t\n").out
    assert text == 'price,note\n12.50,"a,b"\n-0.10,\n'


def test_bytes_do_not_depend_on_threads_or_instruction_set(write, isas):
    rows = range(20000)
    table = {
        "n": [i**3 for i in rows],
        "x": [i / 8 / (i % 7 + 1) for i in rows],
        "s": [f"{i:,}" for i in rows],
    }
    want = write(table, "csv", "-j", "1", row_group_size=999)
    assert want.count("\n") == len(rows) + 1
    for isa in isas:
        assert write(table, "csv", "-j", "4", env={"LATH_ISA": isa}, row_group_size=999) == want
