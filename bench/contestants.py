"""Runs lath or a peer on a task, in a process of its own."""

import os
import pickle
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from task import Task
from warmth import touched_for

REASON_CHARACTERS = 300


class TooSlowError(Exception):
    """The run was stopped at its limit."""


@dataclass(frozen=True)
class Run:
    seconds: float
    processor_seconds: float = 0
    peak_bytes: int = 0


class Contestant(Protocol):
    @property
    def task(self) -> Task: ...

    @property
    def label(self) -> str: ...

    def run(self, checked: bool = False, limit: float = 0) -> Run:
        """A checked run always leaves an output, and gives the peak. A limit is in seconds."""


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@dataclass(frozen=True)
class Printed:
    stdout: bytes
    stderr: bytes


def run_process(
    words: Sequence[object], stdin: bytes | None = None, environment: dict[str, str] | None = None
) -> tuple[Run, Printed]:
    """It prints to files, since the end of a pipe would also wait for any process that it leaves behind."""
    command = [str(word) for word in words]
    variables = os.environ | environment if environment else None
    with open(os.memfd_create("out"), "rb") as out, open(os.memfd_create("err"), "rb") as err:
        processor_start, start = children_seconds(), time.perf_counter()
        status = subprocess.run(command, input=stdin, stdout=out, stderr=err, env=variables).returncode
        run = Run(time.perf_counter() - start, children_seconds() - processor_start)
        out.seek(0)
        err.seek(0)
        printed = Printed(out.read(), err.read())
    if status in (-signal.SIGALRM, 128 + signal.SIGALRM):
        raise TooSlowError
    if status:
        raise ChildProcessError(
            f"exit status {status}: {printed.stderr.decode()[-REASON_CHARACTERS:].strip()}"
        )
    return run, printed


def run_program(
    words: Sequence[object],
    task: Task,
    checked: bool,
    limit: float,
    environment: dict[str, str] | None = None,
) -> tuple[Run, bytes]:
    """GNU time reads the peak, because a child of this process reports this one's as its own."""
    remove(task.output)
    touched_for(task).close()
    if limit:
        words = ["timeout", "--foreground", "--preserve-status", "--signal=ALRM", limit, *words]
    if checked:
        words = ["time", "--quiet", "--format=%M", *words]
    run, printed = run_process(words, environment=environment)
    return replace(run, peak_bytes=int(printed.stderr.split()[-1]) * 1024 if checked else 0), printed.stdout


@dataclass(frozen=True)
class Command:
    """lath's command. It is timed from outside, so the start of the process counts."""

    task: Task
    build: Path
    isa: str = ""
    discards: bool = False  # the output goes to the null device
    label: str = "lath"

    def run(self, checked: bool = False, limit: float = 0) -> Run:
        task = self.task
        words: list[object] = [self.build / "lath", task.lath_command, task.source.file_or_folder]
        words += (
            ["-o", os.devnull, "--format", task.work.suffix[1:]] if self.discards else ["-o", task.output]
        )
        for name, value in task.lath_options.items():
            words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
        return run_program(words, task, checked, limit, choose_isa(self.isa))[0]


@dataclass(frozen=True)
class Module:
    """A Python module with the functions that `peers` describes. It times itself, after its import."""

    task: Task
    name: str
    setting: str
    label: str
    isa: str = ""

    def run(self, checked: bool = False, limit: float = 0) -> Run:
        remove(self.task.output)
        request = pickle.dumps((self.name, self.task, self.setting, checked, limit))
        worker = [sys.executable, Path(__file__).with_name("worker.py")]
        seconds, processor_seconds, peak = run_process(worker, request, choose_isa(self.isa))[
            1
        ].stdout.split()
        return Run(float(seconds), float(processor_seconds), int(peak))


def choose_isa(isa: str) -> dict[str, str]:
    return {"LATH_ISA": isa} if isa else {}


def lath(task: Task, build: Path, isa: str = "") -> Contestant:
    """The command, or the shared library where a table is in memory."""
    return (
        Module(task, "library", str(build), "lath", isa) if task.work.in_memory else Command(task, build, isa)
    )


@dataclass(frozen=True)
class Entry:
    """A contestant whose answer was right, with the run that showed it."""

    contestant: Contestant
    checked_run: Run
    output_bytes: int


@dataclass(frozen=True)
class Standing:
    entry: Entry
    runs: tuple[Run, ...]

    @property
    def seconds(self) -> float:
        return statistics.median(run.seconds for run in self.runs)

    @property
    def peak_bytes(self) -> int:
        return max(run.peak_bytes for run in (self.entry.checked_run, *self.runs))


def race(entries: Sequence[Entry], rounds: int, counts_checked: bool = True) -> list[Standing]:
    """The contestants take turns. Outputs are removed before the kernel starts to write them to disk."""
    by_round = [[entry.checked_run for entry in entries]] if counts_checked else []
    while len(by_round) < rounds:
        by_round.append([entry.contestant.run() for entry in entries])
    for entry in entries:
        remove(entry.contestant.task.output)
    return [Standing(*pair) for pair in zip(entries, zip(*by_round, strict=True), strict=True)]
