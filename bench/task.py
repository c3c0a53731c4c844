"""One piece of work, described so that lath and every peer can do it."""

from dataclasses import dataclass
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
    quotes: bool = False
    quoted_newlines: bool = False
    null: str | None = None  # how a null is spelled, if the table has any


@dataclass(frozen=True)
class Source:
    """A CSV or Parquet file, or a glob of them. Peers are told its types and dialect; lath finds them."""

    path: Path
    types: dict[str, str]  # bool, int64, float64, date, timestamp, instant (in UTC) or string
    dialect: Dialect

    @property
    def is_csv(self) -> bool:
        return ".csv" in self.path.suffixes

    @property
    def is_compressed(self) -> bool:
        return self.path.suffix in (".gz", ".zst")

    @property
    def is_glob(self) -> bool:
        return "*" in self.path.name

    @property
    def file_or_folder(self) -> Path:
        return self.path.parent if self.is_glob else self.path

    @property
    def size(self) -> int:
        return sum(file.stat().st_size for file in self.path.parent.glob(self.path.name))


@dataclass(frozen=True)
class Query:
    """Groups sorted by key, with a column for each (function, column) pair after the count."""

    keys: tuple[str, ...]
    aggregates: tuple[tuple[str, str], ...]
    few_groups: bool = True

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys([*self.keys, *(column for _, column in self.aggregates)]))

    def sql(self, rows: str) -> str:
        keys = ", ".join(self.keys)
        names = {"mean": "avg"}
        aggregates = ", ".join(f"{names.get(name, name)}({column})" for name, column in self.aggregates)
        return f"SELECT {keys}, count(*), {aggregates} FROM {rows} GROUP BY {keys} ORDER BY {keys}"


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
class Work:
    """What to make of a table. The suffix .parquet means zstd, and .arrow means memory."""

    suffix: str = ".parquet"
    query: Query | None = None
    where: Filter | None = None
    partition_by: str | None = None
    profiles: bool = False
    from_memory: bool = False  # the source is read before the clock starts

    @property
    def to_memory(self) -> bool:
        return self.suffix == ".arrow"

    @property
    def writes_csv(self) -> bool:
        return self.suffix == ".csv"

    @property
    def writes_parquet(self) -> bool:
        return self.suffix == ".parquet"

    @property
    def in_memory(self) -> bool:
        return self.to_memory or self.from_memory

    @property
    def keeps_every_row(self) -> bool:
        return not (self.query or self.where or self.profiles)


@dataclass(frozen=True)
class Task:
    source: Source
    work: Work
    output: Path
    threads: int
    compat: bool = False  # lath writes Parquet for old readers

    def sql(self, rows: str) -> str:
        if self.work.where:
            rows += f" WHERE {self.work.where.sql}"
        return self.work.query.sql(rows) if self.work.query else f"SELECT * FROM {rows}"

    @property
    def lath_command(self) -> str:
        return "agg" if self.work.query else "stats" if self.work.profiles else "convert"

    @property
    def lath_options(self) -> dict[str, object]:
        """All but the output. True stands for a flag."""
        work, source = self.work, self.source
        options = {
            "threads": self.threads,
            "quiet": True,
            "compat": self.compat,
            "where": work.where and work.where.sql,
            "partition_by": work.partition_by,
            "null": source.is_csv and source.dialect.null,  # lath takes NA among words for a word
        }
        if work.query:
            options |= {"by": ",".join(work.query.keys), "count": True, **dict(work.query.aggregates)}
        return {name: value for name, value in options.items() if value}
