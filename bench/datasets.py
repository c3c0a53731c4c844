"""Writes the synthetic benchmark tables as CSV.

usage: datasets.py NAME ROWS OUT [SEED]
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.random import Generator
from numpy.typing import NDArray

Columns = dict[str, pl.Series | NDArray[Any]]

CHUNK_ROWS = 2_000_000
SYLLABLES = "ba ce di fo gu ha ki lo mu na pe ri sa to vu wen xi yar zo ber lin port ão é ü".split()


def words(count: int, low: int, high: int, seed: int) -> pl.Series:
    """Distinct names of low to high syllables; a few hold a space or non-ASCII letters."""
    rng = np.random.default_rng(seed)
    found: dict[str, None] = {}
    while len(found) < count:
        parts = list(rng.choice(SYLLABLES, rng.integers(low, high + 1)))
        if len(parts) > 4 and rng.random() < 0.5:
            parts.insert(len(parts) // 2, " ")
        found["".join(parts).capitalize()] = None
    return pl.Series(list(found))


def pick(rng: Generator, values: Sequence[str] | pl.Series, n: int) -> pl.Series:
    return pl.Series(values).gather(rng.integers(0, len(values), n))


def with_nulls(rng: Generator, values: pl.Series | NDArray[Any], share: float) -> pl.Series:
    return pl.Series(values).scatter(np.flatnonzero(rng.random(len(values)) < share), None)


def fixed(values: NDArray[Any], places: int) -> pl.Series:
    """Text with exactly `places` decimals, as an exporter prints money."""
    return pl.Series(np.round(values, places)).cast(pl.Decimal(18, places))


def instants(seconds: NDArray[Any]) -> pl.Series:
    return pl.Series(seconds * 1000).cast(pl.Datetime("ms")).dt.strftime("%Y-%m-%d %H:%M:%S")


def readings(rng: Generator, n: int, names: pl.Series, seed: int) -> Columns:
    means = np.random.default_rng(seed).uniform(-10, 30, len(names))
    station = rng.integers(0, len(names), n)
    degrees = np.clip(rng.normal(means[station], 10), -99.9, 99.9)
    return {"station": names.gather(station), "temperature": fixed(degrees, 1)}


def weather(rng: Generator, n: int, first: int, seed: int) -> Columns:
    """The One Billion Row Challenge's shape: 413 short names, no header, `name;-12.3`."""
    return readings(rng, n, pl.concat([words(403, 2, 4, seed), words(10, 7, 10, seed)]), seed)


def weather10k(rng: Generator, n: int, first: int, seed: int) -> Columns:
    """Its hard case: 10,000 names of up to 100 bytes."""
    return readings(rng, n, pl.concat([words(8500, 1, 6, seed), words(1500, 7, 24, seed)]), seed)


def trips(rng: Generator, n: int, first: int, seed: int) -> Columns:
    """Taxi rides: timestamps, small integers, money, flags and empty cells."""
    start = 1_704_067_200 + (first + np.arange(n)) // 2 + rng.integers(0, 600, n)
    miles = rng.gamma(1.5, 2.2, n)
    fare = 3 + np.round(miles * 4) * 0.7
    tip = np.where(rng.random(n) < 0.3, 0, fare * rng.uniform(0.1, 0.3, n))
    tolls = np.where(rng.random(n) < 0.92, 0, 6.94)
    return {
        "trip_id": first + np.arange(n) + 1,
        "vendor": rng.integers(1, 3, n),
        "pickup": instants(start),
        "dropoff": instants(start + (miles * 240).astype(np.int64) + 60),
        "passengers": with_nulls(rng, rng.integers(1, 7, n), 0.04),
        "miles": np.round(miles, 2),
        "from_zone": rng.integers(1, 266, n),
        "to_zone": rng.integers(1, 266, n),
        "payment": pick(rng, ["card", "card", "card", "cash", "voucher", "no charge"], n),
        "shared": with_nulls(rng, rng.random(n) < 0.2, 0.04),
        "fare": fixed(fare, 2),
        "tip": fixed(tip, 2),
        "tolls": fixed(tolls, 2),
        "total": fixed(fare + tip + tolls, 2),
    }


def reviews(rng: Generator, n: int, first: int, seed: int) -> Columns:
    """Text: unique ids, quoted sentences with commas, quotes, line breaks and non-ASCII."""
    vocabulary = words(5000, 1, 4, seed).str.to_lowercase()
    glue = [" "] * 40 + [", ", ", ", ". ", ' "so" ', "\n"]
    body = pick(rng, vocabulary, n)
    for _ in range(17):
        more = pick(rng, glue, n) + pick(rng, vocabulary, n)
        body = body + with_nulls(rng, more, 0.3).fill_null("")
    return {
        "review_id": "R" + pl.Series(rng.integers(10**17, 10**18, n)).cast(pl.String),
        "day": pl.Series(rng.integers(16000, 20000, n).astype(np.int32)).cast(pl.Date),
        "product": pick(rng, words(50_000, 3, 7, seed), n),
        "country": pick(rng, ["US", "DE", "JP", "BR", "IN", "FR", "NA", "GB"], n),
        "stars": rng.integers(1, 6, n),
        "verified": rng.random(n) < 0.7,
        "body": body,
    }


def signals(rng: Generator, n: int, first: int, seed: int) -> Columns:
    """Instrument output: a microsecond clock and eight full-precision doubles."""
    clock = 1_700_000_000_000_000 + (first + np.arange(n)) * 1000 + rng.integers(0, 40, n)
    return {"clock": clock, **{f"ch{i}": rng.normal(0, 10.0 ** (i - 3), n) for i in range(8)}}


def wide(rng: Generator, n: int, first: int, seed: int, width: int = 1000) -> Columns:
    """A feature matrix: columns of counts and rates."""
    return {
        f"f{i}": rng.poisson(1 + i % 50, n) if i % 2 else np.round(rng.random(n), 4) for i in range(width)
    }


Maker = Callable[[Generator, int, int, int], Columns]
TABLES: dict[str, Maker] = {f.__name__: f for f in (weather, weather10k, trips, reviews, signals, wide)}


def write(name: str, rows: int, path: Path, seed: int = 1) -> None:
    table = TABLES[name]
    rng = np.random.default_rng(seed)
    challenge = name.startswith("weather")
    step = 20_000 if table is wide else CHUNK_ROWS
    with open(path, "wb") as out:
        for first in range(0, rows, step):
            pl.DataFrame(table(rng, min(step, rows - first), first, seed)).write_csv(
                out, include_header=first == 0 and not challenge, separator=";" if challenge else ","
            )


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5) or sys.argv[1] not in TABLES:
        sys.exit(f"{__doc__}\nNAME is one of: {', '.join(TABLES)}")
    write(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]), *map(int, sys.argv[4:]))
