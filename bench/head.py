"""The time to the first rows of a huge CSV file."""

import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from report import Row, duration, ratio

ROUNDS = 21
REAL_BYTES = 16 << 20


def timed(command: list[str | Path]) -> tuple[float, bytes]:
    start = time.perf_counter()
    output = subprocess.check_output(command)
    return time.perf_counter() - start, output


@dataclass(frozen=True)
class HeadJob:
    """lath beside head(1). Past its start the file is a hole, which would take seconds to read."""

    name: str
    size: int
    most_seconds: float

    def measure(self, lath: Path, table: Path, scratch: Path) -> Row:
        path = scratch / "huge.csv"
        with table.open("rb") as rows, path.open("wb") as huge:
            huge.write(rows.read(REAL_BYTES))
            huge.truncate(self.size)
        rounds = [(timed([lath, "head", path]), timed(["head", "-n", "11", path])) for _ in range(ROUNDS)]
        path.unlink()
        if any(ours[1] != theirs[1] for ours, theirs in rounds):
            sys.exit("lath head gave a wrong answer")
        ours, theirs = (
            statistics.median(seconds for seconds, _ in runs) for runs in zip(*rounds, strict=True)
        )
        target = f"at most {duration(self.most_seconds)}"
        return Row(self.name, duration(ours), f"{duration(theirs)} head(1)", ratio(theirs / ours), target, "")
