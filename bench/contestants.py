"""Runs lath or a peer on a task, in a process of its own."""

import importlib
import pickle
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from task import Task


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    output_bytes: int


def run_process(command: list[str], task: Task, stdin: bytes = b"") -> tuple[float, int, bytes]:
    """Returns the seconds, the peak resident bytes and the standard output.

    GNU time reads the peak, because a child of this process would report this process's as its own.
    """
    task.output.unlink(missing_ok=True)
    start = time.perf_counter()
    done = subprocess.run(
        ["time", "--format=%M", *command], input=stdin, capture_output=True, cwd=Path(__file__).parent
    )
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr.decode()}")
    return seconds, int(done.stderr.split()[-1]) * 1024, done.stdout


def run_module(name: str, task: Task, setting: str, keeps: bool) -> Run:
    """With `keeps`, even a table that is read into memory leaves an output to be checked."""
    request = pickle.dumps((name, task, setting, keeps))
    _, peak_bytes, seconds = run_process([sys.executable, "-m", "peers"], task, request)
    return Run(float(seconds), peak_bytes, 0 if task.to_memory else task.output.stat().st_size)


@dataclass(frozen=True)
class Lath:
    """Timed from outside, so the start of the process counts."""

    task: Task
    command: Path
    options: tuple[str, ...] = ()
    label: str = "lath"

    def run(self, keeps: bool = False) -> Run:
        task = self.task
        words = ["convert"]
        if task.query:
            words = ["agg", "--by", ",".join(task.query.keys), "--count"]
            for function, column in task.query.aggregates:
                words += [f"--{function}", column]
        if task.where:
            words += ["--where", task.where.sql]
        words += [str(task.source.path), "-o", str(task.output), "-j", str(task.threads), *self.options]
        seconds, peak_bytes, _ = run_process([str(self.command), *words], task)
        return Run(seconds, peak_bytes, task.output.stat().st_size)


@dataclass(frozen=True)
class Peer:
    """Times itself, after its import."""

    task: Task
    name: str
    setting: str

    @property
    def label(self) -> str:
        return f"{self.name} {importlib.import_module(self.name).__version__} ({self.setting})"

    def run(self, keeps: bool = False) -> Run:
        return run_module(f"peers.{self.name}", self.task, self.setting, keeps)


@dataclass(frozen=True)
class LathLibrary:
    """Times itself, from the loading of the shared library on."""

    task: Task
    library: Path

    def run(self, keeps: bool = False) -> Run:
        return run_module("library", self.task, str(self.library), keeps)


Contestant = Lath | LathLibrary | Peer


def peer_settings(name: str, task: Task) -> list[Peer]:
    return [Peer(task, name, setting) for setting in importlib.import_module(f"peers.{name}").settings(task)]
