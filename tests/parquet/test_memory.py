"""Peak memory on files that are small but expand, and sharing between workers."""

import subprocess
import sys

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

# A child's peak starts at that of its parent, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


@pytest.fixture
def peak_megabytes(lath):
    if b"__asan_init" in lath.path.read_bytes():
        pytest.skip("the sanitizer keeps freed memory")
    return lambda *args: int(subprocess.check_output([sys.executable, "-c", MEASURE, lath.path, *args]))


def expanding_file(path, rows, length):
    """DuckDB writes no size statistics, so nothing tells how much text the dictionary stands for."""
    text = f"(i % 5)::varchar || repeat('x', {length})"
    duckdb.sql(f"copy (select i, {text} as text from range({rows}) t(i)) to '{path}'")
    assert path.stat().st_size < 1 << 20
    return path


@pytest.mark.parametrize("format", ["csv", "jsonl", "parquet"])
@pytest.mark.parametrize(("rows", "length"), [(130_000, 2000), (600, 400_000)])
def test_a_dictionary_that_expands(peak_megabytes, tmp_path, format, rows, length):
    path = expanding_file(tmp_path / "small.parquet", rows, length)
    assert peak_megabytes("convert", path, "--format", format, "-j", "2") < 128


def test_several_files_that_expand(peak_megabytes, tmp_path):
    paths = [expanding_file(tmp_path / f"{name}.parquet", 50_000, 3000) for name in "ab"]
    assert peak_megabytes("cat", *paths, "-j", "2") < 128


def test_pieces_too_long_to_wait_stay_in_order(lath, tmp_path):
    path = expanding_file(tmp_path / "small.parquet", 80_000, 600)
    expected = "i,text\n" + "".join(f"{i},{i % 5}{'x' * 600}\n" for i in range(80_000))
    assert lath("cat", path, "-j", 3).stdout == expected.encode()


def test_a_fault_frees_the_workers_that_wait_for_their_turn(lath, tmp_path):
    late_fault = pa.array([b"\xff" if row == 39_999 else b"" for row in range(120_000)]).view(pa.string())
    path = tmp_path / "bad.parquet"
    # Long names make long JSON lines.
    pq.write_table(
        pa.table({"a" * 900: np.zeros(120_000, "i4"), "b": late_fault}), path, use_dictionary=False
    )
    assert "not valid UTF-8" in lath("cat", path, "--format", "jsonl", "-j", 3, status=1).err


def test_workers_share_long_pages_and_dictionaries(peak_megabytes, tmp_path):
    values = np.arange(100_000, dtype="f8")
    table = pa.table({f"c{i}": values for i in range(60)})
    path = tmp_path / "wide.parquet"
    pq.write_table(table, path, use_dictionary=table.column_names[::2], max_rows_per_page=len(values))
    alone, together = (peak_megabytes("cat", path, "-j", threads) for threads in "13")
    assert together < 2 * alone


def test_dictionaries_that_were_given_up(peak_megabytes, tmp_path):
    """Each has just over 1 MiB, and only one row group's are needed at a time."""
    table = pa.table(dict.fromkeys((f"c{i}" for i in range(50)), np.arange(400_000)))
    pq.write_table(table, path := tmp_path / "in.parquet", row_group_size=200_000, compression="none")
    assert peak_megabytes("cat", path, "-j", "2") < 128


def test_every_worker_reports_the_same_fault(lath, tmp_path):
    """Workers take the columns in different orders."""
    bad = pa.array([b"\xff" if row == 700 else b"a" for row in range(1000)]).view(pa.string())
    path = tmp_path / "bad.parquet"
    pq.write_table(pa.table(dict.fromkeys("abcdefgh", bad)), path, use_dictionary=False)
    for threads in [1, 2, 4, 8] * 3:
        error = lath("check", path, "-j", threads, env={"LATH_TEST_PIECE_BYTES": "500"}, status=1).err
        assert 'column "a"' in error


def test_a_wide_file_is_rewritten_a_column_at_a_time(peak_megabytes, tmp_path):
    """Its dictionaries come to 64 MB."""
    table = pa.table(dict.fromkeys((f"c{i}" for i in range(200)), np.arange(40_000)))
    pq.write_table(table, source := tmp_path / "in.parquet", compression="none")
    assert peak_megabytes("convert", source, "-o", tmp_path / "out.parquet", "-j", "2") < 48
    assert pq.read_table(tmp_path / "out.parquet").equals(table)


def test_strips_and_rows_make_one_file(lath, tmp_path):
    """The narrow files come in rows. Without the option, the far date voids a pass within a column."""
    rows = np.arange(9000)
    kinds = {
        "n": pa.array(rows, mask=rows % 7 == 0),
        "text": pa.array(rows % 11).cast(pa.string()),
        "nested": pa.array([{"a": [row] * (row % 3), "b": row % 2 == 0} for row in range(9000)]),
        "time": pa.array(np.where(rows == 8500, 10**16, rows), pa.timestamp("us")),
    }
    wide = pa.table(kinds | {f"c{i}": np.full(9000, i) for i in range(100)})
    parts = [wide.select(["n"])[:5], wide, wide.select(["text"])[:5]]
    paths = [tmp_path / f"{i}.parquet" for i in range(3)]
    for part, path in zip(parts, paths, strict=True):
        pq.write_table(
            part, path, compression="none", use_dictionary=False, use_deprecated_int96_timestamps=True
        )

    def convert(*args):
        lath(
            "convert",
            *args,
            "-o",
            tmp_path / "out.parquet",
            "--bloom",
            "n",
            env={"LATH_TEST_PIECE_BYTES": "500000"},
        )
        return (tmp_path / "out.parquet").read_bytes()

    joined = convert(*paths, "--int96-micros", "-j", 3)
    assert joined == convert(*paths, "--int96-micros", "-j", 1)
    file = pq.ParquetFile(pa.BufferReader(joined))
    assert file.read().equals(pa.concat_tables(parts, promote_options="default"))
    assert [file.metadata.row_group(i).num_rows for i in range(3)] == [5, 9000, 5]
    assert pq.read_table(pa.BufferReader(convert(paths[1]))).equals(wide)
