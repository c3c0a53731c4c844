"""Checks that need a process of their own. The argument names one."""

import contextlib
import gc
import io
import os
import signal
import sys
import threading
import time

import lath
from resident import resident_bytes

CSV = b"n,word\n" + b"12345,word\n" * 2000


@contextlib.contextmanager
def raises(kind):
    try:
        yield
    except kind:
        return
    raise AssertionError(f"no {kind.__name__}")


def loop():
    import duckdb
    import numpy as np
    import pyarrow as pa

    database = duckdb.connect(config={"threads": 1})

    def one_round():
        table = lath.read(CSV)
        database.register("ours", table)
        for theirs in (table.to_arrow(), table.to_polars(), table.to_pandas(), database.sql("from ours")):
            lath.write(theirs, os.devnull, format="parquet")
        own_round(table)

    def own_round(table):
        lath.read(table.to_numpy() | table.to_pydict() | {"flag": np.ones(len(table), bool)})
        pa.table(lath.scan(io.BufferedReader(io.BytesIO(CSV))))
        next(iter(lath.scan(table)))
        table.__arrow_c_stream__(), table.__arrow_c_schema__(), lath.scan(CSV).__arrow_c_stream__()
        with raises(lath.UsageError):
            lath.aggregate(table, by="absent")

    def settles(step, measure, limit):
        """Whether some 60 rounds grow by less than `limit`. Allocators settle in time, but no leak does."""
        last = None
        for _ in range(12):
            for _ in range(60):
                step()
            gc.collect()
            sys._clear_type_cache()
            size = measure()
            if last is not None and size - last < limit:
                return True
            last = size
        return False

    # One table lost in each round would be 1.9 MB, and one object 60 blocks.
    assert settles(one_round, resident_bytes, 1_000_000)
    assert settles(lambda: own_round(lath.read(CSV, limit=3)), sys.getallocatedblocks, 30)


def fork():
    data = CSV + b"1,more\n" * 1_000_000
    table, scan = lath.read(data, threads=2), lath.scan(data, threads=2)
    batches = iter(lath.scan(data, threads=2))
    next(batches)
    of_file = lath.scan(io.BufferedReader(io.BytesIO(CSV)))
    if not (child := os.fork()):
        assert len(lath.read(data, threads=2)) == len(lath.read(table)) == sum(map(len, scan))
        with raises(lath.UsageError):
            next(batches)
        with raises(lath.UsageError):
            list(of_file)
        sys.exit()
    assert os.waitpid(child, 0)[1] == 0
    assert len(next(batches))


def interrupt():
    """The input never ends, so only the signal can stop the call. Its sender also needs the GIL."""

    def feed():
        with contextlib.suppress(BrokenPipeError), open("pipe", "wb", buffering=0) as pipe:
            pipe.write(CSV * 100)
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                pipe.write(CSV)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.mkfifo("pipe")
    types = {"n": "string", "word": "string"}
    for call in (
        lambda: lath.convert("pipe", "out.parquet", type=types),
        lambda: lath.aggregate("pipe", count=True, type=types),
        lambda: sum(map(len, lath.scan("pipe", where="n = 'none'", type=types))),
    ):
        feeder = threading.Thread(target=feed, daemon=True)
        feeder.start()
        with raises(KeyboardInterrupt):
            call()
        feeder.join()
    assert os.listdir() == ["pipe"]


def imports():
    table = lath.read({"n": [1, None]})
    assert table.to_pydict() == {"n": [1, None]}
    assert "null" in repr(table)
    assert not {"numpy", "pandas", "polars", "pyarrow", "dask"} & set(sys.modules)


def unfinished():
    """Python exits while scans are reading ahead from a file object."""
    data = CSV + b"1,more\n" * 3_000_000
    scans = [iter(lath.scan(io.BufferedReader(io.BytesIO(data)), threads=2)) for _ in range(3)]
    assert all(len(next(scan)) for scan in scans)
    globals()["kept"] = scans


def abandoned():
    """Python exits while scans are reading ahead from a producer that is written in Python."""
    import pyarrow as pa

    batch, asked = pa.record_batch({"n": [1]}), threading.Semaphore(0)

    def batches():
        asked.release()
        while True:
            yield batch

    scans = [lath.scan(pa.RecordBatchReader.from_batches(batch.schema, batches())) for _ in range(2)]
    globals()["kept"] = scans[0], pa.RecordBatchReader.from_stream(scans[1])
    assert all(asked.acquire(timeout=60) for _ in scans)


def collected():
    """The collector finds a scan on one of that scan's own threads."""
    is_garbage, was_collected = threading.Event(), threading.Event()

    class Collecting(io.BytesIO):
        end = 0

        def read(self, size):
            if self.end * 0.5 < self.tell() < self.end * 0.8:
                is_garbage.wait()
                gc.collect()
                was_collected.set()
            return super().read(size)

    file = Collecting()
    lath.write({"n": range(2_000_000)}, file, format="parquet", row_group_rows=100_000, compat=True)
    file.end = file.tell()
    file.seek(0)
    gc.disable()
    cycle = [lath.scan(file, where="n < 0", no_pruning=True)]
    cycle.append(cycle)
    del cycle
    is_garbage.set()
    was_collected.wait()
    while len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)


globals()[sys.argv[1]]()
print("done")
