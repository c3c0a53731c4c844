"""Moves tables between CSV, Parquet and Arrow, and summarises them.

A source is a path to a file or a folder, a file's bytes, a binary file object, or a list of those; or else
anything with `__arrow_c_stream__`, or a dict of NumPy arrays or lists.

Options are those of the `lath` command, with underscores: `--row-group-rows 1000` is `row_group_rows=1000`.
A flag takes True, columns take a list, `COL=VALUE` takes a dict, and None leaves an option out.
Failures are subclasses of `lath.Error`, and notes are warnings of the category `lath.Note`.
"""

from __future__ import annotations

from . import _lath
from ._errors import (
    DataError,
    Error,
    FileError,
    MissingFileError,
    Note,
    OutOfMemoryError,
    UnsupportedError,
    UsageError,
)
from ._job import make_job, run_into
from ._scan import Scan
from ._table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from ._types import Data, Option, Output, Source

__all__ = [
    "DataError",
    "Error",
    "FileError",
    "MissingFileError",
    "Note",
    "OutOfMemoryError",
    "Scan",
    "Table",
    "UnsupportedError",
    "UsageError",
    "aggregate",
    "convert",
    "instruction_set",
    "read",
    "scan",
    "stats",
    "write",
]
__version__ = _lath.version
instruction_set = _lath.instruction_set


def read(source: Source, **options: Option) -> Table:
    """Reads CSV or Parquet into memory.

        lath.read("trips.csv", columns=["pickup", "total"], where="total > 0")

    Other options are `limit`, `threads`, and for CSV `delimiter`, `header`, `null`, `type` and more.
    """
    return Table(make_job("convert", source, options).read())


def scan(source: Source, **options: Option) -> Scan:
    """Reads in batches, in bounded memory, with the options of `read`.

        for batch in lath.scan("big.parquet"): ...

    Each batch is a `Table`. The scan is also an Arrow stream, which DuckDB or pyarrow can draw on.
    """
    return Scan(source, options)


def write(data: Data, output: Output, **options: Option) -> None:
    """Writes anything with `__arrow_c_stream__`, or a dict of NumPy arrays or lists.

        lath.write(frame, "out.parquet", compression="zstd:3")

    The format comes from the extension or from `format`. The output appears whole or not at all.
    """
    if not hasattr(data, "__arrow_c_stream__") and not hasattr(data, "items"):
        raise TypeError(
            f"write takes a table first and the output second, but got {type(data).__name__} first"
        )
    run_into(output, "convert", data, options)


def convert(source: Source, output: Output, **options: Option) -> None:
    """Writes the source as one table, in bounded memory, with the options of `read` and `write`.

    lath.convert("trips.csv.gz", "trips.parquet")
    """
    run_into(output, "convert", source, options)


def aggregate(source: Source, **options: Option) -> Table:
    """Summarises the rows, in a group for each value of the columns `by`.

        lath.aggregate("trips.parquet", by="payment", count=True, mean=["tip"])

    `sum`, `min`, `max`, `mean`, `std`, `distinct` and `median` each take columns. The result has the keys,
    then the aggregates in the order asked. It is sorted by key, or by `sort="count:desc"`.
    """
    return Table(make_job("agg", source, options).read())


def stats(source: Source, **options: Option) -> Table:
    """A row for each column, with its nulls, distinct values, range, mean and quartiles."""
    return Table(make_job("stats", source, options).read())


def __getattr__(name: str) -> ModuleType:
    if name != "dask":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import importlib

    return importlib.import_module(f"{__name__}.dask")
