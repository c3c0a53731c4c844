"""One piece of work, described so that lath and every peer can do it."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

ZSTD_LEVEL = 1
ISO_FORMAT = "%Y-%m-%d %H:%M:%S"


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    header: bool = True
    decimal_mark: str = "."
    timestamp_format: str | None = None
    quoted_newlines: bool = False


@dataclass(frozen=True)
class Source:
    """A CSV or Parquet file. Peers are told its types and dialect; lath has to find them."""

    path: Path
    types: dict[str, str]  # bool, int64, float64, date, timestamp or string
    dialect: Dialect = field(default_factory=Dialect)

    @property
    def is_csv(self) -> bool:
        return self.path.suffix == ".csv"


@dataclass(frozen=True)
class Query:
    """Groups sorted by key, with a column for each (function, column) pair after the count."""

    keys: tuple[str, ...]
    aggregates: tuple[tuple[str, str], ...]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.keys, *(column for _, column in self.aggregates)]))


@dataclass(frozen=True)
class Filter:
    """Rows for which every (column, operator, value) holds."""

    conditions: tuple[tuple[str, str, float | str | datetime], ...]

    @property
    def sql(self) -> str:
        return " and ".join(
            f"{column} {operator} {value if isinstance(value, int | float) else repr(str(value))}"
            for column, operator, value in self.conditions
        )


@dataclass(frozen=True)
class Task:
    """Writes the source, or its groups, as CSV or as Parquet with zstd; or reads it into memory."""

    source: Source
    query: Query | None
    output: Path
    threads: int
    where: Filter | None = None
    from_memory: bool = False  # the source is read before the clock starts

    @property
    def to_memory(self) -> bool:
        return self.output.suffix == ".arrow"

    @property
    def writes_csv(self) -> bool:
        return self.output.suffix == ".csv"
