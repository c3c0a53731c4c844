"""lath on ten times the rows."""

from dataclasses import dataclass, replace
from functools import partial

from answers import enter, enter_lath
from case import Case
from contestants import Command, Entry, Module, Standing, lath, race, remove
from jobs.peer import contest
from result import Result, compare
from rig import Rig
from task import Task
from tenfold import COPIES, is_tenfold, tenfold

ROUNDS = 3
MOST_SLOWDOWN = 11
# Peaks differ by this much from run to run, with the order in which the threads finish.
MEMORY_NOISE, MEMORY_NOISE_BYTES = 1.1, 4 * 10**6


def enlarge(usual: Task, rig: Rig) -> Task:
    return replace(usual, source=tenfold(usual.source, rig.scratch), output=usual.output.with_stem("large"))


def enter_tenth_and_usual(case: Case, rig: Rig) -> list[Entry]:
    """For a table in memory, which might not fit ten times."""
    tenth = replace(rig, inputs=replace(rig.inputs, divisor=rig.inputs.divisor * COPIES))
    return [enter_lath(case.task(each), rig.build) for each in (tenth, rig)]


def enter_usual_and_tenfold(case: Case, rig: Rig) -> list[Entry]:
    """Only the checked runs keep many rows: gigabytes of output would time the disk, not lath."""
    usual = case.task(rig)
    large = enlarge(usual, rig)
    entries = [enter_lath(usual, rig.build), enter(lath(large, rig.build), partial(is_tenfold, usual))]
    remove(large.output)
    return [
        replace(entry, contestant=Command(task, rig.build, discards=case.work.keeps_every_row))
        for entry, task in zip(entries, (usual, large), strict=True)
    ]


@dataclass(frozen=True)
class GrowthJob:
    name: str
    case: Case

    def measure(self, rig: Rig) -> Result:
        enter_both = enter_tenth_and_usual if self.case.work.in_memory else enter_usual_and_tenfold
        small, large = race(enter_both(self.case, rig), min(ROUNDS, rig.rounds), counts_checked=False)
        smaller = "a tenth of the usual size" if self.case.work.in_memory else "the usual size"
        result = compare(self.name, large, small, COPIES / MOST_SLOWDOWN, f"{COPIES} times lath at {smaller}")
        most_bytes = int(small.peak_bytes * MEMORY_NOISE) + MEMORY_NOISE_BYTES
        return replace(
            result, peer_seconds=COPIES * small.seconds, most_bytes=most_bytes * self.case.has_flat_memory
        )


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
