"""Jobs on folders: many small files into one, and one file into partitions.

Run as a program, it is a peer that does one job and prints its seconds, without those of its import.
"""

import os
import pickle
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet

from inputs import Inputs
from peers import duckdb as duckdb_peer
from peers import polars as polars_peer
from peers import pyarrow as pyarrow_peer
from report import Row, duration, ratio
from task import ZSTD_LEVEL, Source, Task

FILES = 2000
ROWS_PER_FILE = 500


def write_small_files(whole: Source, folder: Path) -> None:
    rows = pl.scan_csv(whole.path, infer_schema=False) if whole.is_csv else pl.scan_parquet(whole.path)
    table = rows.head(FILES * ROWS_PER_FILE).collect()
    folder.mkdir()
    for i, part in enumerate(table.iter_slices(len(table) // FILES)):
        path = folder / f"{i:04}{whole.path.suffix}"
        if whole.is_csv:
            part.write_csv(path)
        else:
            pyarrow.parquet.write_table(part.to_arrow(compat_level=pl.CompatLevel.oldest()), path)


def arrow_dataset(source: Source) -> pa.dataset.Dataset:
    path = source.path.parent if "*" in source.path.name else source.path
    schema = pa.schema({name: pyarrow_peer.TYPES[kind] for name, kind in source.types.items()})
    return pa.dataset.dataset(path, format=source.path.suffix[1:], schema=schema if source.is_csv else None)


def run_duckdb(task: Task, key: str | None) -> None:
    partitions = f", partition_by ({key})" if key else ""
    duckdb_peer.connection.execute(f"SET threads = {task.threads}; SET enable_progress_bar = false")
    duckdb_peer.connection.execute(
        f"COPY (FROM {duckdb_peer.scan(task.source)}) TO $output "
        f"(format parquet, compression zstd, compression_level {ZSTD_LEVEL}{partitions})",
        {"path": str(task.source.path), "output": str(task.output)},
    )


def run_polars(task: Task, key: str | None) -> None:
    target = pl.PartitionBy(task.output, key=key, include_key=False) if key else task.output
    rows = polars_peer.scan(task.source, "streaming, stated formats, no quotes")
    rows.sink_parquet(target, compression="zstd", compression_level=ZSTD_LEVEL, mkdir=True)


def run_pyarrow(task: Task, key: str | None) -> None:
    table = arrow_dataset(task.source).to_table().combine_chunks()
    codec = {"compression": "zstd", "compression_level": ZSTD_LEVEL}
    if key:
        pyarrow.parquet.write_to_dataset(table, task.output, [key], min_rows_per_group=100_000, **codec)
    else:
        pyarrow.parquet.write_table(table, task.output, **codec)


PEERS = {"duckdb": run_duckdb, "polars": run_polars, "pyarrow": run_pyarrow}


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def time_peer(name: str, task: Task, key: str | None) -> float:
    remove(task.output)
    pools = dict.fromkeys(["POLARS_MAX_THREADS", "OMP_NUM_THREADS"], str(task.threads))
    request = pickle.dumps((name, task, key))
    return float(subprocess.check_output([sys.executable, __file__], input=request, env=os.environ | pools))


def time_lath(lath: Path, task: Task, key: str | None) -> float:
    remove(task.output)
    words = [task.source.path, "--partition-by", key] if key else [task.source.path.parent]
    start = time.perf_counter()
    subprocess.check_call([lath, "convert", *map(str, words), "-o", task.output, "-j", str(task.threads)])
    return time.perf_counter() - start


def has_rows(output: Path, expected: pa.Table) -> bool:
    found = pa.dataset.dataset(output, partitioning="hive").to_table(columns=expected.column_names)
    return bool(found.cast(expected.schema).sort_by("trip_id").equals(expected))


@dataclass(frozen=True)
class FolderJob:
    """Writes `trips` as Parquet: by a key into partitions, or without one from small files into one."""

    name: str
    form: str
    key: str | None
    target: float

    def source(self, inputs: Inputs) -> Source:
        whole = inputs.get("trips", self.form)
        if self.key:
            return whole
        folder = inputs.cached(f"trips.files-{self.form}", partial(write_small_files, whole))
        return replace(whole, path=folder / f"*.{self.form}")

    def measure(self, lath: Path, task: Task, rounds: int) -> Row:
        runners: dict[str, Callable[[], float]] = {"lath": partial(time_lath, lath, task, self.key)}
        runners |= {name: partial(time_peer, name, task, self.key) for name in PEERS}
        expected = arrow_dataset(task.source).to_table()
        for name, run in runners.items():
            run()
            if not has_rows(task.output, expected):
                sys.exit(f"{name} gave a wrong answer on {self.name}")
        del expected
        by_round = [{name: run() for name, run in runners.items()} for _ in range(rounds)]
        remove(task.output)
        medians = {name: statistics.median(times[name] for times in by_round) for name in runners}
        ours, peer = medians["lath"], min(PEERS, key=medians.__getitem__)
        theirs = f"{duration(medians[peer])} {peer}"
        return Row(self.name, duration(ours), theirs, ratio(medians[peer] / ours), ratio(self.target), "")


JOBS = [
    *(FolderJob(f"small-files/{form}", form, None, 3) for form in ("csv", "parquet")),
    *(FolderJob(f"partition/{key}", "csv", key, 2) for key in ("payment", "from_zone")),
]

if __name__ == "__main__":
    peer_name, peer_task, peer_key = pickle.load(sys.stdin.buffer)
    started = time.perf_counter()
    PEERS[peer_name](peer_task, peer_key)
    print(time.perf_counter() - started)
