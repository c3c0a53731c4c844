"""Checks a tool's output against pyarrow's answer to the same task."""

import numpy as np
import pyarrow as pa

from peers.pyarrow import read
from task import Dialect, Source, Task

# Sums of doubles depend on the order of addition.
SUM_TOLERANCE = 1e-9


def read_output(task: Task) -> pa.Table:
    if task.to_memory:
        return pa.ipc.open_file(pa.memory_map(str(task.output))).read_all()
    dialect = Dialect(quoted_newlines=task.source.dialect.quoted_newlines)
    return read(Source(task.output, task.source.types, dialect))


def same_column(found: pa.ChunkedArray, expected: pa.ChunkedArray, exactly: bool) -> bool:
    if exactly or not pa.types.is_floating(expected.type):
        return bool(found.cast(expected.type).equals(expected))
    return np.allclose(found.cast(expected.type), expected, rtol=SUM_TOLERANCE, atol=SUM_TOLERANCE)


def is_right(task: Task, expected: pa.Table) -> bool:
    """Whether the output has the expected rows in order. Each tool names aggregates in its own way."""
    found = read_output(task)
    if found.shape != expected.shape or (not task.query and found.column_names != expected.column_names):
        return False
    return all(same_column(*pair, exactly=not task.query) for pair in zip(found, expected, strict=True))
