"""The fixed costs of the command, the C library and the Python package, on the first kilobyte of `trips`."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from answers import WrongAnswerError, check_for, same_table
from binding import Library
from case import Case
from contestants import run_process
from forms import WRITERS
from package import compile_package, import_package
from peers.pyarrow import answer
from result import Result
from rig import Rig
from task import Source, Task

SMALL_BYTES = 1024
COMMAND_MOST_SECONDS, COMMAND_ROUNDS = 0.003, 51
CALL_MOST_SECONDS, CALL_ROUNDS = 200e-6, 2000
IMPORT_MOST_SECONDS, IMPORT_ROUNDS = 0.010, 21


def small_source(form: str, rig: Rig) -> Source:
    trips = rig.inputs.get("trips")
    text = replace(trips, path=rig.scratch / "small.csv")
    with trips.path.open("rb") as rows:
        text.path.write_bytes(rows.read(SMALL_BYTES).rpartition(b"\n")[0] + b"\n")
    if form == "csv":
        return text
    WRITERS[form](text, path := rig.scratch / f"small.{form}")
    return replace(text, path=path)


def median_seconds(call: Callable[[], object], output: Path, rounds: int) -> float:
    times = []
    for _ in range(rounds):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass(frozen=True)
class SmallCommandJob:
    """Only the exit status is checked. The floor is the start of a program that does nothing."""

    name: str
    form: str
    words: tuple[str, ...]

    def measure(self, rig: Rig) -> Result:
        output = rig.scratch / "output.parquet"
        words = [rig.build / "lath", *self.words, small_source(self.form, rig).path]
        words += ["-o", output] if self.words[0] == "convert" else []
        ours, idle = (
            median_seconds(partial(run_process, command), output, COMMAND_ROUNDS)
            for command in (words, ["/bin/true"])
        )
        return Result(self.name, ours, most_seconds=COMMAND_MOST_SECONDS, floors={"start": idle})


def c_call(task: Task, build: Path) -> Callable[[], object]:
    job = partial(
        Library(build / "liblath.so").job, task.source.path, command=task.lath_command, **task.lath_options
    )
    if task.work.to_memory:
        return lambda: job().read()
    return lambda: job(output=task.output).run()


def python_call(task: Task, build: Path) -> Callable[[], object]:
    lath = import_package(build)
    if not task.work.to_memory:
        return partial(lath.convert, task.source.path, task.output, **task.lath_options)
    return partial(lath.aggregate if task.work.query else lath.read, task.source.path, **task.lath_options)


CALLS = {"c": c_call, "python": python_call}


@dataclass(frozen=True)
class SmallCallJob:
    """The C library is called through ctypes, whose time counts."""

    name: str
    case: Case
    interface: str

    def measure(self, rig: Rig) -> Result:
        task = replace(self.case.task(rig), source=small_source(self.case.form, rig))
        call = CALLS[self.interface](task, rig.build)
        seconds = median_seconds(call, task.output, CALL_ROUNDS)
        if task.work.to_memory:
            is_right = same_table(pa.table(call()), answer(task), are_groups=bool(task.work.query))
        else:
            is_right = check_for(task)(task)
        if not is_right:
            raise WrongAnswerError("lath gave a wrong answer")
        return Result(self.name, seconds, most_seconds=CALL_MOST_SECONDS)


@dataclass(frozen=True)
class ImportJob:
    name: str

    def measure(self, rig: Rig) -> Result:
        compile_package(rig.build)
        program = "from time import perf_counter as now; start = now(); import lath; print(now() - start)"
        run = partial(
            run_process, [sys.executable, "-c", program], None, {"PYTHONPATH": str(rig.build / "python")}
        )
        seconds = statistics.median(float(run()[1].stdout) for _ in range(IMPORT_ROUNDS))
        return Result(self.name, seconds, most_seconds=IMPORT_MOST_SECONDS)
