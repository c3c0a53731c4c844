"""Puts the saved figures of `make bench` into a page of the docs, and draws its chart."""

import argparse
from pathlib import Path

import chart
from catalog import WHOLE
from report import HEADER, row, summary
from result import load

START, END = "<!-- figures: written by bench/publish.py -->", "<!-- end of figures -->"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", nargs="?", type=Path, default="build/bench.json")
    parser.add_argument("--page", type=Path, default=Path(__file__).parents[1] / "docs" / "performance.md")
    args = parser.parse_args()
    machine, results = load(args.figures)

    page = args.page
    before, rest = page.read_text().split(START)
    _, after = rest.split(END)
    table = "\n".join([HEADER, *map(row, results)])
    page.write_text(f"{before}{START}\n\n{machine}. {summary(results)}\n\n{table}\n\n{END}{after}")

    names = {job.name for job in WHOLE}
    drawn = [result for result in results if result.job in names and not result.failure]
    page.with_suffix(".svg").write_text(chart.draw(drawn))


if __name__ == "__main__":
    main()
