import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def rewrite(lath, tmp_path):
    """Sends a table, or a dict of columns, from pyarrow through lath, and returns the path of lath's file."""

    def run(table, *options, env=None, **pyarrow_options):
        source, target = tmp_path / "source.parquet", tmp_path / "target.parquet"
        pq.write_table(pa.table(table) if isinstance(table, dict) else table, source, **pyarrow_options)
        lath("convert", source, "-o", target, *options, env=env)
        return target

    return run
