"""DuckDB. It keeps the order of rows, as the others do."""

import duckdb
import pyarrow as pa

from peers.pyarrow import read
from task import ZSTD_LEVEL, Source, Task

TYPES = {
    "bool": "BOOLEAN",
    "int64": "BIGINT",
    "float64": "DOUBLE",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "instant": "TIMESTAMPTZ",
    "string": "VARCHAR",
}
PARQUET_OPTIONS = {"default": "", "v2": ", parquet_version v2", "no dictionary": ", dictionary_size_limit 0"}

connection = duckdb.connect()


def settings(task: Task) -> list[str]:
    if task.work.profiles:
        return ["SUMMARIZE"]
    return list(PARQUET_OPTIONS) if task.work.writes_parquet and not task.work.query else ["default"]


def scan(source: Source) -> str:
    if not source.is_csv:
        return "read_parquet($path)"
    columns = {name: TYPES[kind] for name, kind in source.types.items()}
    return (
        f"read_csv($path, auto_detect = false, columns = {columns}, "
        f"header = {source.dialect.header}, delim = '{source.dialect.separator}', "
        f"nullstr = '{source.dialect.null or ''}')"
    )


def execute(task: Task, statement: str, **parameters: str) -> duckdb.DuckDBPyConnection:
    connection.execute(f"SET threads = {task.threads}; SET enable_progress_bar = false")
    return connection.execute(statement, parameters)


def copy(rows: str, task: Task, setting: str, **parameters: str) -> None:
    options = f"format parquet, compression zstd, compression_level {ZSTD_LEVEL}{PARQUET_OPTIONS[setting]}"
    if task.work.partition_by:
        options += f", partition_by ({task.work.partition_by})"
    statement = f"COPY ({task.sql(rows)}) TO $output ({'format csv' if task.work.writes_csv else options})"
    execute(task, statement, output=str(task.output), **parameters)


def run(task: Task, setting: str) -> None:
    if task.work.profiles:
        execute(task, f"SUMMARIZE FROM {scan(task.source)}", path=str(task.source.path)).fetchall()
    else:
        copy(scan(task.source), task, setting, path=str(task.source.path))


def read_table(task: Task, setting: str) -> pa.Table:
    return execute(task, f"FROM {scan(task.source)}", path=str(task.source.path)).to_arrow_table()


def load(source: Source) -> pa.Table:
    return read(source)


def write_table(table: pa.Table, task: Task, setting: str) -> None:
    connection.register("loaded", table)
    copy("loaded", task, setting)
