"""Replays each target's findings, fuzzes it, and prints what it reached. Fails if any target does."""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seeds import MAX_BYTES, write_seeds

HERE = Path(__file__).resolve().parent
TARGETS = sorted(source.stem for source in (HERE / "targets").glob("*.c"))
HANG_SECONDS = 60


def fuzz(target: str, folder: Path, seconds: int) -> bool:
    corpus, failures = folder / "corpus" / target, folder / "failures" / target
    corpus.mkdir(parents=True, exist_ok=True)
    failures.mkdir(parents=True, exist_ok=True)
    # libFuzzer runs all that is in these folders before it looks at the time, and adds only to the first.
    inputs = [corpus, folder / "seeds" / target, *HERE.glob(f"findings/{target}")]
    options = [f"-max_total_time={seconds}" if seconds else "-runs=0", f"-max_len={MAX_BYTES}"]
    options += [f"-timeout={HANG_SECONDS}", f"-artifact_prefix={failures}/"]
    options.append("-entropic=0")  # that schedule takes two thirds of the time, with so many edges an input
    done = subprocess.run([folder / f"fuzz_{target}", *options, *inputs], capture_output=True)
    log = done.stderr.decode(errors="replace")
    if done.returncode:
        report = [line for line in log.splitlines() if not re.match(r"#\d+\t|INFO:", line)]
        print(f"{target} failed:", *report, sep="\n", flush=True)
        return False
    runs, reached = re.findall(r"#(\d+)\tDONE +cov: (\d+)", log)[-1]
    print(f"{target:18}{int(runs):>12,} inputs{int(reached):>9,} edges", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="a build with the fuzzers")
    parser.add_argument("--seconds", type=int, required=True, help="for each target; 0 only replays")
    parser.add_argument("targets", nargs="*", default=TARGETS, help=f"of {', '.join(TARGETS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(TARGETS):
        parser.error(f"no target {', '.join(unknown)}; there are {', '.join(TARGETS)}")
    build = arguments.build.resolve()
    write_seeds(arguments.targets, build / "lath", build / "fuzz")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda name: fuzz(name, build / "fuzz", arguments.seconds), arguments.targets))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
