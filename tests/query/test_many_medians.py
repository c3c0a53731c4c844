"""Medians of so many distinct values that most rows are listed instead of counted."""

import io

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROWS = 600_000


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    random = np.random.default_rng(5)
    row = np.arange(ROWS)
    columns = {
        "few": pa.array(random.integers(0, 7, ROWS), mask=row % 11 == 0),
        "runs": row // 50,  # most groups lie wholly in the list, or wholly in the census
        "many": random.integers(0, 60_000, ROWS),
        "real": pa.array(random.normal(size=ROWS), mask=(row % 3 == 0) | (row // 50 % 97 == 0)),
        "tied": np.where(row % 2, random.integers(0, 3, ROWS), random.integers(-(10**6), 10**6, ROWS)),
        "huge": np.where(row == 100_000, 2**62 + 1, row),
    }
    path = tmp_path_factory.mktemp("medians") / "in.parquet"
    pq.write_table(pa.table(columns), path, row_group_size=50_000)
    return path


def summary(lath, *args):
    return pq.read_table(io.BytesIO(lath("agg", *args, "--format", "parquet").stdout))


@pytest.mark.parametrize("keys", ["", "few", "runs", "many", "few,runs"])
def test_medians_equal_duckdb(lath, path, keys):
    args = [path, *(["--by", keys] if keys else []), "--median", "real,tied,huge"]
    found = summary(lath, *args, "-j", 1)
    assert found.equals(summary(lath, *args, "-j", 3))
    counted = summary(lath, *args, "--distinct", "real,tied,huge")
    assert found.equals(counted.select(found.column_names))
    grouping = f"group by {keys} order by {keys}" if keys else ""
    query = f"select median(real) as real, median(tied) as tied from '{path}' {grouping}"
    expected = duckdb.connect().sql(query).to_arrow_table()
    for name in expected.column_names:
        np.testing.assert_allclose(found[f"median_{name}"].to_numpy(), expected[name].to_numpy(), atol=1e-15)
