"""The programs that lath is measured against.

Each of MODULES has `settings(task)`, the ways in which it might do a task fastest, and `run(task, setting)`.
For tables in memory it has `read_table`, `load` and `write_table`. The likeliest winners come first, among
modules and among settings, so that the others can be stopped early.
"""

MODULES = ("polars", "duckdb", "pyarrow", "chdb")
