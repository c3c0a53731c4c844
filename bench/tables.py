"""Every table that has a CSV form: its usual size, how it is written, and how it is spelled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

import datasets
import unseen
from task import Dialect, Source
from unseen import Variant

KINDS = {
    pl.Boolean(): "bool",
    pl.Int64(): "int64",
    pl.Float64(): "float64",
    pl.Date(): "date",
    pl.Datetime("us"): "timestamp",
    pl.Datetime("us", "UTC"): "instant",
    pl.String(): "string",
}
PLAIN = Dialect()
WITH_NULLS = Dialect(null="")
CHALLENGE = Dialect(";", header=False)
PROSE = Dialect(quotes=True, quoted_newlines=True)
ALL_QUOTED = {"quote_style": "always", "line_terminator": "\r\n"}


@dataclass(frozen=True)
class Table:
    rows: int
    write: Callable[[int, Path], None]
    dialect: Dialect = PLAIN

    def describe(self, path: Path) -> Source:
        if self.dialect == CHALLENGE:
            return Source(path, {"column1": "string", "column2": "float64"}, self.dialect)
        schema = pl.scan_csv(path, try_parse_dates=True, null_values=self.dialect.null).collect_schema()
        return Source(path, {name: KINDS[dtype] for name, dtype in schema.items()}, self.dialect)


TABLES = {
    "weather": Table(100_000_000, partial(datasets.write, "weather"), CHALLENGE),
    "weather10k": Table(50_000_000, partial(datasets.write, "weather10k"), CHALLENGE),
    "trips": Table(5_000_000, partial(datasets.write, "trips"), WITH_NULLS),
    "reviews": Table(3_000_000, partial(datasets.write, "reviews"), PROSE),
    "signals": Table(2_500_000, partial(datasets.write, "signals")),
    "wide": Table(80_000, partial(datasets.write, "wide")),
    "lineitem": Table(unseen.LINEITEM_ROWS, unseen.write_lineitem, Dialect(quotes=True)),
    "flights": Table(336_776, unseen.write_flights, Dialect(null="NA")),
    "rides": Table(1_000_000, Variant(datasets.trips, seed=2), WITH_NULLS),
    "sparse-trips": Table(1_000_000, Variant(datasets.trips, seed=3, null_share=0.4), WITH_NULLS),
    "quoted-reviews": Table(500_000, Variant(datasets.reviews, seed=4, write_options=ALL_QUOTED), PROSE),
    "sparse-signals": Table(500_000, Variant(datasets.signals, seed=5, null_share=0.15), WITH_NULLS),
    "features": Table(100_000, Variant(partial(datasets.wide, width=150), seed=6)),
    "long-keys": Table(3_000_000, Variant(unseen.long_keys, seed=7)),
    "short-keys": Table(10_000_000, Variant(unseen.short_keys, seed=8, null_share=0.02), WITH_NULLS),
}
