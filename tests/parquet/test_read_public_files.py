"""Apache's parquet-testing files."""

import csv
import io
import json

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parquet.as_json import parse_lines, rows_of

CHECKED_APART = {"incorrect_map_schema", "int96_from_spark", "large_string_map.brotli"}


@pytest.fixture
def folder(shared_data):
    return shared_data / "parquet-testing"


def test_files_equal_pyarrow(lath, folder):
    paths = [
        path
        for path in sorted(folder.rglob("*.parquet"))
        if path.parent.name != "bad-checksum" and path.stem not in CHECKED_APART
    ]
    assert len(paths) > 60
    for path in paths:
        output = lath("cat", path, "--format", "jsonl").stdout
        assert parse_lines(output) == rows_of(pq.ParquetFile(path).read()), path.name
        in_pieces = lath("cat", path, "--format", "jsonl", "-j", 3, env={"LATH_TEST_PIECE_BYTES": "3000"})
        assert in_pieces.stdout == output, path.name


@pytest.mark.parametrize(
    "name",
    [
        "delta_binary_packed",
        "delta_byte_array",
        "delta_encoding_optional_column",
        "delta_encoding_required_column",
    ],
)
def test_delta_files_equal_their_csv(lath, folder, isa, name):
    found = lath("cat", folder / f"{name}.parquet", env={"LATH_ISA": isa}).out
    expected = (folder / f"{name}_expect.csv").read_text()
    assert list(csv.reader(io.StringIO(found)))[1:] == list(csv.reader(io.StringIO(expected)))[1:]


def test_optional_map_keys_equal_duckdb(lath, folder):
    path = folder / "incorrect_map_schema.parquet"
    ((expected,),) = duckdb.read_parquet(str(path)).fetchall()
    assert json.loads(lath("cat", path, "--format", "jsonl").out) == {"my_map": expected}


def test_far_int96_dates_equal_the_manifest(lath, folder):
    rows = parse_lines(lath("cat", folder / "int96_from_spark.parquet", "--format", "jsonl").stdout)
    assert [value for ((_, value),) in rows] == [
        "2024-01-01 20:34:56.123456",
        "2024-01-01 01:00:00",
        "9999-12-31 03:00:00",
        "2024-12-30 23:00:00",
        None,
        "+290000-12-30 23:00:00",
    ]


@pytest.mark.large
def test_two_gigabytes_of_map_keys_survive_a_rewrite(lath, folder, tmp_path):
    theirs, ours = folder / "large_string_map.brotli.parquet", tmp_path / "ours.parquet"
    lath("convert", theirs, "-o", ours, "-j", 1)
    assert pq.read_metadata(ours).num_rows == 2
    # pyarrow cannot hold both rows in one array.
    for batch in pq.ParquetFile(ours).iter_batches(batch_size=1):
        (entry,) = batch["arr"][0].values
        assert entry["value"].as_py() == 1
        assert entry["key"].as_buffer() == pa.py_buffer(b"a" * 2**30)


@pytest.mark.parametrize("name", ["datapage_v1-corrupt-checksum", "rle-dict-uncompressed-corrupt-checksum"])
def test_wrong_checksums_are_refused(lath, folder, name):
    message = lath("check", folder / "bad-checksum" / f"{name}.parquet", status=1).err
    assert f"{name}.parquet, row group 0, column " in message
    assert "checksum" in message


def test_spatial_annotations_survive_a_rewrite(lath, folder, tmp_path):
    def annotations(path):
        return [str(leaf.logical_type) for leaf in pq.ParquetFile(path).schema]

    for name in ["crs-default", "crs-srid", "crs-geography", "geography-lines"]:
        path = folder / "geospatial" / f"{name}.parquet"
        lath("convert", path, "-o", tmp_path / "ours.parquet")
        assert annotations(tmp_path / "ours.parquet")[-1] == annotations(path)[-1]
        assert annotations(path)[-1].startswith("Geo")
