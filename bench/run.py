"""Times lath beside its peers and prints a Markdown table. docs/performance.md gives the method."""

import argparse
import os
import platform
import re
import sys
import tempfile
import traceback
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

from catalog import JOBS, QUICK_JOBS
from inputs import QUICK_DIVISOR, Inputs
from report import HEADER, row, summary
from result import Result, load, save
from rig import Job, Rig


def matching_jobs(pattern: str) -> list[Job]:
    """A pattern is a job's name, its start up to a slash, or a glob."""
    found = [job for job in JOBS if fnmatch(job.name, pattern) or fnmatch(job.name, f"{pattern}/*")]
    if not found:
        raise argparse.ArgumentTypeError(f"{pattern} matches none of: {' '.join(job.name for job in JOBS)}")
    return found


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", type=matching_jobs, help=matching_jobs.__doc__)
    parser.add_argument("--build", type=Path, default="build", help="the build folder")
    parser.add_argument(
        "--rust", type=Path, default="build/rust", help="cargo's target folder for bench/rust"
    )
    parser.add_argument("--quick", action="store_true", help=f"1/{QUICK_DIVISOR} of the rows, timed once")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    return parser.parse_args()


def describe_machine(rig: Rig) -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or [platform.machine()]
    return (
        f"{rig.version}, on {rig.threads} threads of {names[0]}{', in the quick form' if rig.quick else ''}"
    )


def measure(jobs: list[Job], rig: Rig) -> Iterator[Result]:
    for job in jobs:
        try:
            yield job.measure(rig)
        except Exception as reason:
            traceback.print_exc()
            yield Result(job.name, failure=" ".join(str(reason).split()) or type(reason).__name__)


def merge(path: Path, machine: str, result: Result) -> None:
    """Keeps the other jobs' figures, if they are from the same machine."""
    old_machine, old = load(path) if path.exists() else ("", [])
    by_name = {each.job: each for each in old if old_machine == machine} | {result.job: result}
    save(path, machine, [by_name[job.name] for job in JOBS if job.name in by_name])


def main() -> None:
    args = parse_arguments()
    jobs = [job for found in args.jobs for job in found] or (QUICK_JOBS if args.quick else JOBS)
    build = args.build.resolve()
    data = Path(os.environ.get("LATH_BENCH_DATA") or build / "bench-data").resolve()
    data.mkdir(parents=True, exist_ok=True)
    challenger = os.environ.get("LATH_BENCH_1BRC")
    saved, results = build / ("bench-quick.json" if args.quick else "bench.json"), []
    os.sync()
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        rig = Rig(
            build,
            args.rust.resolve() / "release",
            Path(challenger).resolve() if challenger else None,
            Inputs(data, QUICK_DIVISOR if args.quick else 1),
            Path(scratch),
            args.threads,
            args.quick,
        )
        machine = describe_machine(rig)
        print(f"{machine}\n\n{HEADER}", flush=True)
        for result in measure(list({job.name: job for job in jobs}.values()), rig):
            print(row(result), flush=True)
            merge(saved, machine, result)
            results.append(result)
    print(f"\n{summary(results)} The figures are in {saved}.")
    sys.exit(any(result.failure for result in results))


if __name__ == "__main__":
    main()
