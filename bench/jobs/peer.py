"""lath beside the fastest peer."""

from dataclasses import dataclass, replace
from functools import cache

from answers import check_for, enter, enter_lath
from case import PARQUET, Case
from contestants import Standing, lath, race
from field import finalists, smallest_bytes, try_peers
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


@cache
def contest(case: Case, rig: Rig) -> Contest:
    """Held once a run, for all the jobs that need its figures."""
    task = case.task(rig)
    is_right = check_for(task)
    entry = enter(lath(task, rig.build), is_right)
    floors = measure_floors(task, rig)
    # Each peer estimates the figures of a profile in its own way.
    entries = finalists(try_peers(task, rig), None if case.work.profiles else is_right)
    ours, *theirs = race([entry, *entries], rig.rounds)
    return Contest(ours, min(theirs, key=lambda standing: standing.seconds), floors)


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
            smallest = smallest_bytes(Case(case.table, PARQUET, FROM_MEMORY).task(rig), rig)
            result = replace(result, smallest_bytes=min(smallest, found.fastest.entry.output_bytes))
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
