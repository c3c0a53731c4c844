"""Python's sources as the inputs of jobs."""

from __future__ import annotations

import _thread
import io
import os
import stat
import sys

from ._errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from . import _lath

    # Adds one input to a job. Any later job gets the same rows, or an error.
    Input = Callable[[_lath.Job], None]

# The interface cannot say whether a second stream starts at the first row, as those of these classes do.
_REPEATABLE = {
    ("lath", "Scan"),
    ("lath", "Table"),
    ("pandas", "DataFrame"),
    ("polars", "DataFrame"),
    ("pyarrow", "RecordBatch"),
    ("pyarrow", "Table"),
}


def inputs_of(source: Any) -> list[Input]:
    if hasattr(source, "__arrow_c_stream__"):
        return [_stream(_with_index_kept(source))]
    if hasattr(source, "items"):
        from ._arrays import as_arrow

        rows, columns = as_arrow(source)
        return [lambda job: job.add_arrays(rows, columns)]
    is_one = isinstance(source, str | os.PathLike | bytes | bytearray | memoryview) or hasattr(source, "read")
    files = list(source) if hasattr(source, "__iter__") and not is_one else [source]
    if not files:
        raise UsageError("the list of inputs is empty")
    seeking = _thread.allocate_lock()  # file objects may be parts of one other, and share its position
    return [_file(file, seeking) for file in files]


def _once_unless(is_repeatable: Callable[[], bool], name: str, add: Input) -> Input:
    is_used = False

    def guarded(job: _lath.Job) -> None:
        nonlocal is_used
        was_used, is_used = is_used, True
        if was_used and not is_repeatable():
            raise UsageError(f"{name} can be read only once\n  keep its rows with lath.read")
        add(job)

    return guarded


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
    name = f"the {type(source).__name__}"
    classes = {(each.__module__.partition(".")[0], each.__name__) for each in type(source).__mro__}
    return _once_unless(
        lambda: bool(classes & _REPEATABLE),
        name,
        lambda job: job.add_stream(name, source.__arrow_c_stream__()),
    )


def _is_stored(path: bytes) -> bool:
    """Unlike a pipe or a terminal, it keeps what is read from it."""
    try:
        mode = os.stat(0 if path == b"-" else path).st_mode
    except OSError:
        return True  # the job says why it cannot be opened
    return stat.S_ISREG(mode) or stat.S_ISDIR(mode)


def _file(file: Any, seeking: _thread.LockType) -> Input:
    if isinstance(file, str | os.PathLike):
        path = os.fsencode(file)
        return _once_unless(lambda: _is_stored(path), repr(os.fsdecode(path)), lambda job: job.add_path(path))
    if type(file) is io.BytesIO:
        file = file.read()
    if isinstance(file, bytes | bytearray | memoryview):
        data = bytes(file)  # copies what could change while the GIL is released
        return lambda job: job.add_bytes(b"the bytes", data)
    if not hasattr(file, "read"):
        raise TypeError(
            f"expected a path, bytes or a binary file, not {type(file).__name__}\n"
            "  an Arrow table, or a dict of columns, can be the source too, but not in a list"
        )
    from ._files import Reader

    reader = Reader(file, seeking)
    return lambda job: job.add_reader(reader.name, reader.size, reader.read_at)
