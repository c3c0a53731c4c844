"""lath's shared library, with the functions that a peer has. The setting is the library's path."""

from pathlib import Path

from binding import Library, Table
from task import Source, Task


def read_table(task: Task, setting: str) -> Table:
    return Library(Path(setting)).job(task.source.path, threads=task.threads).read()


def load(source: Source) -> object:
    from peers.pyarrow import read  # only here, to keep pyarrow out of the peak memory of the other tasks

    return read(source)


def write_table(table: object, task: Task, setting: str) -> None:
    Library(Path(setting)).job(table, output=task.output, threads=task.threads).run()
