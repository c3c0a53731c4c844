"""lath.dask on one-thread workers, beside the command on as many threads."""

import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import distributed
import pyarrow as pa
import pyarrow.parquet

from answers import enter
from case import Case
from contestants import Command, Run, race, remove
from package import import_package
from result import Result, compare
from rig import Rig
from task import Task
from tenfold import repeat_rows
from warmth import touched_for

COPIES = 4
TARGET = 0.75


@dataclass(frozen=True)
class Cluster:
    task: Task
    build: Path
    label: str = "lath.dask"

    def run(self, checked: bool = False, limit: float = 0) -> Run:
        task, spread = self.task, import_package(self.build, "lath.dask")
        options = {name: value for name, value in task.lath_options.items() if name != "threads"}
        remove(task.output)
        touched_for(task).close()
        start = time.perf_counter()
        if task.work.query:
            import_package(self.build).write(spread.aggregate(task.source.path, **options), task.output)
        else:
            spread.convert(task.source.path, task.output, **options)
        return Run(time.perf_counter() - start)


def same_rows(expected: Task, task: Task) -> bool:
    """A column at a time, to spare memory."""
    read = pa.parquet.read_table
    names = pa.parquet.read_schema(expected.output).names
    return all(
        read(task.output, columns=[name]).equals(read(expected.output, columns=[name])) for name in names
    )


@dataclass(frozen=True)
class ClusterJob:
    """The cluster is on loopback, and has started before the clock does. The answer is the command's."""

    name: str
    case: Case

    def measure(self, rig: Rig) -> Result:
        task = self.case.task(rig)
        path = rig.inputs.cached(
            f"{self.case.table}-x{COPIES}.csv", partial(repeat_rows, task.source, COPIES)
        )
        task = replace(task, source=replace(task.source, path=path))
        output = rig.scratch / ("groups.parquet" if task.work.query else "parts")
        import_package(rig.build)  # the workers inherit its path
        with distributed.Client(  # type: ignore[no-untyped-call]
            n_workers=rig.threads,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
        ):
            command = enter(Command(task, rig.build), None)
            cluster = enter(Cluster(replace(task, output=output), rig.build), partial(same_rows, task))
            ours, alone = race([cluster, command], rig.rounds, counts_checked=False)
        return compare(self.name, ours, alone, TARGET, "the command")
