"""Does the pickled (peer, task, setting) on standard input, and prints the seconds without the import."""

import importlib
import os
import pickle
import sys
import time

name, task, setting = pickle.load(sys.stdin.buffer)
# Polars and pyarrow size their thread pools as they are imported.
os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"] = str(task.threads)
peer = importlib.import_module(f"peers.{name}")
start = time.perf_counter()
peer.run(task, setting)
print(time.perf_counter() - start)
