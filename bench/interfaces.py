"""The same work through the command, the C library and the Python package.

Run as a program, it does one job and prints its seconds, which include loading the library or the package.
"""

import compileall
import pickle
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from binding import Library
from report import Row, duration

MOST_SLOWDOWN = 1.1
SMALL_BYTES = 1024
SMALL_MOST_SECONDS = 200e-6
SMALL_CALLS = 2000
IMPORT_MOST_SECONDS = 0.010
IMPORT_ROUNDS = 21

Options = dict[str, Any]


def compile_package(build: Path) -> None:
    """As pip does when it installs."""
    compileall.compile_dir(build / "python" / "lath", quiet=True)


def load_package(build: Path) -> Any:  # noqa: ANN401
    sys.path.insert(0, str(build / "python"))
    import lath

    return lath


def through_c(build: Path, command: str, source: Path, options: Options) -> None:
    Library(build / "liblath.so").job(source, command=command, **options).run()


def through_python(build: Path, command: str, source: Path, options: Options) -> None:
    lath, output = load_package(build), options.pop("output")
    if command == "agg":
        lath.write(lath.aggregate(source, **options), output)
    else:
        lath.convert(source, output, **options)


def time_command(build: Path, command: str, source: Path, options: Options) -> float:
    words = [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]
    start = time.perf_counter()
    subprocess.check_call([build / "lath", command, source, *words])
    return time.perf_counter() - start


def time_in_new_process(function: Callable[..., None], *arguments: object) -> float:
    request = pickle.dumps((function.__name__, arguments))
    return float(subprocess.check_output([sys.executable, __file__], input=request))


@dataclass(frozen=True)
class InterfaceJob:
    name: str
    table: str
    form: str
    command: str
    output_suffix: str
    options: tuple[tuple[str, object], ...] = ()

    def measure(self, build: Path, source: Path, scratch: Path, threads: int, rounds: int) -> Row:
        compile_package(build)
        output = scratch / f"output{self.output_suffix}"
        arguments = (build, self.command, source, dict(self.options, output=output, threads=threads))
        runners = [
            partial(time_command),
            *(partial(time_in_new_process, f) for f in (through_c, through_python)),
        ]

        def run(runner: Callable[..., float]) -> float:
            output.unlink(missing_ok=True)
            return runner(*arguments)

        answers = set()
        for runner in runners:
            run(runner)
            answers.add(hash(output.read_bytes()))
        if len(answers) > 1:
            sys.exit(f"the interfaces disagree on {self.name}")
        by_round = [[run(runner) for runner in runners] for _ in range(rounds)]
        command, c, python = map(statistics.median, zip(*by_round, strict=True))
        return Row(
            self.name,
            f"C {duration(c)}, Python {duration(python)}",
            f"{duration(command)} the command",
            f"{c / command:.2f}x, {python / command:.2f}x the time",
            f"at most {MOST_SLOWDOWN}x",
            "",
        )


def median_seconds(call: Callable[[], object], output: Path) -> float:
    times = []
    for _ in range(SMALL_CALLS):
        output.unlink(missing_ok=True)
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass(frozen=True)
class SmallCallJob:
    """A function of the package on the first kilobyte of `trips`, or on those rows as Parquet."""

    name: str
    function: str
    suffix: str
    options: tuple[tuple[str, object], ...] = ()

    def measure(self, build: Path, trips: Path, scratch: Path) -> Row:
        lath, source = load_package(build), scratch / f"small{self.suffix}"
        with trips.open("rb") as rows:
            lath.convert(rows.read(SMALL_BYTES).rpartition(b"\n")[0], source, quiet=True)
        output = scratch / "output.parquet"
        outputs = [output] if self.function == "convert" else []
        call = partial(getattr(lath, self.function), source, *outputs, **dict(self.options))
        return Row(
            self.name,
            duration(median_seconds(call, output)),
            "",
            "",
            f"at most {duration(SMALL_MOST_SECONDS)}",
            "",
        )


@dataclass(frozen=True)
class ImportJob:
    name: str

    def measure(self, build: Path) -> Row:
        compile_package(build)
        program = "from time import perf_counter as now; start = now(); import lath; print(now() - start)"
        command = [sys.executable, "-c", program]
        times = [float(subprocess.check_output(command, cwd=build / "python")) for _ in range(IMPORT_ROUNDS)]
        target = f"at most {duration(IMPORT_MOST_SECONDS)}"
        return Row(self.name, duration(statistics.median(times)), "", "", target, "")


AnyJob = InterfaceJob | SmallCallJob | ImportJob

BY_PAYMENT = (("by", "payment,from_zone"), ("count", True), ("sum", "total"), ("mean", "tip"))
BY_STATION = (("by", "1"), ("min", "2"), ("mean", "2"), ("max", "2"), ("quiet", True))
JOBS: list[AnyJob] = [
    InterfaceJob("interfaces/csv-to-parquet", "trips", "csv", "convert", ".parquet"),
    InterfaceJob("interfaces/parquet-to-csv", "trips", "parquet", "convert", ".csv"),
    InterfaceJob("interfaces/agg-weather", "weather", "csv", "agg", ".csv", BY_STATION),
    InterfaceJob("interfaces/agg-trips", "trips", "parquet", "agg", ".csv", BY_PAYMENT),
    InterfaceJob("interfaces/filter", "trips", "csv", "convert", ".parquet", (("where", "miles > 20"),)),
    SmallCallJob("small-call/read-csv", "read", ".csv"),
    SmallCallJob("small-call/read-parquet", "read", ".parquet"),
    SmallCallJob("small-call/aggregate", "aggregate", ".csv", BY_PAYMENT),
    SmallCallJob("small-call/convert", "convert", ".csv"),
    ImportJob("small-call/import"),
]

if __name__ == "__main__":
    function_name, function_arguments = pickle.load(sys.stdin.buffer)
    started = time.perf_counter()
    globals()[function_name](*function_arguments)
    print(time.perf_counter() - started)
