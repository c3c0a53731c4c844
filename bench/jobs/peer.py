"""lath beside the fastest peer."""

from dataclasses import dataclass, replace
from functools import cache

from answers import check_for, enter, enter_lath
from case import PARQUET, Case
from contestants import Standing, lath, race
from field import finalists, smallest, try_peers
from floors import codec_seconds, measure_floors
from result import Result, compare
from rig import Rig
from task import Work

FROM_MEMORY = Work(from_memory=True)


@dataclass(frozen=True)
class Contest:
    ours: Standing
    fastest: Standing
    floors: dict[str, float]
    smallest_bytes: int


@cache
def contest(case: Case, rig: Rig) -> Contest:
    """Held once a run, for all the jobs that need its figures."""
    task = case.task(rig)
    is_right = check_for(task)
    entry = enter(lath(task, rig.build), is_right)
    floors = measure_floors(task, rig)
    runs_to_end = case.work == FROM_MEMORY
    trials = try_peers(task, rig, stops=not runs_to_end)
    # Each peer estimates the figures of a profile in its own way.
    entries = finalists(trials, None if case.work.profiles else is_right)
    sized = [smallest(trials, is_right)] if runs_to_end else entries
    ours, *theirs = race([entry, *entries], rig.rounds)
    fastest = min(theirs, key=lambda standing: standing.seconds)
    return Contest(ours, fastest, floors, min(entry.output_bytes for entry in sized))


def smallest_bytes(case: Case, rig: Rig) -> int:
    """The smallest Parquet that a peer makes of the table. From memory, even slow peers run to the end."""
    return min(contest(each, rig).smallest_bytes for each in (case, Case(case.table, PARQUET, FROM_MEMORY)))


@dataclass(frozen=True)
class PeerJob:
    name: str
    case: Case
    target: float = 0
    yields_to_codec: bool = False  # the target is 1 if the codec alone takes half of the peer's time

    def measure(self, rig: Rig) -> Result:
        case, found = self.case, contest(self.case, rig)
        result = compare(self.name, found.ours, found.fastest, self.target)
        result = replace(result, floors=found.floors, most_bytes=case.most_bytes(rig))
        if self.yields_to_codec and codec_seconds(found.floors) > found.fastest.seconds / 2:
            result = replace(result, target=1, note="the codec takes half of the peer's time")
        if case.work.keeps_every_row and not case.work.to_memory:
            result = replace(result, output_bytes=found.ours.entry.output_bytes)
        if case.work in (Work(), FROM_MEMORY) and not case.form.startswith("files"):
            result = replace(result, smallest_bytes=smallest_bytes(case, rig))
        return result


@dataclass(frozen=True)
class CompatJob:
    """With --compat, beside the peer's time on the same case."""

    name: str
    case: Case
    target: float

    def measure(self, rig: Rig) -> Result:
        peer, task = contest(self.case, rig).fastest, replace(self.case.task(rig), compat=True)
        entry = enter_lath(task, rig.build)
        floors = measure_floors(task, rig)
        (ours,) = race([entry], rig.rounds)
        result = compare(self.name, ours, peer, self.target)
        return replace(
            result, floors=floors, most_bytes=self.case.most_bytes(rig), output_bytes=entry.output_bytes
        )
