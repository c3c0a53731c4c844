"""Jobs that give or take Arrow streams: their inputs, their failures and their memory."""

import gzip
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from binding import LathError, Status

ROWS = 30_000
TABLE = pa.table({"n": np.arange(ROWS), "word": [f"w{i % 7}" for i in range(ROWS)]})
CSV = b"n,word\n" + b"".join(b"%d,w%d\n" % (i, i % 7) for i in range(ROWS))

pytestmark = pytest.mark.usefixtures("small_pieces")
both_ways = pytest.mark.parametrize("way", ["read", "scan"])


def parquet_bytes(table):
    pq.write_table(table, out := pa.BufferOutputStream())
    return out.getvalue().to_pybytes()


def thread_count():
    return len(os.listdir("/proc/self/task"))


@both_ways
@pytest.mark.parametrize(
    "content", [CSV, gzip.compress(CSV), parquet_bytes(TABLE)], ids=["csv", "gzip", "parquet"]
)
def test_each_kind_of_input(library, tmp_path, way, content):
    (path := tmp_path / "in").write_bytes(content)
    expected = TABLE.filter(pc.field("n") >= 100).select(["word"])
    with path.open("rb") as file, subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        for source in path, content, file.fileno(), cat.stdout.fileno():
            job = library.job(source, columns="word", where="n >= 100", threads=3)
            assert pa.table(getattr(job, way)()) == expected


def test_inputs_of_several_kinds_are_one_table(library, tmp_path):
    (path := tmp_path / "in.csv").write_bytes(CSV)
    with path.open("rb") as file:
        found = pa.table(library.job(parquet_bytes(TABLE), path, CSV, file.fileno()).read())
        assert found == pa.concat_tables([TABLE] * 4)
        with pytest.raises(LathError, match="is also an input"):
            library.job(file.fileno(), output=path).run()


@both_ways
@pytest.mark.parametrize("command", ["cat", "tail"])
def test_types_come_from_the_whole_column(library, way, command):
    text = b"v\n" + b"1\n" * 1_000_000 + b"2.5\n"
    found = pa.table(getattr(library.job(text, command=command), way)())["v"]
    assert (found.type, pc.sum(found).as_py()) == (pa.float64(), len(found) + 1.5)
    assert len(found) == (10 if command == "tail" else 1_000_001)


@both_ways
def test_no_rows(library, way):
    assert pa.table(getattr(library.job(CSV, where="n < 0"), way)()) == TABLE.schema.empty_table()
    assert pa.table(getattr(library.job(TABLE.schema.empty_table()), way)()) == TABLE.schema.empty_table()
    assert pa.table(getattr(library.job(b""), way)()).shape == (0, 0)


@both_ways
@pytest.mark.parametrize("source", [CSV, TABLE], ids=["csv", "arrow"])
def test_every_command_gives_a_table(library, way, source):
    def run(command, **options):
        return pa.table(getattr(library.job(source, command=command, **options), way)())

    groups = TABLE.group_by("word").aggregate([("n", "sum")]).sort_by("word")
    assert run("agg", by="word", sum="n")["sum_n"].to_pylist() == groups["n_sum"].to_pylist()
    assert run("count").to_pylist() == [{"count": ROWS}]
    assert (run("head", limit=3000), run("tail")) == (TABLE[:3000], TABLE[-10:])
    assert run("head", where="n >= 5000") == TABLE[5000:5010]
    assert run("schema")[0].to_pylist() == run("stats")[0].to_pylist() == TABLE.column_names
    assert run("check").shape == (0, 0)


def test_meta_gives_a_table(library):
    assert pa.table(library.job(parquet_bytes(TABLE), command="meta").read()).num_rows == 2


def test_a_stream_can_be_partitioned(library, tmp_path):
    library.job(TABLE, output=tmp_path / "out", partition_by="word").run()
    assert pa.table(library.job(tmp_path / "out").read()).sort_by("n") == TABLE


def test_rows_outlive_their_table_and_their_stream(library):
    table = library.job(CSV).read()
    first, second = pa.table(table), pa.table(table)
    assert first["n"].chunk(0).buffers()[1].address == second["n"].chunk(0).buffers()[1].address
    reader = pa.RecordBatchReader.from_stream(library.job(CSV).scan())
    batch = reader.read_next_batch()
    del table, first, reader
    assert (second, pa.table(batch)) == (TABLE, TABLE[: len(batch)])


def test_releasing_a_stream_stops_its_threads(library):
    before = thread_count()
    stream = library.job(CSV, threads=4).scan()
    assert thread_count() > before
    del stream
    for _ in range(1000):  # the kernel lists a thread for a moment after it is joined
        if thread_count() <= before:
            return
        threading.Event().wait(0.001)
    pytest.fail("a thread is left")


@both_ways
def test_an_error_has_its_place(library, tmp_path, way):
    (path := tmp_path / "in.csv").write_bytes(CSV + b"many,w\n")
    with pytest.raises(LathError) as caught:
        getattr(library.job(path, type="n=int64"), way)()
    assert (caught.value.status, caught.value.place) == (Status.CORRUPT, (str(path), ROWS + 2, "n"))


def test_a_late_fault_comes_after_the_rows_before_it(library):
    pq.write_table(TABLE, out := pa.BufferOutputStream(), row_group_size=ROWS // 2, write_page_checksum=True)
    content = bytearray(out.getvalue().to_pybytes())
    content[pq.read_metadata(pa.BufferReader(content)).row_group(1).column(0).data_page_offset - 9] ^= 1
    batches, reader = [], pa.RecordBatchReader.from_stream(library.job(bytes(content), threads=3).scan())
    with pytest.raises(pa.ArrowInvalid, match='memory, row group 1, column "n"'):
        batches.extend(reader)
    assert pa.Table.from_batches(batches) == TABLE[: ROWS // 2]


def test_a_producer_that_fails_leaves_no_output(library, tmp_path):
    def batches():
        yield from TABLE.to_batches(1000)
        raise ValueError("the tap ran dry")

    job = library.job(
        pa.RecordBatchReader.from_batches(TABLE.schema, batches()), output=tmp_path / "out.parquet"
    )
    with pytest.raises(LathError, match=r"the stream: the producer failed: .*the tap ran dry"):
        job.run()
    with pytest.raises(LathError, match="only once"):
        job.run()
    assert not list(tmp_path.iterdir())


def test_bytes_do_not_depend_on_threads(library, tmp_path):
    for threads in 1, 2, 5:
        given = pa.Table.from_batches(TABLE.to_batches(333))
        library.job(given, output=tmp_path / f"{threads}.parquet", threads=threads).run()
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


def test_huge_values_among_small_ones(library, monkeypatch):
    monkeypatch.delenv("LATH_TEST_PIECE_BYTES")
    given = pa.table({"v": pa.array(["x" * (20 << 20)] * 4 + ["y"] * 200_000, pa.large_string())})
    assert pa.table(library.job(given).read())["v"] == given["v"].cast(pa.string())


@pytest.mark.parametrize(
    ("inputs", "options", "words"),
    [
        ([CSV], {"output": "out.csv"}, "--output is for writing"),
        ([CSV], {"compression": "zstd"}, "--compression is for writing"),
        ([TABLE], {"delimiter": ";"}, "--delimiter is for reading CSV"),
        ([TABLE, CSV], {}, "only input"),
        ([CSV, TABLE], {}, "only input"),
        ([TABLE["n"]], {}, "expected a stream of tables"),
    ],
    ids=range(6),
)
def test_wrong_usage(library, inputs, options, words):
    with pytest.raises(LathError, match=words) as caught:
        library.job(*inputs, **options).read()
    assert caught.value.status == Status.USAGE


@both_ways
def test_progress_can_cancel(library, way):
    job = library.job(CSV, threads=3)
    job.on_progress(lambda: False)
    with pytest.raises(LathError) as caught:
        getattr(job, way)()
    assert caught.value.status == Status.CANCELLED


def test_a_stream_calls_back_on_the_thread_of_its_consumer(library):
    job, notes, threads = library.job(b"a;b\n1;2\n3;4\n" * 9, b"a;a\n1;2\n", threads=3), [], set()
    job.on_note(lambda note: (notes.append(note), threads.add(threading.get_ident())))
    job.on_progress(lambda: threads.add(threading.get_ident()) is None)
    pa.table(job.scan())
    assert notes
    assert threads == {threading.get_ident()}


def test_jobs_run_on_several_threads_at_once(library):
    with ThreadPoolExecutor(4) as pool:
        tables = pool.map(lambda _: pa.table(library.job(library.job(CSV).scan()).read()), range(8))
        assert list(tables) == [TABLE] * 8


def run_script(library_path, name):
    root = Path(__file__).resolve().parents[2]
    environment = os.environ | {"PYTHONPATH": f"{root / 'bench'}:{root / 'tests'}"}
    del environment["LATH_TEST_PIECE_BYTES"]
    script = Path(__file__).with_name("alone.py")
    subprocess.run([sys.executable, script, name, library_path], env=environment, check=True, timeout=100)


@pytest.mark.parametrize("name", ["fork", "loop", "long_stream"])
def test_in_a_process_of_its_own(library_path, name):
    run_script(library_path, name)
