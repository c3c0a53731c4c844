"""`lath stats` beside DuckDB's SUMMARIZE and the same figures from Polars.

Run as a program, it does the pickled (peer, task, setting) on standard input, and prints the seconds.
"""

import math
import pickle
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb
import polars as pl

import peers.duckdb
import peers.polars
from contestants import run_process
from report import Row, duration, megabytes, ratio
from task import Task

MEAN_TOLERANCE = 1e-9
DISTINCT_TOLERANCE = 0.03
POLARS_SETTINGS = ["in-memory, stated formats", "streaming, stated formats"]


def summarize(task: Task) -> None:
    connection = duckdb.connect(config={"threads": task.threads})
    connection.execute("SET enable_progress_bar = false")
    query = f"SUMMARIZE FROM {peers.duckdb.scan(task.source)}"
    connection.execute(query, {"path": str(task.source.path)}).fetchall()


def describe(task: Task, setting: str, exactly: bool = False) -> pl.DataFrame:
    """What describe() computes, and distinct counts. It leaves out top values and histograms."""
    figures = []
    for name, kind in task.source.types.items():
        column = pl.col(name)
        distinct = column.drop_nulls().n_unique() if exactly else column.to_physical().approx_n_unique()
        own = {"nulls": column.null_count(), "distinct": distinct, "min": column.min(), "max": column.max()}
        if kind in ("int64", "float64"):
            own |= {"mean": column.mean(), "std": column.std()}
        if kind not in ("bool", "string"):
            own["quartiles"] = column.to_physical().quantile([0.25, 0.5, 0.75], "linear")
        figures += [figure.alias(f"{name} {title}") for title, figure in own.items()]
    rows = peers.polars.scan(task.source, setting)
    return rows.select(figures).collect(engine="streaming" if "streaming" in setting else "in-memory")


def is_right(task: Task) -> bool:
    expected = describe(task, POLARS_SETTINGS[0], exactly=True).row(0, named=True)
    tolerances = {"nulls": 0, "mean": MEAN_TOLERANCE, "std": MEAN_TOLERANCE}
    return all(
        math.isclose(row[figure], expected[key], rel_tol=tolerance)
        for row in pl.read_parquet(task.output).iter_rows(named=True)
        for figure, tolerance in (
            tolerances | {"distinct": DISTINCT_TOLERANCE if row["estimated"] else 0}
        ).items()
        if (key := f"{row['name']} {figure}") in expected
    )


def run_lath(lath: Path, task: Task) -> tuple[float, int]:
    words = [lath, "stats", task.source.path, "-o", task.output, "-j", task.threads]
    return run_process([str(word) for word in words], task)[:2]


def run_peer(name: str, task: Task, setting: str) -> tuple[float, int]:
    command = ["env", f"POLARS_MAX_THREADS={task.threads}", sys.executable, __file__]
    _, peak_bytes, seconds = run_process(command, task, pickle.dumps((name, task, setting)))
    return float(seconds), peak_bytes


@dataclass(frozen=True)
class StatsJob:
    name: str
    table: str
    form: str
    target: float | None

    def measure(self, lath: Path, task: Task, rounds: int) -> Row:
        run_lath(lath, task)
        if not is_right(task):
            sys.exit(f"lath gave a wrong answer on {task.source.path}")
        settings = [("duckdb", "SUMMARIZE"), *(("polars", setting) for setting in POLARS_SETTINGS)]
        name, setting = min(settings, key=lambda peer: run_peer(peer[0], task, peer[1]))
        by_round = [(run_lath(lath, task), run_peer(name, task, setting)) for _ in range(rounds)]
        (ours, our_peak), (theirs, their_peak) = (
            (statistics.median(seconds for seconds, _ in runs), max(peak for _, peak in runs))
            for runs in zip(*by_round, strict=True)
        )
        peer = f"{duration(theirs)} {name} {sys.modules[name].__version__} ({setting})"
        memory = megabytes(our_peak, their_peak)
        return Row(self.name, duration(ours), peer, ratio(theirs / ours), ratio(self.target), "", memory)


STATS_JOBS = [
    StatsJob(f"stats/{table}-{form}", table, form, 3 if table == "trips" else None)
    for table in ("trips", "signals", "reviews")
    for form in ("csv", "parquet")
]


def main() -> None:
    name, task, setting = pickle.load(sys.stdin.buffer)
    start = time.perf_counter()
    if name == "duckdb":
        summarize(task)
    else:
        describe(task, setting)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
