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
    "instant": pl.Datetime("us", "UTC"),
    "string": pl.String(),
}
OPERATORS = {"=": pl.Expr.eq, "<": pl.Expr.lt, "<=": pl.Expr.le, ">": pl.Expr.gt, ">=": pl.Expr.ge}
FORMATS = {"date": "%Y-%m-%d", "timestamp": ISO_FORMAT, "instant": "%Y-%m-%dT%H:%M:%SZ"}


def settings(task: Task) -> list[str]:
    source, work = task.source, task.work
    if work.from_memory:
        return ["streaming"]
    hints = []
    if not work.query and (source.is_csv or work.writes_csv) and FORMATS.keys() & source.types.values():
        hints.append("stated formats")
    if source.is_csv and not source.dialect.quotes:
        hints.append("no quotes")
    hinted = [", ".join([engine, *hints]) for engine in ("streaming", "in-memory")]
    return list(dict.fromkeys([*hinted, "streaming"]))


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
        null_values=source.dialect.null or None,
    )
    return rows.with_columns(
        pl.col(name).str.strptime(TYPES[kind], FORMATS[kind], cache=False) for name, kind in late.items()
    )


def group(rows: pl.LazyFrame, query: Query) -> pl.LazyFrame:
    aggregates = [
        getattr(pl.col(column), function)().alias(f"{function}_{column}")
        for function, column in query.aggregates
    ]
    return rows.group_by(query.keys).agg(pl.len(), *aggregates).sort(query.keys, nulls_last=True)


def profile(rows: pl.LazyFrame, types: dict[str, str], exactly: bool = False) -> pl.LazyFrame:
    """What describe() computes, and distinct counts. It leaves out top values and histograms."""
    figures = []
    for name, kind in types.items():
        column = pl.col(name)
        distinct = column.drop_nulls().n_unique() if exactly else column.to_physical().approx_n_unique()
        own = {"nulls": column.null_count(), "distinct": distinct, "min": column.min(), "max": column.max()}
        if kind in ("int64", "float64"):
            own |= {"mean": column.mean(), "std": column.std()}
        if kind not in ("bool", "string"):
            own["quartiles"] = column.to_physical().quantile([0.25, 0.5, 0.75], "linear")
        figures += [figure.alias(f"{name} {title}") for title, figure in own.items()]
    return rows.select(figures)


def plan(task: Task, setting: str) -> pl.LazyFrame:
    rows, work = scan(task.source, setting), task.work
    if work.where:
        rows = rows.filter(
            OPERATORS[op](pl.col(column), value) for column, op, value in work.where.conditions
        )
    if work.profiles:
        return profile(rows, task.source.types)
    return group(rows, work.query) if work.query else rows


def run(task: Task, setting: str) -> None:
    write_table(
        read_table(task, setting).lazy() if "in-memory" in setting else plan(task, setting), task, setting
    )


def read_table(task: Task, setting: str) -> pl.DataFrame:
    return plan(task, setting).collect(engine="in-memory" if "in-memory" in setting else "streaming")


def load(source: Source) -> pl.LazyFrame:
    return scan(source, "").collect().lazy()


def write_table(rows: pl.LazyFrame, task: Task, setting: str) -> None:
    if task.work.writes_csv:
        stated = FORMATS["instant" if "instant" in task.source.types.values() else "timestamp"]
        rows.sink_csv(task.output, datetime_format=stated if "formats" in setting else None)
    else:
        key = task.work.partition_by
        target = pl.PartitionBy(task.output, key=key, include_key=False) if key else task.output
        rows.sink_parquet(target, compression="zstd", compression_level=ZSTD_LEVEL, mkdir=True)
