"""Columns long enough for the kernels, in the spellings that are not plain, with Python as the oracle."""

import datetime as dt
import gzip
import random
from decimal import Decimal

import numpy as np
import pytest
from csv_oracle import read

ROWS = 700


def spread(r, powers):
    return r.gauss(0, 1) * 10.0 ** r.randint(-powers, powers)


def ungrouped(parse):
    return lambda text: parse(text.replace(",", ""))


def moment(r):
    return dt.datetime(1700, 1, 1) + dt.timedelta(microseconds=r.randrange(17 * 10**15))


def by_format(layout):
    return (
        lambda r: moment(r).strftime(layout),
        lambda text: dt.datetime.strptime(text, layout.replace("%-", "%")),
    )


def with_offset(r):
    zone = dt.timezone(dt.timedelta(minutes=15 * r.randint(-50, 50)))
    return (
        moment(r)
        .replace(tzinfo=zone)
        .isoformat(timespec=r.choice(["seconds", "milliseconds", "microseconds"]))
    )


# How to write a cell, and how to read it.
SPELLINGS = {
    "shortest": (lambda r: repr(spread(r, 300)), float),
    "numpy": (lambda r: f"{spread(r, 30):.18e}", float),
    "long mantissa": (lambda r: f"{spread(r, 30):.{r.randint(19, 26)}E}", float),
    "ties": (lambda r: f"{r.randrange(2**52, 2**53)}.5{'0' * r.randint(0, 18)}{r.randint(0, 1)}e0", float),
    "signed": (lambda r: f"{spread(r, 3):+.2f}", float),
    "no whole part": (lambda r: f"{r.random():.4f}"[1:], float),
    "grouped": (lambda r: f"{spread(r, 11):,.2f}", ungrouped(float)),
    "grouped integers": (lambda r: f"{round(spread(r, 17)):,}", ungrouped(int)),
    "padded": (lambda r: f"{round(spread(r, 9)):{r.choice('<^>')}23}", int),
    "ids": (lambda r: str(r.randrange(2**64)), Decimal),
    "decimals": (lambda r: f"{spread(r, 9):.{r.randint(1, 25)}f}", Decimal),
    "infinite": (lambda r: r.choice(["inf", "-inf", "Infinity", "2.5"]), float),
    "american": by_format("%-m/%-d/%Y %-I:%M %p"),
    "mail": by_format("%a, %-d %b %Y %H:%M:%S"),
    "long names": by_format("%A %B %-d, %Y %-H:%M"),
    "offsets": (with_offset, dt.datetime.fromisoformat),
}


@pytest.fixture
def read_back(lath, tmp_path):
    def run(cells, *args, env=None):
        text = "n,value\n" + "".join(f'1,"{cell}"\n' for cell in cells)
        return read(lath, tmp_path, text, *args, env=env)[0]["value"].to_pylist()

    return run


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelling_reads_as_python_reads_it(read_back, isa, name):
    write, parse = SPELLINGS[name]
    r = random.Random(name)
    cells = [write(r) if r.random() < 0.9 else r.choice(["NA", "null", ""]) for _ in range(ROWS)]
    want = [None if cell in ("NA", "null", "") else parse(cell) for cell in cells]
    assert read_back(cells, env={"LATH_ISA": isa}) == want


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        ("1.5e-07", "9007199254740993"),
        ("1.5e-07", "1e999"),
        ("+12", "+1234567"),
        ("1,250,000", "0,250"),
        ("1,250", "7"),
    ],
)
def test_a_late_cell_is_evidence_among_unusual_numbers(read_back, usual, odd):
    cells = [usual] * ROWS + [odd] + [usual] * 9
    assert read_back(cells) == cells


def test_a_late_second_group_settles_thousands(read_back):
    assert read_back(["1,250"] * ROWS + ["1,250,000"] * 9) == [1250] * ROWS + [1250000] * 9


def test_single_floats_are_rounded_once(read_back):
    above_one = float(np.nextafter(np.float32(1), np.float32(2)))
    cells = ["1.00000005960464477539062", "1.00000005960464477539063", "0.1"]
    assert read_back(cells, "--type", "value=float32") == [1, above_one, float(np.float32(0.1))]


def test_doubled_quotes_at_any_distance(read_back):
    r = random.Random(1)
    texts = ['"'.join("ab\n"[i % 3] * r.randrange(gap) for i in range(200)) for gap in (2, 20, 34, 100)]
    assert read_back([text.replace('"', '""') for text in texts]) == texts


def test_short_pieces_and_streams_give_the_same_rows(lath, tmp_path):
    """A survey cuts a file or a stream more finely than the writing of Parquet that follows it."""
    text = "id,note\n" + "".join(f'{i},"line\n{i % 13}"\n' for i in range(600_000))
    (tmp_path / "in.csv").write_text(text)
    (tmp_path / "in.csv.gz").write_bytes(gzip.compress(text.encode(), 1))
    lath("convert", "in.csv", "-o", "out.parquet", cwd=tmp_path)
    for source in ("in.csv", "in.csv.gz", "-"):
        assert (
            lath("convert", source, "--format", "parquet", stdin=text, cwd=tmp_path).stdout
            == (tmp_path / "out.parquet").read_bytes()
        )
        assert lath("cat", source, stdin=text, cwd=tmp_path).out == text
