"""Jobs from Python's sources and outputs."""

from __future__ import annotations

import io
import os
import sys

from . import _lath
from ._errors import UsageError
from ._options import set_options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from ._types import Option, Output, Source, Writable

    # Adds one input to a job. It can be used for any number of jobs.
    Input = Callable[[_lath.Job], None]


def make_job(command: str, source: Source, options: Mapping[str, Option]) -> _lath.Job:
    return job_of_inputs(command, inputs_of(source), options)


def job_of_inputs(command: str, inputs: list[Input], options: Mapping[str, Option]) -> _lath.Job:
    job = _lath.Job(command)
    set_options(job, options)
    for add in inputs:
        add(job)
    return job


def inputs_of(source: Any) -> list[Input]:
    if isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
        return [_file(source)]
    if hasattr(source, "__arrow_c_stream__"):
        return [_stream(_with_index_kept(source))]
    if hasattr(source, "items"):
        from ._arrays import as_arrow

        rows, columns = as_arrow(source)
        return [lambda job: job.add_arrays(rows, columns)]
    if hasattr(source, "read") or not hasattr(source, "__iter__"):
        return [_file(source)]
    inputs = [_file(item) for item in source]
    if not inputs:
        raise UsageError("the list of inputs is empty")
    return inputs


def _with_index_kept(source: Any) -> Any:
    """`set_index` makes a range of evenly spaced integers, and pandas gives a range only as metadata."""
    pandas = sys.modules.get("pandas")
    if pandas is None or not isinstance(source, pandas.DataFrame):
        return source
    if not isinstance(source.index, pandas.RangeIndex) or source.index.name is None:
        return source
    frame = source.copy(deep=False)
    frame.index = pandas.Index(source.index.to_numpy(), name=source.index.name)
    return frame


def _stream(source: Any) -> Input:
    name, is_spent = f"the {type(source).__name__}", False

    def add(job: _lath.Job) -> None:
        nonlocal is_spent
        if is_spent:
            raise UsageError(f"{name} can be read only once\n  keep its rows with lath.read")
        is_spent = hasattr(source, "__next__")  # an iterator would give only the rows that are left
        job.add_stream(name, source.__arrow_c_stream__())

    return add


def _file(file: Any) -> Input:
    if isinstance(file, str | os.PathLike):
        return lambda job: job.add_path(os.fsencode(file))
    if isinstance(file, bytes | bytearray | memoryview):
        data = bytes(file)  # copies what could change while the GIL is released
        return lambda job: job.add_bytes(b"the bytes", data)
    if type(file) is io.BytesIO:
        return _file(file.read())
    if not hasattr(file, "read"):
        found = type(file).__name__
        raise TypeError(
            f"expected paths, bytes or binary files, or else one Arrow table or dict, not {found}"
        )
    from ._files import Reader

    reader = Reader(file)
    return lambda job: job.add_reader(reader.name, reader.size, reader.read_at)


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
