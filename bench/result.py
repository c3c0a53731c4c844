"""What one job measured, as one row of the table."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from contestants import Standing

SIZE_MARGIN = 1.02
MOST_SERIAL_SHARE = 0.02


@dataclass(frozen=True)
class Result:
    """`target` is the least ratio of the peer's seconds to lath's. A figure that is zero was not taken."""

    job: str
    seconds: float = 0
    peer: str = ""
    peer_seconds: float = 0
    target: float = 0
    most_seconds: float = 0
    floors: dict[str, float] = field(default_factory=dict)
    peak_bytes: int = 0
    peer_peak_bytes: int = 0
    most_bytes: int = 0
    output_bytes: int = 0
    smallest_bytes: int = 0
    serial_share: float | None = None
    note: str = ""
    failure: str = ""

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.seconds if self.seconds else 0

    @property
    def misses(self) -> list[str]:
        missed = {
            "ratio": self.ratio < self.target,
            "time": 0 < self.most_seconds < self.seconds,
            "memory": 0 < self.most_bytes < self.peak_bytes,
            "size": 0 < self.smallest_bytes * SIZE_MARGIN < self.output_bytes,
            "serial share": (self.serial_share or 0) >= MOST_SERIAL_SHARE,
        }
        return [name for name, is_missed in missed.items() if is_missed]


def compare(job: str, ours: Standing, theirs: Standing, target: float, peer: str = "") -> Result:
    label = peer or theirs.entry.contestant.label
    return Result(
        job,
        ours.seconds,
        label,
        theirs.seconds,
        target,
        peak_bytes=ours.peak_bytes,
        peer_peak_bytes=theirs.peak_bytes,
    )


def save(path: Path, machine: str, results: list[Result]) -> None:
    path.write_text(json.dumps({"machine": machine, "results": list(map(asdict, results))}, indent=1))


def load(path: Path) -> tuple[str, list[Result]]:
    saved = json.loads(path.read_text())
    return saved["machine"], [Result(**fields) for fields in saved["results"]]
