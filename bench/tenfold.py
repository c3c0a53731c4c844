"""Makes an input ten times as long, cheaply, and checks the answers on it."""

import io
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from answers import read_output, same_table
from task import Query, Source, Task

COPIES = 10
BLOCK_BYTES = 1 << 20
MAGIC = b"PAR1"


def repeat_rows(source: Source, copies: int, path: Path) -> None:
    with source.path.open("rb") as text, path.open("wb") as out:
        header = text.readline() if source.dialect.header else b""
        out.write(header)
        for _ in range(copies):
            text.seek(len(header))
            shutil.copyfileobj(text, out, BLOCK_BYTES)


def repeat_row_groups(source: Source, path: Path) -> None:
    """Appends a footer that lists every row group ten times."""
    footer, once = (pa.parquet.read_metadata(source.path) for _ in range(2))
    for _ in range(COPIES - 1):
        footer.append_row_groups(once)
    footer.write_metadata_file(written := io.BytesIO())
    path.write_bytes(source.path.read_bytes() + written.getvalue().removeprefix(MAGIC))


def tenfold(source: Source, scratch: Path) -> Source:
    """Only the latest such file is kept."""
    path = scratch / f"tenfold-{source.path.name}"
    if not path.exists():
        for old in scratch.glob("tenfold-*"):
            old.unlink()
        if source.is_csv:
            repeat_rows(source, COPIES, path)
        else:
            repeat_row_groups(source, path)
        os.sync()
    return replace(source, path=path)


def tenfold_groups(groups: pa.Table, query: Query) -> pa.Table:
    functions = [*("key" for _ in query.keys), "count", *(function for function, _ in query.aggregates)]
    columns = [
        pc.multiply(column, COPIES) if function in ("count", "sum") else column
        for function, column in zip(functions, groups, strict=True)
    ]
    return pa.table(columns, groups.column_names)


def ends_tenfold_text(path: Path, once: Path) -> bool:
    header, _, rows = once.read_bytes().partition(b"\n")
    with path.open("rb") as text:
        text.seek(len(header) + 1 + (COPIES - 1) * len(rows))
        return text.read() == rows


def ends_tenfold_rows(path: Path, once: pa.Table) -> bool:
    file = pa.parquet.ParquetFile(path)
    last_groups, rows = [], 0
    for group in reversed(range(file.num_row_groups)):
        if rows < len(once):
            last_groups.append(group)
            rows += file.metadata.row_group(group).num_rows
    if file.metadata.num_rows != COPIES * len(once):
        return False
    return same_table(file.read_row_groups(last_groups[::-1])[-len(once) :], once, are_groups=False)


def is_tenfold(usual: Task, task: Task) -> bool:
    """Compares with the output of `usual`: all the groups, or the length and the last tenth of the rows."""
    if query := task.work.query:
        return same_table(read_output(task), tenfold_groups(read_output(usual), query), are_groups=True)
    if task.work.writes_csv:
        return ends_tenfold_text(task.output, usual.output)
    return ends_tenfold_rows(task.output, read_output(usual))
