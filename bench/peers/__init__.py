"""The programs that lath is measured against.

Each module has `settings(task)`, the ways in which it might do a task fastest, and `run(task, setting)`.
For tables in memory it has `read_table`, `load` and `write_table`.
"""

NAMES = ("duckdb", "polars", "pyarrow")
