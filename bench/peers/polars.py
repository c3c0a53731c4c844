"""Polars, with each of its engines, and with every hint that suits the table."""

from typing import Any

import polars as pl

from task import ISO_FORMAT, ZSTD_LEVEL, Query, Source, Task

TYPES: dict[str, Any] = {
    "bool": pl.Boolean(),
    "int64": pl.Int64(),
    "float64": pl.Float64(),
    "date": pl.Date(),
    "timestamp": pl.Datetime("us"),
    "string": pl.String(),
}
OPERATORS = {"=": pl.Expr.eq, "<": pl.Expr.lt, "<=": pl.Expr.le, ">": pl.Expr.gt, ">=": pl.Expr.ge}
FORMATS = {"date": "%Y-%m-%d", "timestamp": ISO_FORMAT}


def settings(task: Task) -> list[str]:
    if task.from_memory:
        return ["streaming"]
    hints = []
    if not task.query and FORMATS.keys() & task.source.types.values():
        hints.append("stated formats")
    if task.source.is_csv and not task.source.dialect.quoted_newlines:
        hints.append("no quotes")
    return list(dict.fromkeys(["in-memory", "streaming", ", ".join(["streaming", *hints])]))


def scan(source: Source, setting: str) -> pl.LazyFrame:
    if not source.is_csv:
        return pl.scan_parquet(source.path)
    # Parsing text by a stated format is faster than leaving dates to the CSV reader.
    late = {name: kind for name, kind in source.types.items() if kind in FORMATS and "formats" in setting}
    rows = pl.scan_csv(
        source.path,
        schema={name: TYPES["string" if name in late else kind] for name, kind in source.types.items()},
        has_header=source.dialect.header,
        separator=source.dialect.separator,
        quote_char=None if "no quotes" in setting else '"',
    )
    return rows.with_columns(
        pl.col(name).str.strptime(TYPES[kind], FORMATS[kind], cache=False) for name, kind in late.items()
    )


def group(rows: pl.LazyFrame, query: Query) -> pl.LazyFrame:
    aggregates = [
        getattr(pl.col(column), function)().alias(f"{function}_{column}")
        for function, column in query.aggregates
    ]
    return rows.group_by(query.keys).agg(pl.len(), *aggregates).sort(query.keys)


def run(task: Task, setting: str) -> None:
    rows = scan(task.source, setting)
    if task.where:
        rows = rows.filter(
            OPERATORS[op](pl.col(column), value) for column, op, value in task.where.conditions
        )
    if task.query:
        rows = group(rows, task.query)
    if setting == "in-memory":
        rows = rows.collect(engine="in-memory").lazy()
    write_table(rows, task, setting)


def read_table(task: Task, setting: str) -> pl.DataFrame:
    return scan(task.source, setting).collect(engine="in-memory" if setting == "in-memory" else "streaming")


def load(source: Source) -> pl.LazyFrame:
    return scan(source, "").collect().lazy()


def write_table(rows: pl.LazyFrame, task: Task, setting: str) -> None:
    if task.writes_csv:
        rows.sink_csv(task.output, datetime_format=ISO_FORMAT if "formats" in setting else None)
    else:
        rows.sink_parquet(task.output, compression="zstd", compression_level=ZSTD_LEVEL)
