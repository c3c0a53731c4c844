"""The same work through the C library or the Python package, beside the command."""

from dataclasses import dataclass
from functools import cache

from answers import check_for, enter
from case import Case
from contestants import Command, Contestant, Module, Standing, race
from package import compile_package
from result import Result, compare
from rig import Rig

MOST_SLOWDOWN = 1.1
MODULES = {"c": "library", "python": "package"}


@cache
def standings(case: Case, rig: Rig) -> dict[str, Standing]:
    """The times include the loading of the library or of the package."""
    compile_package(rig.build)
    task = case.task(rig)
    contestants: dict[str, Contestant] = {"command": Command(task, rig.build)}
    contestants |= {name: Module(task, module, str(rig.build), name) for name, module in MODULES.items()}
    is_right = check_for(task)
    entries = [enter(contestant, is_right) for contestant in contestants.values()]
    return dict(zip(contestants, race(entries, rig.rounds), strict=True))


@dataclass(frozen=True)
class InterfaceJob:
    name: str
    case: Case
    interface: str

    def measure(self, rig: Rig) -> Result:
        found = standings(self.case, rig)
        return compare(self.name, found[self.interface], found["command"], 1 / MOST_SLOWDOWN, "the command")
