"""Does the pickled (module, task, setting, keeps) on standard input, and prints the seconds.

The import is not timed. A table that is read into memory is afterwards
written to the task's output, if `keeps` asks for it.
"""

import importlib
import mmap
import os
import pickle
import sys
import time
from pathlib import Path

WARM_BYTES = 800 << 20


def warm_memory() -> None:
    """A virtual machine may give free memory back to its host, which makes a first touch far slower."""
    with mmap.mmap(-1, WARM_BYTES, mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        memory[:: mmap.PAGESIZE] = bytes(WARM_BYTES // mmap.PAGESIZE)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak resident size


name, task, setting, keeps = pickle.load(sys.stdin.buffer)
# Polars and pyarrow size their thread pools as they are imported.
os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(task.threads)
tool = importlib.import_module(name)
table = tool.load(task.source) if task.from_memory else None
if task.to_memory:
    warm_memory()
start = time.perf_counter()
if task.from_memory:
    tool.write_table(table, task, setting)
elif task.to_memory:
    table = tool.read_table(task, setting)
else:
    tool.run(task, setting)
print(time.perf_counter() - start)
if task.to_memory and keeps:
    importlib.import_module("peers.pyarrow").keep(table, task.output)
