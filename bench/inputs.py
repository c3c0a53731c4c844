"""The benchmarks' input files, made on first use and kept."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

import polars as pl
import pyarrow.parquet

import datasets
import shapes
from peers.pyarrow import read
from task import ISO_FORMAT, Dialect, Source

FULL_ROWS = {
    "weather": 100_000_000,
    "weather10k": 50_000_000,
    "trips": 5_000_000,
    "reviews": 3_000_000,
    "signals": 2_500_000,
    "wide": 80_000,
    "nested": 4_000_000,
    "nullable": 10_000_000,
    "delta-strings": 6_000_000,
}
QUICK_DIVISOR = 20
KINDS = {
    pl.Boolean: "bool",
    pl.Int64: "int64",
    pl.Float64: "float64",
    pl.Date: "date",
    pl.Datetime: "timestamp",
}
DAY_FIRST = "%d/%m/%Y %H:%M:%S"


@dataclass(frozen=True)
class Respelling:
    """The `trips` table as another exporter writes it. `edits` apply to its cells as text."""

    edits: tuple[pl.Expr, ...] = ()
    write_options: dict[str, Any] = field(default_factory=dict)
    dialect: Dialect = field(default_factory=Dialect)
    types: dict[str, str] = field(default_factory=dict)


IS_LAST_ROW = pl.int_range(pl.len()) == pl.len() - 1
RESPELLINGS = {
    "crlf": Respelling(write_options={"line_terminator": "\r\n"}),
    "quoted": Respelling(write_options={"quote_style": "always"}),
    "semicolons": Respelling(
        (pl.col("miles", "fare", "tip", "tolls", "total").str.replace(".", ",", literal=True),),
        {"separator": ";"},
        Dialect(separator=";", decimal_mark=","),
    ),
    # From 12 January on, so that at any size the first rows leave the order open and later ones settle it.
    "day-first": Respelling(
        (
            (pl.col("pickup", "dropoff").str.to_datetime(ISO_FORMAT) + timedelta(days=11)).dt.strftime(
                DAY_FIRST
            ),
        ),
        dialect=Dialect(timestamp_format=DAY_FIRST),
    ),
    "misfit": Respelling(
        (pl.when(IS_LAST_ROW).then(pl.lit("unknown")).otherwise("to_zone").alias("to_zone"),),
        types={"to_zone": "string"},
    ),
}


def describe(table: str, path: Path) -> Source:
    """The dialect and types of a CSV file that `datasets` wrote."""
    if table.startswith("weather"):
        return Source(path, {"column1": "string", "column2": "float64"}, Dialect(";", header=False))
    schema = pl.scan_csv(path, try_parse_dates=True).collect_schema()
    types = {
        name: next((k for t, k in KINDS.items() if dtype == t), "string") for name, dtype in schema.items()
    }
    return Source(path, types, Dialect(quoted_newlines=table == "reviews"))


@dataclass(frozen=True)
class Inputs:
    folder: Path
    quick: bool

    def get(self, table: str, form: str) -> Source:
        """`form` is csv, parquet (as pyarrow writes it by default) or a key of RESPELLINGS."""
        rows = FULL_ROWS[table] // (QUICK_DIVISOR if self.quick else 1)
        if table in shapes.SHAPES:
            return Source(self.cached(f"{table}.parquet", lambda path: shapes.write(table, rows, path)), {})
        if form == "csv":
            return describe(
                table, self.cached(f"{table}.csv", lambda path: datasets.write(table, rows, path))
            )
        clean = self.get(table, "csv")
        if form == "parquet":
            name = f"{table}.pyarrow.parquet"
            return replace(
                clean, path=self.cached(name, lambda p: pyarrow.parquet.write_table(read(clean), p))
            )
        spelling = RESPELLINGS[form]
        cells = pl.scan_csv(clean.path, infer_schema=False).with_columns(spelling.edits)
        path = self.cached(f"{table}.{form}.csv", lambda p: cells.sink_csv(p, **spelling.write_options))
        return Source(path, clean.types | spelling.types, spelling.dialect)

    def cached(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.folder / (f"quick-{name}" if self.quick else name)
        if not path.exists():
            print(f"Writing {path}", file=sys.stderr)
            unfinished = path.with_name(f"{path.name}.unfinished")
            write(unfinished)
            unfinished.rename(path)
        return path
