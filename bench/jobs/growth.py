"""lath on ten times the rows."""

import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from answers import enter, enter_lath
from case import Case
from contestants import Entry, Module, Standing, lath, race
from jobs.peer import contest
from result import Result, compare
from rig import Rig
from task import Task
from tenfold import COPIES, is_tenfold, tenfold

ROUNDS = 3
MOST_SLOWDOWN = 11
# Peaks differ by this much from run to run, with the order in which the threads finish.
MEMORY_NOISE, MEMORY_NOISE_BYTES = 1.1, 4 * 10**6
# Gigabytes of output would be held back to the speed of the disk.
MEMORY_FOLDER = "/dev/shm"


def enlarge(usual: Task, rig: Rig) -> Task:
    return replace(usual, source=tenfold(usual.source, rig.scratch), output=usual.output.with_stem("large"))


@dataclass(frozen=True)
class GrowthJob:
    """A table in memory goes from a tenth of its usual size to the whole, so that it fits."""

    name: str
    case: Case

    def measure(self, rig: Rig) -> Result:
        with tempfile.TemporaryDirectory(dir=MEMORY_FOLDER) as folder:
            small, large = race(self._entries(rig, Path(folder)), min(ROUNDS, rig.rounds))
        smaller = "a tenth of the usual size" if self.case.work.in_memory else "the usual size"
        result = compare(self.name, large, small, COPIES / MOST_SLOWDOWN, f"{COPIES} times lath at {smaller}")
        most_bytes = int(small.peak_bytes * MEMORY_NOISE) + MEMORY_NOISE_BYTES
        return replace(
            result, peer_seconds=COPIES * small.seconds, most_bytes=most_bytes * self.case.has_flat_memory
        )

    def _entries(self, rig: Rig, folder: Path) -> list[Entry]:
        outputs = replace(rig, scratch=folder)
        usual = self.case.task(outputs)
        if self.case.work.in_memory:
            tenth = replace(rig.inputs, divisor=rig.inputs.divisor * COPIES)
            return [
                enter_lath(self.case.task(replace(outputs, inputs=tenth)), rig.build),
                enter_lath(usual, rig.build),
            ]
        large = enlarge(usual, rig)
        return [enter_lath(usual, rig.build), enter(lath(large, rig.build), partial(is_tenfold, usual))]


@dataclass(frozen=True)
class TenfoldPeerJob:
    """Beside one run of the peer that was fastest at the usual size."""

    name: str
    case: Case
    target: float

    def measure(self, rig: Rig) -> Result:
        winner, usual = contest(self.case, rig).fastest.entry.contestant, self.case.task(rig)
        assert isinstance(winner, Module), "only modules can aggregate"
        large, is_right = enlarge(usual, rig), partial(is_tenfold, usual)
        enter_lath(usual, rig.build)
        entry = enter(lath(large, rig.build), is_right)
        peer = enter(replace(winner, task=large), is_right)
        (ours,) = race([entry], rig.rounds)
        result = compare(self.name, ours, Standing(peer, (peer.checked_run,)), self.target)
        return replace(result, most_bytes=self.case.most_bytes(rig), note="the peer ran once")
