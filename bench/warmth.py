"""Keeps the cost of a virtual machine's memory out of the times.

A virtual machine may give free pages back to its host. The first touch of such a page, by a process or by
the page cache, then takes many times as long. Linux hands out first the pages that were freed last.
"""

import mmap

from task import Task

LEAST_BYTES = 32 << 20
# Pages that a run leaves unused may go back to the host, and touching them again is slow.
MOST_BYTES = 1200 << 20
MOST_FOR_PARQUET_OUTPUT = 500 << 20
# Peers buffer far more of a table with this many columns on its way to Parquet.
MANY_COLUMNS = 500
MOST_FOR_WIDE_CSV = 1400 << 20


def touched(size: int) -> mmap.mmap:
    memory = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    memory.madvise(mmap.MADV_HUGEPAGE)
    memory[:: mmap.PAGESIZE] = bytes(len(range(0, size, mmap.PAGESIZE)))
    return memory


def touched_for(task: Task) -> mmap.mmap:
    """About as much as the task will need, and the same for every tool. Close it just before the task."""
    source, work = task.source, task.work
    if source.is_csv and work.writes_parquet and len(source.types) >= MANY_COLUMNS:
        return touched(min(LEAST_BYTES + 4 * source.size, MOST_FOR_WIDE_CSV))
    expansion = 2 if source.is_csv and not source.is_compressed else 8
    most = MOST_FOR_PARQUET_OUTPUT if work.writes_parquet else MOST_BYTES
    return touched(min(LEAST_BYTES + expansion * source.size, most))
