"""Checks that need a process of their own: alone.py NAME LIBRARY."""

import contextlib
import ctypes
import gc
import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from binding import LathError, Library
from resident import resident_bytes

library = Library(Path(sys.argv[2]))
CSV = b"n,word\n" + b"12345,word\n" * 3000


class MallocInfo(ctypes.Structure):
    _fields_ = (("before", ctypes.c_size_t * 7), ("in_use", ctypes.c_size_t), ("after", ctypes.c_size_t * 2))


def allocated_bytes():
    mallinfo2 = ctypes.CFUNCTYPE(MallocInfo)(("mallinfo2", ctypes.CDLL(None)))
    return mallinfo2().in_use


def fork(folder):
    os.environ["LATH_TEST_PIECE_BYTES"] = "500"
    table, reader = library.job(CSV).read(), pa.RecordBatchReader.from_stream(library.job(CSV).scan())
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
        assert reader.read_all() == pa.table(table)
        return
    refusal = ""
    try:
        reader.read_all()
    except pa.ArrowInvalid as error:
        refusal = str(error)
    del reader
    os._exit(not ("before a fork" in refusal and pa.table(library.job(CSV).scan()) == pa.table(table)))


def loop(folder):
    def one_round():
        table = pa.table(library.job(CSV).read())
        library.job(table, output=folder / "out.parquet").run()
        pa.table(library.job(folder / "out.parquet").scan())
        pa.table(library.job(table, command="agg", by="word", count=True).scan())
        library.job(CSV).scan()
        library.job(table)
        with contextlib.suppress(LathError):
            library.job(table, columns="missing").scan()

    allocated, resident = [], []
    for _ in range(8):
        for _ in range(50):
            one_round()
        gc.collect()
        allocated.append(allocated_bytes())
        resident.append(resident_bytes())
    # A leak shows in every stretch, while caches grow only in some.
    assert min(later - earlier for earlier, later in pairwise(allocated)) < 50 * 32, allocated
    assert resident[-1] - resident[1] < 8 << 20, resident


def long_stream(folder):
    part = pa.table({f"c{i}": pa.repeat(i, 250_000) for i in range(16)})
    with pq.ParquetWriter(folder / "in.parquet", part.schema) as out:
        for _ in range(16):
            out.write_table(part)
    before, most, total = resident_bytes(), 0, 0
    reader = pa.RecordBatchReader.from_stream(library.job(folder / "in.parquet", threads=2).scan())
    time.sleep(0.2)  # in which an unbounded stream would run to its end
    for batch in reader:
        most, total = max(most, resident_bytes()), total + batch.nbytes
    assert total == 512_000_000
    assert most - before < 128_000_000, most - before


with tempfile.TemporaryDirectory() as scratch:
    globals()[sys.argv[1]](Path(scratch))
