"""Prints the share of the library's lines that the tests ran, by layer, and fails if it is too small."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LEAST_SHARE = 0.9


def count_lines(build: Path) -> tuple[Counter[str], Counter[str]]:
    """For each layer, the lines that ran and all lines. Also writes the source with its counts, as HTML."""
    counts = build / "counts.profdata"
    subprocess.run(["llvm-profdata", "merge", "-o", counts, *build.glob("counts/*.profraw")], check=True)
    subject = [f"--instr-profile={counts}", str(build / "liblath.so")]
    subprocess.run(["llvm-cov", "show", "--format=html", f"--output-dir={build}/html", *subject], check=True)
    report = json.loads(subprocess.check_output(["llvm-cov", "export", "--summary-only", *subject]))
    run: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for file in report["data"][0]["files"]:
        path = Path(file["filename"]).resolve().relative_to(ROOT)
        if path.is_relative_to("src") and (lines := file["summary"]["lines"])["count"]:
            run[path.parts[1]] += lines["covered"]
            total[path.parts[1]] += lines["count"]
    return run, total


def main() -> None:
    build = Path(sys.argv[1])
    run, total = count_lines(build)
    run["all"], total["all"] = run.total(), total.total()
    for layer, lines in total.items():
        print(f"{layer:10}{run[layer] / lines:7.1%} of {lines:6,} lines")
    print(f"{build}/html/index.html shows each line.")
    if run["all"] < LEAST_SHARE * total["all"]:
        sys.exit(f"The tests must run at least {LEAST_SHARE:.0%} of the library's lines.")


if __name__ == "__main__":
    main()
