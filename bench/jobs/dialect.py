"""lath on a respelling of `trips` beside lath on the clean file, to Parquet."""

from dataclasses import dataclass, replace

from answers import enter_lath
from case import Case
from contestants import race
from result import Result, compare
from rig import Rig
from task import Work


@dataclass(frozen=True)
class DialectJob:
    name: str
    form: str
    target: float
    per_byte: bool = True  # the target is for bytes a second, not for the time

    def measure(self, rig: Rig) -> Result:
        case = Case("trips", self.form, Work())
        tasks = [case.task(rig), replace(case, form="csv").task(rig)]
        ours, clean = race([enter_lath(task, rig.build) for task in tasks], rig.rounds)
        scale = tasks[0].source.size / tasks[1].source.size if self.per_byte else 1
        peer = "lath on as many clean bytes" if self.per_byte else "lath on the clean file"
        result = compare(self.name, ours, clean, self.target, peer)
        return replace(result, peer_seconds=clean.seconds * scale, most_bytes=case.most_bytes(rig))
