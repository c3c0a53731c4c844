import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def test_prints_ten_rows_unless_told(lath):
    text = "n\n" + "".join(f"{i}\n" for i in range(500))
    tiny = {"LATH_TEST_PIECE_BYTES": "64"}
    assert lath("head", stdin=text).out.split() == text.split()[:11]
    assert lath("head", "-n", 300, stdin=text, env=tiny).out.split() == text.split()[:301]


def test_prints_cells_as_spelled(lath):
    assert lath("head", stdin="day;n\n23/06/2019;1.50\n").out == "day,n\n23/06/2019,1.50\n"


def test_marks_types_as_provisional(lath, late_text):
    table = lath("head", "-n", 1, "-c", "code", "--format", "table", stdin=late_text).out
    assert "int64?" in table


def test_does_not_see_a_fault_far_below(lath, late_text):
    assert lath("head", "-n", 1, "-c", "id", stdin=late_text + b"1,2,3,4\n").out == "id\n0\n"


def test_ends_on_an_endless_pipe(lath):
    with subprocess.Popen(["yes", "a,1"], stdout=subprocess.PIPE) as endless:
        shown = subprocess.check_output([lath.path, "head", "-n", "2"], stdin=endless.stdout, timeout=60)
    assert shown == b"column1,column2\na,1\na,1\n"


def test_typed_output_takes_types_from_the_whole_file(lath, late_text):
    assert lath("head", "-n", 1, "-c", "code", "--format", "jsonl", stdin=late_text).out == '{"code":"0"}\n'


def test_cuts_a_parquet_row_group(lath, sales_parquet):
    lath("head", sales_parquet, "-n", 2, "-o", "out.parquet")
    assert pq.read_table("out.parquet") == pq.read_table(sales_parquet)[:2]


@pytest.mark.parametrize("limit", [1, 9, 64, 150])
def test_cuts_nested_and_repeated_columns(lath, limit):
    rows = [{"tags": [str(i)] * (i % 3) or None, "at": {"x": i} if i % 4 else None} for i in range(200)]
    pq.write_table(pa.Table.from_pylist(rows), "in.parquet", row_group_size=64)
    lath("head", "in.parquet", "-n", limit, "-c", "at,tags,at", "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pylist() == [row | {"at_2": row["at"]} for row in rows[:limit]]
