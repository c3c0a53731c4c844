"""Does the pickled (module, task, setting, keeps) on standard input, and prints the seconds.

The import is not timed. A table that is read into memory is afterwards
written to the task's output, if `keeps` asks for it.
"""

import importlib
import os
import pickle
import sys
import time

name, task, setting, keeps = pickle.load(sys.stdin.buffer)
# Polars and pyarrow size their thread pools as they are imported.
os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(task.threads)
tool = importlib.import_module(name)
table = tool.load(task.source) if task.from_memory else None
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
