"""pyarrow. It also reads the answers that every tool's output is compared with."""

from pathlib import Path

import pyarrow as pa
import pyarrow.acero  # loaded here so that group_by does not load it while timed
import pyarrow.csv
import pyarrow.dataset  # and this so that read_table does not
import pyarrow.parquet

from task import ZSTD_LEVEL, Query, Source, Task

TYPES = {
    "bool": pa.bool_(),
    "int64": pa.int64(),
    "float64": pa.float64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "instant": pa.timestamp("us", "UTC"),
    "string": pa.string(),
}
BLOCK_BYTES = 16 << 20
PARTITION_GROUP_ROWS = 100_000


def settings(task: Task) -> list[str]:
    work = task.work
    if work.profiles:
        return []
    if work.from_memory:
        return ["default", "no dictionary"]
    if task.source.is_glob or work.partition_by:
        return ["default"]
    if not task.source.is_csv:
        return ["mapped", "default"] if work.to_memory else ["default"]
    if work.keeps_every_row and work.writes_parquet:
        return ["default", "large blocks", "no dictionary", "large blocks, no dictionary"]
    return ["default", "large blocks"]


def read_folder(source: Source) -> pa.Table:
    schema = pa.schema({name: TYPES[kind] for name, kind in source.types.items()}) if source.is_csv else None
    files = pa.dataset.dataset(source.path.parent, format=source.path.suffix[1:], schema=schema)
    return files.to_table().combine_chunks()


def read(source: Source, columns: list[str] | None = None, block_bytes: int | None = None) -> pa.Table:
    if source.is_glob:
        return read_folder(source)
    if not source.is_csv:
        return pa.parquet.read_table(source.path, columns=columns)
    dialect = source.dialect
    return pa.csv.read_csv(
        source.path,
        pa.csv.ReadOptions(
            column_names=None if dialect.header else list(source.types), block_size=block_bytes
        ),
        pa.csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=dialect.quoted_newlines),
        pa.csv.ConvertOptions(
            column_types={name: TYPES[kind] for name, kind in source.types.items()},
            include_columns=columns,
            null_values=[dialect.null or ""],
            strings_can_be_null=dialect.null is not None,
            decimal_point=dialect.decimal_mark,
            timestamp_parsers=[dialect.timestamp_format or pa.csv.ISO8601],
        ),
    )


def group(rows: pa.Table, query: Query) -> pa.Table:
    aggregates = [([], "count_all"), *((column, function) for function, column in query.aggregates)]
    return rows.group_by(query.keys).aggregate(aggregates).sort_by([(key, "ascending") for key in query.keys])


def answer(task: Task, block_bytes: int | None = None) -> pa.Table:
    if task.work.where:
        wanted = pa.parquet.filters_to_expression(list(task.work.where.conditions))
        if task.source.is_csv:
            return read(task.source, None, block_bytes).filter(wanted)
        return pa.parquet.read_table(task.source.path, filters=wanted)
    if task.work.query:
        return group(read(task.source, task.work.query.columns, block_bytes), task.work.query)
    return read(task.source, None, block_bytes)


def run(task: Task, setting: str) -> None:
    write_table(read_table(task, setting), task, setting)


def read_table(task: Task, setting: str) -> pa.Table:
    if setting == "mapped":
        return pa.parquet.ParquetFile(task.source.path, memory_map=True).read()
    return answer(task, BLOCK_BYTES if "large blocks" in setting else None)


def load(source: Source) -> pa.Table:
    return read(source)


def keep(table: object, path: Path) -> None:
    """Writes any library's table as an Arrow file."""
    rows = pa.table(table)
    with pa.ipc.new_file(path, rows.schema) as out:
        out.write_table(rows)


def write_table(table: pa.Table, task: Task, setting: str) -> None:
    codec = {"compression": "zstd", "compression_level": ZSTD_LEVEL}
    if task.work.writes_csv:
        pa.csv.write_csv(table, task.output)
    elif key := task.work.partition_by:
        rows = table.combine_chunks()
        pa.parquet.write_to_dataset(
            rows, task.output, [key], min_rows_per_group=PARTITION_GROUP_ROWS, **codec
        )
    else:
        pa.parquet.write_table(table, task.output, use_dictionary="no dictionary" not in setting, **codec)
