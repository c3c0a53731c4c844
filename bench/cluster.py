"""lath.dask on one-thread workers, beside the command on as many threads."""

import importlib
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import distributed
import pyarrow as pa
import pyarrow.parquet

from contestants import Lath
from inputs import QUICK_DIVISOR, Inputs
from report import Row, duration
from task import Query, Source, Task

TABLE_BYTES = 2 * 10**9
TARGET = 0.75


def repeat_rows(table: Path, size: int, path: Path) -> None:
    header, _, rows = table.read_bytes().partition(b"\n")
    with path.open("wb") as out:
        out.write(header + b"\n")
        for _ in range(size // len(rows)):
            out.write(rows)
        out.write(rows[: rows.rfind(b"\n", 0, size % len(rows)) + 1])


def timed(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def same_rows(folder: Path, file: Path) -> bool:
    """A column at a time, to spare memory."""
    read = pyarrow.parquet.read_table
    names = pyarrow.parquet.read_schema(file).names
    return all(read(folder, columns=[name]).equals(read(file, columns=[name])) for name in names)


@dataclass(frozen=True)
class ClusterJob:
    """The cluster is on loopback, and has started before the clock does."""

    name: str
    query: Query | None = None

    def source(self, inputs: Inputs) -> Source:
        trips = inputs.get("trips", "csv")
        size = TABLE_BYTES // (QUICK_DIVISOR if inputs.quick else 1)
        return replace(
            trips, path=inputs.cached("trips-2GB.csv", lambda to: repeat_rows(trips.path, size, to))
        )

    def measure(self, build: Path, task: Task, rounds: int) -> Row:
        task = replace(task, query=self.query)
        command, folder = Lath(task, build / "lath"), task.output.with_suffix("")
        sys.path.insert(0, str(build / "python"))
        with distributed.Client(  # type: ignore[no-untyped-call]
            n_workers=task.threads,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ):
            command.run()
            if not self._is_right(task, folder):
                sys.exit("lath.dask gave a wrong answer")
            times = []
            for _ in range(rounds):
                shutil.rmtree(folder, ignore_errors=True)
                times.append((timed(lambda: self._run(task, folder)), command.run().seconds))
        shutil.rmtree(folder, ignore_errors=True)
        ours, alone = (statistics.median(seconds) for seconds in zip(*times, strict=True))
        peer = f"{duration(alone)} lath -j {task.threads}"
        return Row(self.name, duration(ours), peer, f"{alone / ours:.0%} of its speed", f"{TARGET:.0%}", "")

    def _run(self, task: Task, folder: Path) -> object:
        spread = importlib.import_module("lath.dask")
        if not self.query:
            return spread.convert(task.source.path, folder)
        figures: dict[str, Any] = dict(self.query.aggregates)
        return spread.aggregate(task.source.path, by=self.query.keys, count=True, **figures)

    def _is_right(self, task: Task, folder: Path) -> bool:
        groups = self._run(task, folder)
        if not self.query:
            return same_rows(folder, task.output)
        return bool(pa.table(groups).equals(pyarrow.parquet.read_table(task.output)))
