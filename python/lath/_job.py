"""Jobs from Python's sources and outputs."""

from __future__ import annotations

import io
import os

from . import _lath
from ._errors import UsageError
from ._inputs import inputs_of
from ._options import settings_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from ._types import Option, Output, Source, Writable


def make_job(command: str, source: Source, options: Mapping[str, Option]) -> _lath.Job:
    return job_maker(command, source, options)()


def job_maker(command: str, source: Source, options: Mapping[str, Option]) -> Callable[[], _lath.Job]:
    """Looks at the source and the options once, for any number of jobs."""
    settings, inputs = list(settings_of(options)), inputs_of(source)

    def make() -> _lath.Job:
        job = _lath.Job(command)
        for setting in settings:
            job.set(*setting)
        for add in inputs:
            add(job)
        return job

    return make


def run_into(output: Output, command: str, source: Source, options: Mapping[str, Option]) -> None:
    if isinstance(output, str | os.PathLike):
        make_job(command, source, {**options, "output": output}).run()
    elif not hasattr(output, "write") or isinstance(output, io.TextIOBase):
        raise TypeError(f"the output must be a path or a binary file, not {type(output).__name__}")
    elif not options.get("format") or options.get("partition_by"):
        raise UsageError('a file object takes one file of a stated format\n  as in format="parquet"')
    else:
        _run_into_file(output, command, source, options)


def _run_into_file(file: Writable, command: str, source: Source, options: Mapping[str, Option]) -> None:
    """A job may start its output again when a type widens, so the file is given only the finished bytes."""
    import tempfile

    from ._files import copy

    with tempfile.TemporaryDirectory(prefix="lath-") as folder:
        path = os.path.join(folder, "output")
        run_into(path, command, source, options)
        with open(path, "rb") as finished:
            copy(finished, file)
