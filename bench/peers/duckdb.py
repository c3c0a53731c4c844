"""DuckDB. It keeps the order of rows, as the others do."""

import duckdb
import pyarrow as pa

from peers.pyarrow import read
from task import ZSTD_LEVEL, Query, Source, Task

TYPES = {
    "bool": "BOOLEAN",
    "int64": "BIGINT",
    "float64": "DOUBLE",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "string": "VARCHAR",
}
PARQUET_OPTIONS = {"default": "", "v2": ", parquet_version v2", "no dictionary": ", dictionary_size_limit 0"}

connection = duckdb.connect()


def settings(task: Task) -> list[str]:
    return ["default"] if task.query or task.writes_csv or task.to_memory else list(PARQUET_OPTIONS)


def scan(source: Source) -> str:
    if not source.is_csv:
        return "read_parquet($path)"
    columns = {name: TYPES[kind] for name, kind in source.types.items()}
    return (
        f"read_csv($path, auto_detect = false, columns = {columns}, "
        f"header = {source.dialect.header}, delim = '{source.dialect.separator}')"
    )


def group(rows: str, query: Query) -> str:
    keys = ", ".join(query.keys)
    aggregates = ", ".join(f"{function}({column})" for function, column in query.aggregates)
    return f"SELECT {keys}, count(*), {aggregates} FROM {rows} GROUP BY {keys} ORDER BY {keys}"


def execute(task: Task, statement: str, **parameters: str) -> duckdb.DuckDBPyConnection:
    connection.execute(f"SET threads = {task.threads}; SET enable_progress_bar = false")
    return connection.execute(statement, parameters)


def copy(select: str, task: Task, setting: str, **parameters: str) -> None:
    parquet = f"format parquet, compression zstd, compression_level {ZSTD_LEVEL}{PARQUET_OPTIONS[setting]}"
    statement = f"COPY ({select}) TO $output ({'format csv' if task.writes_csv else parquet})"
    execute(task, statement, output=str(task.output), **parameters)


def run(task: Task, setting: str) -> None:
    rows = scan(task.source) + (f" WHERE {task.where.sql}" if task.where else "")
    copy(group(rows, task.query) if task.query else f"FROM {rows}", task, setting, path=str(task.source.path))


def read_table(task: Task, setting: str) -> pa.Table:
    return execute(task, f"FROM {scan(task.source)}", path=str(task.source.path)).to_arrow_table()


def load(source: Source) -> pa.Table:
    return read(source)


def write_table(table: pa.Table, task: Task, setting: str) -> None:
    connection.register("loaded", table)
    copy("FROM loaded", task, setting)
