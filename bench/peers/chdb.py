"""ClickHouse, as chDB embeds it. It keeps the order of rows, as the others do."""

from typing import Any

import chdb
import pyarrow as pa

from peers.pyarrow import read
from task import ZSTD_LEVEL, Source, Task

TYPES = {
    "bool": "Bool",
    "int64": "Int64",
    "float64": "Float64",
    "date": "Date32",
    "timestamp": "DateTime64(0)",
    "instant": "DateTime64(0, 'UTC')",
    "string": "String",
}

connection = chdb.connect()


def settings(task: Task) -> list[str]:
    if task.work.profiles or task.work.partition_by or task.source.is_glob:
        return []
    return ["default"]


def scan(source: Source) -> str:
    if not source.is_csv:
        return f"file('{source.path}', Parquet)"
    column = "{} {}" if source.dialect.null is None else "{} Nullable({})"
    columns = ", ".join(column.format(name, TYPES[kind]) for name, kind in source.types.items())
    return f"file('{source.path}', {'CSVWithNames' if source.dialect.header else 'CSV'}, $${columns}$$)"


def options(task: Task) -> str:
    source, work = task.source, task.work
    has_zones = "instant" in source.types.values()
    values = {
        "max_threads": task.threads,
        "max_parsing_threads": task.threads,
        "parallelize_output_from_storages": bool(work.query),
        "input_format_parquet_preserve_order": not work.query,
        "max_streams_to_max_threads_ratio": 1 / task.threads if work.from_memory else 1,  # keeps the order
        "session_timezone": "UTC",
        "precise_float_parsing": True,
        "date_time_input_format": "best_effort" if has_zones else "basic",
        "date_time_output_format": "iso" if has_zones else "simple",
        "format_csv_delimiter": source.dialect.separator,
        "format_csv_null_representation": (source.is_csv and source.dialect.null) or "",
        "input_format_csv_trim_whitespaces": False,
        "output_format_arrow_compression_method": "none",
        "output_format_parquet_compression_method": "zstd",
        "output_format_compression_level": ZSTD_LEVEL,
        "output_format_parquet_write_bloom_filter": False,
    }
    return "SETTINGS " + ", ".join(f"{name} = {value!r}" for name, value in values.items())


def insert(rows: str, task: Task) -> str:
    target = f"file('{task.output}', {'CSVWithNames' if task.work.writes_csv else 'Parquet'})"
    return f"INSERT INTO FUNCTION {target} {task.sql(rows)} {options(task)}"


def run(task: Task, setting: str) -> None:
    connection.query(insert(scan(task.source), task))


def read_table(task: Task, setting: str) -> Any:  # noqa: ANN401
    return connection.query(f"{task.sql(scan(task.source))} {options(task)}", "ArrowTable")


def load(source: Source) -> pa.Table:
    return read(source)


def write_table(table: pa.Table, task: Task, setting: str) -> None:
    connection.query(insert("Python(table)", task))  # chDB finds the variable by its name
