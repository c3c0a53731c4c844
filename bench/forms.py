"""The other forms in which a table is stored. Each is written from its clean CSV file."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet

from peers.pyarrow import read
from tables import WITH_NULLS
from task import ISO_FORMAT, Dialect, Source

SMALL_FILES = 2000
ROWS_PER_SMALL_FILE = 500
DAY_FIRST = "%d/%m/%Y %H:%M:%S"


@dataclass(frozen=True)
class Respelling:
    """The `trips` table as another exporter writes it. `edits` apply to its cells as text."""

    edits: tuple[pl.Expr, ...] = ()
    write_options: dict[str, Any] = field(default_factory=dict)
    dialect: Dialect = WITH_NULLS
    types: dict[str, str] = field(default_factory=dict)

    def write(self, clean: Source, path: Path) -> None:
        pl.scan_csv(clean.path, infer_schema=False).with_columns(self.edits).sink_csv(
            path, **self.write_options
        )


IS_LAST_ROW = pl.int_range(pl.len()) == pl.len() - 1
RESPELLINGS = {
    "crlf": Respelling(write_options={"line_terminator": "\r\n"}),
    "quoted": Respelling(write_options={"quote_style": "always"}),
    "semicolons": Respelling(
        (pl.col("miles", "fare", "tip", "tolls", "total").str.replace(".", ",", literal=True),),
        {"separator": ";"},
        Dialect(separator=";", decimal_mark=",", null=""),
    ),
    # From 12 January on, so that at any size the first rows leave the order open and later ones settle it.
    "day-first": Respelling(
        (
            (pl.col("pickup", "dropoff").str.to_datetime(ISO_FORMAT) + timedelta(days=11)).dt.strftime(
                DAY_FIRST
            ),
        ),
        dialect=Dialect(timestamp_format=DAY_FIRST, null=""),
    ),
    "misfit": Respelling(
        (pl.when(IS_LAST_ROW).then(pl.lit("unknown")).otherwise("to_zone").alias("to_zone"),),
        types={"to_zone": "string"},
    ),
}


def compress(codec: str, clean: Source, path: Path) -> None:
    with clean.path.open("rb") as text, pa.CompressedOutputStream(str(path), codec) as out:
        shutil.copyfileobj(text, out)


def write_with_pyarrow(clean: Source, path: Path, **options: object) -> None:
    pa.parquet.write_table(read(clean), path, **options)


def write_with_polars(clean: Source, path: Path) -> None:
    pl.DataFrame(read(clean)).write_parquet(path)


def write_with_duckdb(clean: Source, path: Path) -> None:
    duckdb.from_arrow(read(clean)).query(
        "rows", f"COPY rows TO '{path}' (format parquet, parquet_version v2)"
    )


def write_small_files(suffix: str, clean: Source, folder: Path) -> None:
    rows = (
        pl.scan_csv(clean.path, infer_schema=False).collect()
        if suffix == "csv"
        else pl.DataFrame(read(clean))
    )
    rows = rows.head(SMALL_FILES * ROWS_PER_SMALL_FILE)
    folder.mkdir()
    for i, part in enumerate(rows.iter_slices(len(rows) // SMALL_FILES)):
        path = folder / f"{i:04}.{suffix}"
        if suffix == "csv":
            part.write_csv(path)
        else:
            pa.parquet.write_table(part.to_arrow(compat_level=pl.CompatLevel.oldest()), path)


# The keys are the ends of the files' names.
WRITERS: dict[str, Callable[[Source, Path], None]] = {
    "csv.gz": partial(compress, "gzip"),
    "csv.zst": partial(compress, "zstd"),
    "pyarrow.parquet": write_with_pyarrow,
    "gzip.parquet": partial(write_with_pyarrow, compression="gzip", compression_level=6),
    "lz4.parquet": partial(
        write_with_pyarrow, compression="lz4", use_dictionary=False, data_page_version="2.0"
    ),
    "polars.parquet": write_with_polars,
    "duckdb.parquet": write_with_duckdb,
    "files-csv": partial(write_small_files, "csv"),
    "files-parquet": partial(write_small_files, "parquet"),
}
