"""The benchmark refuses wrong answers, and marks missed targets."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from answers import check_for
from report import row
from result import Result
from task import Dialect, Query, Source, Task, Work
from tenfold import is_tenfold

ROWS = {"key": ["b", "a", "b"], "value": [1.5, None, 2.25]}
GROUPS = {"key": ["a", "b"], "count": [1, 2], "sum": [None, 3.75]}
BY_KEY = Work(query=Query(("key",), (("sum", "value"),)))


def task_with_output(folder, work, columns, name="output"):
    source = Source(folder / "in.csv", {"key": "string", "value": "float64"}, Dialect(null=""))
    source.path.write_text("key,value\nb,1.5\na,\nb,2.25\n")
    pq.write_table(pa.table(columns), folder / f"{name}.parquet", row_group_size=2)
    return Task(source, work, folder / f"{name}.parquet", 1)


@pytest.mark.parametrize(
    ("work", "columns", "is_right"),
    [
        (Work(), ROWS, True),
        (Work(), ROWS | {"value": [1.5, None, 2.25 + 1e-15]}, False),
        (Work(), ROWS | {"value": [1.5, 0.0, 2.25]}, False),
        (Work(), {name: values[::-1] for name, values in ROWS.items()}, False),
        (Work(), {name: values[:2] for name, values in ROWS.items()}, False),
        (Work(), {"key": ROWS["key"], "other": ROWS["value"]}, False),
        (BY_KEY, GROUPS | {"sum": [None, 3.75 + 1e-12]}, True),
        (BY_KEY, GROUPS | {"sum": [None, 3.7501]}, False),
        (BY_KEY, GROUPS | {"sum": [float("nan"), 3.75]}, False),
        (BY_KEY, GROUPS | {"count": [1, 3]}, False),
    ],
)
def test_only_the_right_answer_passes(tmp_path, work, columns, is_right):
    task = task_with_output(tmp_path, work, columns)
    assert check_for(task)(task) == is_right


@pytest.mark.parametrize(
    ("work", "once", "columns", "is_right"),
    [
        (Work(), ROWS, {name: values * 10 for name, values in ROWS.items()}, True),
        (Work(), ROWS, {name: values * 9 for name, values in ROWS.items()}, False),
        (Work(), ROWS, {name: values[::-1] * 10 for name, values in ROWS.items()}, False),
        (BY_KEY, GROUPS, GROUPS | {"count": [10, 20], "sum": [None, 37.5]}, True),
        (BY_KEY, GROUPS, GROUPS | {"count": [10, 20]}, False),
    ],
)
def test_only_the_tenfold_answer_passes(tmp_path, work, once, columns, is_right):
    usual, large = task_with_output(tmp_path, work, once), task_with_output(tmp_path, work, columns, "large")
    assert is_tenfold(usual, large) == is_right


@pytest.mark.parametrize(
    ("change", "bold"),
    [
        ({}, []),
        ({"target": 2.1}, ["2x"]),
        ({"most_seconds": 0.5}, ["1 s"]),
        ({"most_bytes": 8_000_000}, ["9"]),
        ({"smallest_bytes": 10_000_000}, ["10.3 / 10.0"]),
        ({"smallest_bytes": 10_100_000}, []),
        ({"serial_share": 0.03}, ["3.0% serial"]),
    ],
)
def test_a_miss_is_bold(change, bold):
    result = Result("job", 1, "peer", 2, target=2, peak_bytes=9_000_000, output_bytes=10_300_000)
    assert row(replace(result, **change)).split("**")[1::2] == bold
