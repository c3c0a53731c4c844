"""lath's shared library, with the functions that a peer has. The setting is the build folder."""

from pathlib import Path

from binding import Job, Library, Table
from task import Source, Task


def job(source: object, task: Task, setting: str, **options: object) -> Job:
    library = Library(Path(setting) / "liblath.so")
    return library.job(source, command=task.lath_command, **task.lath_options, **options)


def run(task: Task, setting: str) -> None:
    write_table(task.source.file_or_folder, task, setting)


def read_table(task: Task, setting: str) -> Table:
    return job(task.source.file_or_folder, task, setting).read()


def load(source: Source) -> object:
    from peers.pyarrow import read  # only here, to keep pyarrow out of the peak memory of the other tasks

    return read(source)


def write_table(table: object, task: Task, setting: str) -> None:
    job(table, task, setting, output=task.output).run()
