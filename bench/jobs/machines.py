"""lath as other machines would run it: with other instruction sets, and with other numbers of cores."""

from dataclasses import dataclass, replace
from functools import cache

from answers import check_for, enter
from case import Case
from contestants import Run, Standing, lath, race
from jobs.peer import contest
from report import duration
from result import Result, compare
from rig import Rig

AVX2_SHARE = 0.7
SPEED_PER_THREAD = 0.9
PROJECTED_CORES = (16, 64)


def portable_must_win(case: Case) -> bool:
    return (case.form == "csv" or case.work.writes_csv) and case.table != "reviews"


@cache
def variants(case: Case, rig: Rig) -> dict[str, Standing]:
    """One race serves all the jobs of this module on a case."""
    task = case.task(rig)
    contestants = {
        "default": lath(task, rig.build),
        "one thread": lath(replace(task, threads=1), rig.build),
    }
    if rig.has_avx512:
        contestants["avx2"] = lath(task, rig.build, "avx2")
    if portable_must_win(case):
        contestants["portable"] = lath(task, rig.build, "portable")
    is_right = check_for(task)
    entries = [enter(contestant, is_right) for contestant in contestants.values()]
    del is_right
    return dict(zip(contestants, race(entries, rig.rounds), strict=True))


@dataclass(frozen=True)
class Avx2Job:
    name: str
    case: Case

    def measure(self, rig: Rig) -> Result:
        if not rig.has_avx512:
            return Result(self.name, note="not run: lath uses no AVX-512 here")
        found = variants(self.case, rig)
        return compare(self.name, found["avx2"], found["default"], AVX2_SHARE, "lath by default")


@dataclass(frozen=True)
class PortableJob:
    name: str
    case: Case

    def measure(self, rig: Rig) -> Result:
        return compare(self.name, variants(self.case, rig)["portable"], contest(self.case, rig).fastest, 1)


def serial_share(run: Run, threads: int) -> float:
    """While one thread works alone, the other cores idle: so their idle time gives the serial work."""
    idle_seconds = max(threads * run.seconds - run.processor_seconds, 0)
    return min(idle_seconds / (threads - 1) / run.processor_seconds, 1)


@dataclass(frozen=True)
class ThreadsJob:
    name: str
    case: Case

    def measure(self, rig: Rig) -> Result:
        found = variants(self.case, rig)
        ours, alone = found["default"], found["one thread"]
        # Whatever else runs on the machine can only add idle time.
        share = min(serial_share(run, rig.threads) for run in ours.runs)
        work = min(run.processor_seconds for run in ours.runs)
        writing = contest(self.case, rig).floors.get("write", 0)
        projections = [
            f"{duration(max(work * (share + (1 - share) / cores), writing))} on {cores} cores"
            for cores in PROJECTED_CORES
        ]
        result = compare(self.name, ours, alone, SPEED_PER_THREAD * rig.threads, "lath on one thread")
        return replace(result, serial_share=share, note=f"projection: {', '.join(projections)}")
