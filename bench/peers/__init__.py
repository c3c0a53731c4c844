"""The programs that lath is measured against.

Each module has `settings(task)`, the ways in which it might do a task fastest, and `run(task, setting)`.
"""

NAMES = ("duckdb", "polars", "pyarrow")
