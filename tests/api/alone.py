"""Checks that need a process of their own: alone.py NAME LIBRARY."""

import contextlib
import os
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from binding import LathError, Library

library = Library(Path(sys.argv[2]))
CSV = b"n,word\n" + b"12345,word\n" * 3000


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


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

    sizes = []
    for _ in range(4):
        for _ in range(150):
            one_round()
        sizes.append(resident_bytes())
    assert min(later - earlier for earlier, later in pairwise(sizes)) < 64 << 10, sizes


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
