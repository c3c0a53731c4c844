"""Times lath beside its peers and prints a Markdown table. docs/benchmarks.md gives the method."""

import argparse
import os
import subprocess
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from inputs import QUICK_DIVISOR, Inputs
from jobs import JOBS, Job
from measure import Bench
from report import HEADER

ROUNDS = 5


def matching_jobs(pattern: str) -> list[Job]:
    """A pattern is a job's name, its part before or after the slash, or a glob."""
    found = [job for job in JOBS if any(fnmatch(text, pattern) for text in (job.name, *job.name.split("/")))]
    if not found:
        raise argparse.ArgumentTypeError(f"{pattern} matches none of: {' '.join(job.name for job in JOBS)}")
    return found


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", type=matching_jobs, default=[JOBS], help=matching_jobs.__doc__)
    parser.add_argument("--build", type=Path, default="build", help="the build folder")
    parser.add_argument("--quick", action="store_true", help=f"1/{QUICK_DIVISOR} of the rows, timed once")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    build = args.build.resolve()
    data = Path(os.environ.get("LATH_BENCH_DATA") or build / "bench-data").resolve()
    data.mkdir(parents=True, exist_ok=True)
    version = " ".join(subprocess.check_output([build / "lath", "--version"], text=True).split())
    print(f"{version}, {args.threads} threads{', quick form' if args.quick else ''}\n\n{HEADER}")
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        bench = Bench(
            build, Inputs(data, args.quick), Path(scratch), args.threads, 1 if args.quick else ROUNDS
        )
        for job in dict.fromkeys(job for found in args.jobs for job in found):
            print(bench.measure(job), flush=True)


if __name__ == "__main__":
    main()
