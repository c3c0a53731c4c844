"""Inputs for jobs on many machines, and the comparison of their results with those of one."""

import random
import warnings

import pyarrow as pa
import pyarrow.parquet as pq

import lath

EVERY_STATISTIC = {
    "count": True,
    **dict.fromkeys(("sum", "mean", "std", "median"), ("units", "price", "noise", "long")),
    **dict.fromkeys(("min", "max", "distinct"), ("units", "price", "noise", "long", "remark", "day")),
}


def sales(rows, seed=0):
    """Lines of CSV, with nulls, integers that overflow a sum, and floats of all sizes."""
    r = random.Random(seed)
    lines = ["shop,till,day,units,price,noise,long,remark"]
    for _ in range(rows):
        cells = [
            r.choice(["north", "south", "east", f"kiosk {r.randrange(40)}"]),
            r.randrange(4),
            f"2024-{r.randrange(1, 13):02}-{r.randrange(1, 29):02}",
            r.choice([r.randrange(100), 2**62 + r.randrange(9)]),
            f"{r.randrange(10**5) / 100:.2f}",
            repr(r.gauss(0, 1) * 10.0 ** r.randrange(-30, 30)),
            r.randrange(-(10**30), 10**30),
            r.choice(['"a, b"', '"two\nlines"', "x" * r.randrange(1, 30), f"r{r.randrange(500)}"]),
        ]
        lines.append(",".join("" if i and r.random() < 0.1 else str(c) for i, c in enumerate(cells)))
    return lines


def misleading_cuts(rows):
    """Each quoted cell holds lines that look like rows, so that a cut inside one is guessed wrongly."""
    return ["id,body"] + [f'{i},"' + f"{i},inner\n" * (40 + i % 7) + '0,end"' for i in range(rows)]


def write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")
    return path


def read_parts(folder):
    parts = [pq.ParquetFile(path).read() for path in sorted(folder.iterdir())]
    return pa.concat_tables(parts)  # refuses differing schemas


def outcome(call):
    """A call's table or error, and its notes."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = pa.table(call())
        except lath.Error as error:
            result = (type(error), str(error), error.line, error.column)
    return result, [str(note.message) for note in caught if note.category is lath.Note]


def check_convert(convert, source, folder, **options):
    """Returns the outcome, which must be that of one machine."""

    def spread():
        convert(source, folder, **options)
        return read_parts(folder)

    def alone():
        lath.convert(source, folder.with_suffix(".parquet"), **options)
        return pq.read_table(folder.with_suffix(".parquet"))

    found = outcome(spread)
    assert found == outcome(alone)
    assert not list(folder.parent.glob(".*"))
    assert folder.exists() == isinstance(found[0], pa.Table)
    return found


def check_aggregate(aggregate, source, **options):
    found = outcome(lambda: aggregate(source, **options))
    assert found == outcome(lambda: lath.aggregate(source, **options))
    return found
