"""lath beside a ready-built program for the One Billion Row Challenge."""

import re
import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from answers import enter, has_table
from case import Case
from contestants import Run, lath, race, run_program
from peers.pyarrow import answer
from result import Result, compare
from rig import Rig
from task import Task
from tenfold import tenfold, tenfold_groups

STATION = re.compile(r"(?:^\{|, )(.+?)=([-\d.]+)/([-\d.]+)/([-\d.]+)")
ROUNDING = 0.05 + 1e-9  # the challenge prints tenths


@dataclass(frozen=True)
class Challenger:
    """Run as PROGRAM FILE THREADS, it prints {station=min/mean/max, ...}."""

    task: Task
    program: Path

    @property
    def label(self) -> str:
        return self.program.name

    def run(self, checked: bool = False, limit: float = 0) -> Run:
        task = self.task
        run, printed = run_program([self.program, task.source.path, task.threads], task, checked, limit)
        task.output.write_bytes(printed)
        time.sleep(run.seconds / 2)  # its workers may still be unmapping the file
        return run


def has_stations(expected: pa.Table, task: Task) -> bool:
    found = sorted(STATION.findall(task.output.read_text()))
    names, _counts, *figures = expected
    if [name for name, *_ in found] != names.to_pylist():
        return False
    printed = np.array([numbers for _, *numbers in found], float)
    return np.allclose(printed.T, figures, rtol=0, atol=ROUNDING)


@dataclass(frozen=True)
class ChallengeJob:
    name: str
    case: Case
    target: float
    is_tenfold: bool = False

    def measure(self, rig: Rig) -> Result:
        if not rig.challenger:
            return Result(self.name, note="not run: LATH_BENCH_1BRC names no program")
        task = self.case.task(rig)
        expected, query = answer(task), task.work.query
        if self.is_tenfold and query:
            task = replace(task, source=tenfold(task.source, rig.scratch))
            expected = tenfold_groups(expected, query)
        entries = [
            enter(lath(task, rig.build), partial(has_table, expected)),
            enter(Challenger(task, rig.challenger), partial(has_stations, expected)),
        ]
        ours, theirs = race(entries, rig.rounds)
        return compare(self.name, ours, theirs, self.target)
