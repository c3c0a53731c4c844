"""Python's file objects as inputs and outputs."""

import io
import os
import tempfile
import weakref
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from ._errors import FileError, UsageError

_CHUNK_BYTES = 1 << 20

# Their files can seek, but by decompressing from the start, or by moving the position of a whole archive.
_POOR_SEEKERS = {"bz2", "compression", "gzip", "lzma", "tarfile", "zipfile"}


def copy(source: Any, target: Any) -> None:
    while chunk := source.read(_CHUNK_BYTES):
        written = target.write(chunk)
        while isinstance(target, io.RawIOBase) and written < len(chunk):
            chunk = chunk[written:]
            written = target.write(chunk)
    if chunk is None:
        raise UsageError("the file is non-blocking, and has not ended\n  use os.set_blocking to make it wait")


def _seeks_well(file: Any) -> bool:
    if not hasattr(file, "seekable") or type(file).__module__.split(".")[0] in _POOR_SEEKERS:
        return False
    # Files that are made as they are read, like those of /proc, claim to be empty.
    return bool(file.seekable() and (not _is_on_disk(file) or os.fstat(file.fileno()).st_size))


def _is_on_disk(file: Any) -> bool:
    raw = file.raw if type(file) in (io.BufferedReader, io.BufferedRandom) else file
    return type(raw) is io.FileIO


def _stamp(descriptor: int) -> tuple[int, int]:
    status = os.fstat(descriptor)
    return status.st_size, status.st_mtime_ns


def _changed(name: bytes, how: str) -> FileError:
    error = FileError(f"{os.fsdecode(name)!r} {how} while it was being read")
    error.file = os.fsdecode(name)
    return error


class Reader:
    """The rest of a file from its position, for several threads to read at any offset.

    `seeking` is held while the file's position is in use.
    """

    def __init__(self, file: Any, seeking: AbstractContextManager[object]) -> None:
        self._seeking = seeking
        if not isinstance(file.read(0), bytes):
            raise TypeError('the file gives text; open it in binary mode, with "rb"')
        name = getattr(file, "name", None)
        self.name = os.fsencode(name) if name and isinstance(name, str | bytes | os.PathLike) else b"the file"
        if _seeks_well(file):
            self._attach(file)
            return
        with tempfile.TemporaryFile() as spool:
            copy(file, spool)
            spool.seek(0)
            self._attach(spool)

    def _attach(self, file: Any) -> None:
        self._start = file.tell()
        file.seek(0, os.SEEK_END)
        self.size = max(file.tell() - self._start, 0)
        self._read = self._descriptor_reader(file) if _is_on_disk(file) else self._seeking_reader(file)

    def _descriptor_reader(self, file: Any) -> Callable[[int, int], bytes]:
        """It needs no lock, and no position that a forked process would share."""
        file.flush()
        descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, descriptor).atexit = False
        stamp = _stamp(descriptor)

        def read(offset: int, size: int) -> bytes:
            part = os.pread(descriptor, size, offset)
            if _stamp(descriptor) != stamp:
                raise _changed(name, "changed")
            return part

        name = self.name  # `read` must not hold the reader, whose end closes the descriptor
        return read

    def _seeking_reader(self, file: Any) -> Callable[[int, int], bytes]:
        name, seeking, process = self.name, self._seeking, os.getpid()

        def read(offset: int, size: int) -> bytes:
            if os.getpid() != process:
                raise UsageError(
                    "the scan of a file object was made before a fork\n  open it in this process"
                )
            with seeking:
                file.seek(offset)
                part = bytes(file.read(size))
                if file.tell() != offset + len(part):
                    raise _changed(name, "was moved to another position")
            return part

        return read

    def read_at(self, offset: int, size: int) -> bytes:
        parts = []
        while size and (part := self._read(self._start + offset, size)):
            parts.append(part)
            offset, size = offset + len(part), size - len(part)
        return b"".join(parts)
