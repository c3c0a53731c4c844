"""Exceptions and warnings. The extension calls `make` and `warn`."""

import errno
import sys


class Error(Exception):
    """The base of lath's exceptions. `file`, `line` (from 1) and `column` (a name) may each be None."""

    file: str | None = None
    line: int | None = None
    column: str | None = None


class UsageError(Error, ValueError):
    """An option, a column name or a filter is wrong."""


class DataError(Error, ValueError):
    """The input is malformed, or a value does not fit its type."""


class UnsupportedError(Error):
    """The input is valid, but beyond a feature or a limit of lath."""


class FileError(Error, OSError):
    """Reading or writing failed."""

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self.args, {**vars(self), "errno": self.errno}


class MissingFileError(FileError, FileNotFoundError):
    """A file or a folder does not exist."""


class OutOfMemoryError(Error, MemoryError):
    """Memory ran out, or the call needs more than the option `memory` allows."""


class Note(UserWarning):
    """A remark about the input, such as a guess that was made. `quiet=True` silences these."""


for _public in (Error, Note, *Error.__subclasses__(), MissingFileError):
    _public.__module__ = "lath"  # as tracebacks name them


def make(kind: str, message: str, file: str, line: int, column: str, code: int) -> Error:
    is_missing = kind == "FileError" and code == errno.ENOENT
    error: Error = (MissingFileError if is_missing else globals()[kind])(message)
    error.file, error.line, error.column = file or None, line or None, column or None
    if isinstance(error, OSError):
        error.errno = code or None
    return error


def about_column(kind: type[Error], column: str, fault: str) -> Error:
    error = kind(f"column {column!r}: {fault}")
    error.column = column
    return error


def warn(note: str) -> None:
    """Blames the nearest caller outside the package."""
    import warnings

    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(note, Note, stacklevel=level)
