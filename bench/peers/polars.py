"""Polars, with each of its engines, and with timestamps parsed by its CSV reader or afterwards."""

import polars as pl

from task import ISO_FORMAT, ZSTD_LEVEL, Query, Source, Task

TYPES: dict[str, pl.DataType] = {
    "bool": pl.Boolean(),
    "int64": pl.Int64(),
    "float64": pl.Float64(),
    "date": pl.Date(),
    "timestamp": pl.Datetime("us"),
    "string": pl.String(),
}


def settings(task: Task) -> list[str]:
    parses_timestamps = task.source.is_csv and not task.query and "timestamp" in task.source.types.values()
    return ["streaming", "in-memory"] + (["streaming, strptime"] if parses_timestamps else [])


def scan(source: Source, use_strptime: bool) -> pl.LazyFrame:
    if not source.is_csv:
        return pl.scan_parquet(source.path)
    late = [name for name, kind in source.types.items() if use_strptime and kind == "timestamp"]
    rows = pl.scan_csv(
        source.path,
        schema={name: TYPES["string" if name in late else kind] for name, kind in source.types.items()},
        has_header=source.dialect.header,
        separator=source.dialect.separator,
    )
    return rows.with_columns(pl.col(name).str.to_datetime(ISO_FORMAT, cache=False) for name in late)


def group(rows: pl.LazyFrame, query: Query) -> pl.LazyFrame:
    aggregates = [
        getattr(pl.col(column), function)().alias(f"{function}_{column}")
        for function, column in query.aggregates
    ]
    return rows.group_by(query.keys).agg(pl.len(), *aggregates).sort(query.keys)


def run(task: Task, setting: str) -> None:
    rows = scan(task.source, "strptime" in setting)
    if task.query:
        rows = group(rows, task.query)
    if setting == "in-memory":
        rows = rows.collect(engine="in-memory").lazy()
    if task.writes_csv:
        rows.sink_csv(task.output)
    else:
        rows.sink_parquet(task.output, compression="zstd", compression_level=ZSTD_LEVEL)
