"""The Markdown table of results. A figure in bold misses its target."""

from result import Result

UNITS = {"s": 1.0, "ms": 1e-3, "µs": 1e-6, "ns": 1e-9}
HEADINGS = (
    "Job",
    "lath",
    "Beside",
    "Ratio",
    "Target",
    "Floor",
    "Peak MB, lath / peer",
    "Output MB, lath / smallest",
    "Notes",
)
HEADER = f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|"


def duration(seconds: float) -> str:
    rounded = float(f"{seconds:.3g}")
    unit = next((unit for unit, size in UNITS.items() if rounded >= size), "ns")
    return f"{rounded / UNITS[unit]:.3g} {unit}" if seconds else ""


def ratio(times: float) -> str:
    return f"{times:.3g}x" if times else ""


def megabytes(ours: int, theirs: int, places: int) -> str:
    return " / ".join(f"{size / 1e6:.{places}f}" for size in (ours, theirs) if size) if ours else ""


def row(result: Result) -> str:
    def marked(figure: str, text: str) -> str:
        return f"**{text}**" if figure in result.misses else text

    notes = [result.failure and f"**failed: {result.failure}**", result.note]
    if result.serial_share is not None:
        notes.insert(0, marked("serial share", f"{result.serial_share:.1%} serial"))
    if "memory" in result.misses:
        notes.append(f"the limit is {result.most_bytes / 1e6:.0f} MB")
    cells = (
        f"`{result.job}`",
        marked("time", duration(result.seconds)),
        f"{duration(result.peer_seconds)} {result.peer}".strip(),
        marked("ratio", ratio(result.ratio)),
        f"at most {duration(result.most_seconds)}" if result.most_seconds else ratio(result.target),
        ", ".join(f"{part} {duration(seconds)}" for part, seconds in result.floors.items() if seconds),
        marked("memory", megabytes(result.peak_bytes, result.peer_peak_bytes, 0)),
        marked("size", megabytes(result.output_bytes, result.smallest_bytes, 1)),
        "; ".join(filter(None, notes)),
    )
    return f"| {' | '.join(cells)} |"


def summary(results: list[Result]) -> str:
    missed, failed = sum(bool(r.misses) for r in results), sum(bool(r.failure) for r in results)
    return f"Of {len(results)} jobs, {missed} missed a target and {failed} failed."
