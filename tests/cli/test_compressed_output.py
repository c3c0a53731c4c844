"""Text output in gzip and zstd, chosen by the file's name."""

import gzip
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

CODECS = {".gz": "gzip", ".zst": "zstd"}


def unpacked(path):
    if path.suffix == ".gz":
        return gzip.decompress(path.read_bytes())
    return pa.input_stream(path, CODECS[path.suffix]).read()


@pytest.mark.parametrize("suffix", CODECS)
def test_the_same_bytes_on_any_number_of_threads_after_a_restart(lath, late_text, suffix):
    Path("in.csv").write_bytes(late_text)
    paths = [Path(f"{threads}.csv{suffix}") for threads in (1, 2, 5)]
    for path in paths:
        lath("convert", "in.csv", "-o", path, "-j", path.name[0])
    assert len({path.read_bytes() for path in paths}) == 1
    assert unpacked(paths[0]) == late_text
    assert paths[0].stat().st_size < len(late_text) / 10
    assert lath("count", paths[0]).out == "100001\n"
    assert duckdb.sql(f"SELECT count(*) FROM read_csv('{paths[0]}', all_varchar = true)").fetchall() == [
        (100001,)
    ]
    assert pl.read_csv(paths[0], infer_schema=False).height == 100001


@pytest.mark.parametrize("suffix", CODECS)
@pytest.mark.parametrize("format_name", ["csv", "tsv", "jsonl"])
@pytest.mark.parametrize("command", ["cat", "schema", "count", "agg --count", "head -n 0"])
def test_the_extension_before_it_names_the_format(lath, sales_csv, command, format_name, suffix):
    path = Path(f"out.{format_name}{suffix}")
    lath(*command.split(), sales_csv, "-o", path)
    assert path.stat().st_size > 0
    assert unpacked(path) == lath(*command.split(), sales_csv, "--format", format_name).stdout


@pytest.mark.parametrize("suffix", CODECS)
@pytest.mark.parametrize("format_name", ["csv", "jsonl", "table"])
def test_long_and_short_pieces_that_end_in_a_row_of_nulls(lath, format_name, suffix):
    schema = pa.schema({"a": pa.string(), "b": pa.string()})
    with pq.ParquetWriter("in.parquet", schema) as writer:
        for rows in (3, 40_000, 5, 3000):
            texts = [f"{row:020}" for row in range(rows)] + [None]
            writer.write_table(pa.table([texts, texts], schema))
    path = Path(f"out{suffix}")
    lath("cat", "in.parquet", "--format", format_name, "-o", path)
    assert unpacked(path) == lath("cat", "in.parquet", "--format", format_name).stdout


def test_rejects_are_compressed_too(lath):
    lath("check", "--rejects", "bad.csv.gz", stdin="a,b\n1,2\n3,4\n5,6,7\n8,9\n")
    assert unpacked(Path("bad.csv.gz")).endswith(b'"5,6,7"\n')


@pytest.mark.parametrize(
    ("name", "message"), [("out.parquet.gz", "compressed inside"), ("out.gz", "does not tell the format")]
)
def test_refused_names(lath, sales_csv, name, message):
    assert message in lath("convert", sales_csv, "-o", name, status=2).err
    assert not Path(name).exists()


@pytest.mark.parametrize("suffix", CODECS)
def test_a_changed_byte_is_found(lath, suffix):
    """So short a text is stored as it is, so only a checksum can tell."""
    path = Path(f"out.csv{suffix}")
    lath("convert", "-o", path, stdin="n\n8675309\n")
    path.write_bytes(path.read_bytes().replace(b"8675309", b"8675310"))
    assert "checksum" in lath("cat", path, status=1).err
