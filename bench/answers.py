"""Checks a tool's output against an independent answer to the same task."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.dataset

import peers.polars
from contestants import Contestant, Entry, lath
from peers.pyarrow import answer, read
from task import Dialect, Query, Task

# Sums of doubles depend on the order of addition.
SUM_TOLERANCE = 1e-9
ESTIMATE_TOLERANCE = 0.03

Check = Callable[[Task], bool]

# Groups are small and slow to find, and many jobs ask for the same.
known_groups: dict[tuple[Path, Query], pa.Table] = {}


class WrongAnswerError(Exception):
    pass


def read_output(task: Task) -> pa.Table:
    if task.work.to_memory:
        return pa.ipc.open_file(pa.memory_map(str(task.output))).read_all()
    if task.work.partition_by:
        rows = pa.dataset.dataset(task.output, partitioning="hive").to_table(columns=list(task.source.types))
        return rows.sort_by(rows.column_names[0])  # which numbers the rows
    given = task.source.dialect
    dialect = Dialect(quoted_newlines=given.quoted_newlines, null=None if given.null is None else "")
    return read(replace(task.source, path=task.output, dialect=dialect))


def same_column(found: pa.ChunkedArray, expected: pa.ChunkedArray, exactly: bool) -> bool:
    if exactly or not pa.types.is_floating(expected.type):
        return bool(found.cast(expected.type).equals(expected))
    near = np.allclose(found.cast(expected.type), expected, SUM_TOLERANCE, SUM_TOLERANCE, equal_nan=True)
    return near and bool(found.is_null().equals(expected.is_null()))


def same_table(found: pa.Table, expected: pa.Table, are_groups: bool) -> bool:
    """Whether the rows are the same, in order. Each tool names aggregates in its own way."""
    if found.shape != expected.shape or (not are_groups and found.column_names != expected.column_names):
        return False
    return all(same_column(*pair, exactly=not are_groups) for pair in zip(found, expected, strict=True))


def has_table(expected: pa.Table, task: Task) -> bool:
    return same_table(read_output(task), expected, are_groups=bool(task.work.query))


def has_figures(row: dict[str, Any], expected: dict[str, Any]) -> bool:
    distinct_tolerance = ESTIMATE_TOLERANCE if "distinct" in (row["estimated"] or "") else 0
    tolerances = {"nulls": 0, "mean": SUM_TOLERANCE, "std": SUM_TOLERANCE, "distinct": distinct_tolerance}
    return all(
        math.isclose(row[figure], expected[key], rel_tol=tolerance)
        for figure, tolerance in tolerances.items()
        if (key := f"{row['name']} {figure}") in expected
    )


def has_profile(expected: dict[str, Any], task: Task) -> bool:
    rows = pl.read_parquet(task.output).rows(named=True)
    has_columns = [row["name"] for row in rows] == list(task.source.types)
    return has_columns and all(has_figures(row, expected) for row in rows)


def check_for(task: Task) -> Check:
    """The answer is pyarrow's, or for a profile that of Polars."""
    if task.work.profiles:
        rows = peers.polars.scan(task.source, "stated formats")
        figures = peers.polars.profile(rows, task.source.types, exactly=True).collect()
        return partial(has_profile, figures.row(0, named=True))
    if not task.work.query:
        return partial(has_table, answer(task))
    key = (task.source.path, task.work.query)
    if key not in known_groups:
        known_groups[key] = answer(task)
    return partial(has_table, known_groups[key])


def enter(contestant: Contestant, is_right: Check | None) -> Entry:
    """One checked run, which also brings the input into the page cache."""
    run = contestant.run(checked=True)
    if is_right and not is_right(contestant.task):
        raise WrongAnswerError(f"{contestant.label} gave a wrong answer")
    output = contestant.task.output
    return Entry(contestant, run, output.stat().st_size if output.is_file() else 0)


def enter_lath(task: Task, build: Path) -> Entry:
    return enter(lath(task, build), check_for(task))
