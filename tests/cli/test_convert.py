import io
from pathlib import Path

import pyarrow.parquet as pq
import pytest


def test_csv_to_parquet_and_back(lath, sales_csv, sales_parquet):
    result = lath("convert", sales_csv, "-o", "out.parquet")
    assert (result.out, result.err) == ("", "")
    assert pq.read_table("out.parquet").to_pydict() == pq.read_table(sales_parquet).to_pydict()
    lath("convert", "out.parquet", "-o", "back.csv")
    assert Path("back.csv").read_text() == "id,City,price\n1,Oslo,2.5\n2,Rome,4.25\n3,Oslo,\n4,Lima,1.0\n"


@pytest.mark.parametrize(
    ("output", "start"),
    [
        (["-o", "out.CSV"], b"id,City"),
        (["-o", "out.tsv"], b"id\tCity"),
        (["-o", "out.jsonl"], b'{"id":1'),
        (["-o", "out.pq"], b"PAR1"),
        (["-o", "out.csv", "--format", "excel"], b"\xef\xbb\xbfid,"),
        (["-o", "out", "--format", "parquet"], b"PAR1"),
    ],
)
def test_the_format_comes_from_the_extension_unless_stated(lath, sales_csv, output, start):
    lath("convert", sales_csv, *output)
    assert Path(output[1]).read_bytes().startswith(start)


@pytest.mark.parametrize("name", ["out", "out.xlsx", "out.csv.xz"])
def test_an_unknown_extension_is_refused(lath, sales_csv, name):
    assert "--format" in lath("convert", sales_csv, "-o", name, status=2).err
    assert not Path(name).exists()


def test_needs_an_output(lath, sales_csv):
    assert "-o" in lath("convert", sales_csv, status=2).err


@pytest.mark.parametrize("output", ["out.parquet", "-"])
@pytest.mark.parametrize("piped", [False, True])
def test_the_last_row_can_change_a_type(lath, late_text, piped, output):
    Path("in.csv").write_bytes(late_text)
    source = "-" if piped else "in.csv"
    result = lath("convert", source, "-o", output, "--format", "parquet", stdin=late_text * piped)
    table = pq.read_table(io.BytesIO(result.stdout) if output == "-" else output)
    assert table["id"].to_pylist() == list(range(100_001))
    assert table["code"].to_pylist() == [str(i % 7) for i in range(100_000)] + ["A1"]
    assert result.err.count("\n") == 1


def test_a_limit_still_takes_types_from_the_whole_file(lath, late_text):
    lath("convert", "-n", 2, "-c", "code", "-o", "out.parquet", stdin=late_text)
    assert pq.read_table("out.parquet").to_pydict() == {"code": ["0", "1"]}


def test_bytes_do_not_depend_on_threads_or_on_a_pipe(lath):
    text = "id,note\n" + "".join(f'{i},"line\n{i % 13}"\n' for i in range(3000))
    Path("in.csv").write_text(text)
    outputs = {
        lath(
            *("convert", source, "--format", "parquet", "-j", threads),
            stdin=text,
            env={"LATH_TEST_PIECE_BYTES": "1000"},
        ).stdout
        for source in ("in.csv", "-")
        for threads in (1, 2, 64)
    }
    assert len(outputs) == 1


def test_parquet_options_reach_the_writer(lath, sales_csv):
    options = "--compression snappy --row-group-rows 3 --column-encoding price=byte_stream_split --compat"
    lath("convert", sales_csv, "-o", "out.parquet", *options.split(), "--bloom", "id")
    metadata = pq.read_metadata("out.parquet")
    assert [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)] == [3, 1]
    assert metadata.row_group(0).column(2).compression == "SNAPPY"
    assert "BYTE_STREAM_SPLIT" in metadata.row_group(0).column(2).encodings


def test_a_csv_option_is_refused_for_parquet(lath, sales_parquet):
    result = lath("convert", sales_parquet, "--type", "id=text", "-o", "out.csv", status=2)
    assert "--type is for reading CSV" in result.err


def test_an_empty_file_is_a_table_with_no_columns(lath):
    Path("empty.csv").touch()
    lath("convert", "empty.csv", "-o", "out.parquet")
    assert pq.read_table("out.parquet").shape == (0, 0)
    for name in ("empty.csv", "out.parquet"):
        assert lath("cat", name).out == ""
        assert lath("count", name).out == "0\n"
