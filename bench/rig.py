"""What every job is measured with."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from inputs import Inputs
from result import Result

ROUNDS = 5


@dataclass(frozen=True)
class Rig:
    build: Path
    rust: Path  # where bench/rust is built
    challenger: Path | None  # a program for the One Billion Row Challenge
    inputs: Inputs
    scratch: Path
    threads: int
    quick: bool

    @property
    def rounds(self) -> int:
        return 1 if self.quick else ROUNDS

    @property
    def version(self) -> str:
        """It names the instruction set too."""
        return " ".join(subprocess.check_output([self.build / "lath", "--version"], text=True).split())

    @property
    def has_avx512(self) -> bool:
        return "avx512" in self.version


class Job(Protocol):
    @property
    def name(self) -> str: ...

    def measure(self, rig: Rig) -> Result: ...
