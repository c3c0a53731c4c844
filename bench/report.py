"""The Markdown table of results."""

from dataclasses import astuple, dataclass

UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}


@dataclass(frozen=True)
class Row:
    job: str
    lath: str
    peer: str
    ratio: str
    target: str
    floor: str
    memory: str = ""
    size: str = ""

    def __str__(self) -> str:
        return f"| {' | '.join(astuple(self))} |"


HEADINGS = Row(
    "Job",
    "lath",
    "Fastest peer",
    "Ratio",
    "Target",
    "Floor",
    "Peak MB, lath / that peer",
    "Output MB, lath / smallest peer",
)
HEADER = f"{HEADINGS}\n{'|---' * len(astuple(HEADINGS))}|"


def duration(seconds: float) -> str:
    rounded = float(f"{seconds:.3g}")
    unit = next((unit for unit, size in UNITS.items() if rounded >= size), "ns")
    return f"{rounded / UNITS[unit]:.3g} {unit}"


def ratio(times: float | None) -> str:
    return "" if times is None else f"{times:.3g}x"


def megabytes(ours: int, theirs: int) -> str:
    return f"{ours / 1e6:.1f} / {theirs / 1e6:.1f}"
