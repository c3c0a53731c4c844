"""Does the pickled (module, task, setting, keeps, limit) on standard input, in a process of its own.

It prints the seconds, the processor's seconds and the peak resident bytes. The import is not timed. After
`limit` seconds an alarm ends it. With `keeps`, a table in memory is afterwards written to the task's output.
"""

import importlib
import os
import pickle
import signal
import sys
import time
from pathlib import Path

from warmth import touched_for


def peak_bytes() -> int:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


def main() -> None:
    name, task, setting, keeps, limit = pickle.load(sys.stdin.buffer)
    # Polars and pyarrow size their thread pools as they are imported.
    os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(task.threads)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's threads would still be spinning when the clock starts
    with touched_for(task):  # held from the start, while what the last run freed is still warm
        tool = importlib.import_module(name)
        table = tool.load(task.source) if task.work.from_memory else None
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak resident size

    signal.setitimer(signal.ITIMER_REAL, limit)
    start, processor_start = time.perf_counter(), time.process_time()
    if task.work.from_memory:
        tool.write_table(table, task, setting)
    elif task.work.to_memory:
        table = tool.read_table(task, setting)
    else:
        tool.run(task, setting)
    seconds, processor_seconds = time.perf_counter() - start, time.process_time() - processor_start
    signal.setitimer(signal.ITIMER_REAL, 0)

    print(seconds, processor_seconds, peak_bytes(), flush=True)
    if task.work.to_memory and keeps:
        importlib.import_module("peers.pyarrow").keep(table, task.output)
    os._exit(0)  # freeing the table piece by piece would only lengthen the benchmark


if __name__ == "__main__":
    main()
