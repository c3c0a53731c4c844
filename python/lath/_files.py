"""Python's file objects as inputs and outputs."""

import io
import os
import tempfile
import threading
import weakref
from collections.abc import Callable
from typing import Any

from ._errors import UsageError

_CHUNK_BYTES = 1 << 20

# Their files can seek, but only by decompressing from the start.
_DECOMPRESSORS = {"bz2", "compression", "gzip", "lzma", "zipfile"}


def copy(source: Any, target: Any) -> None:
    while chunk := source.read(_CHUNK_BYTES):
        written = target.write(chunk)
        while isinstance(target, io.RawIOBase) and written < len(chunk):
            chunk = chunk[written:]
            written = target.write(chunk)
    if chunk is None:
        raise UsageError("the file is non-blocking, and has not ended\n  use os.set_blocking to make it wait")


def _seeks_well(file: Any) -> bool:
    return (
        hasattr(file, "seekable")
        and file.seekable()
        and type(file).__module__.split(".")[0] not in _DECOMPRESSORS
    )


def _is_on_disk(file: Any) -> bool:
    raw = file.raw if type(file) in (io.BufferedReader, io.BufferedRandom) else file
    return type(raw) is io.FileIO


class Reader:
    """The rest of a file from its position, for several threads to read at any offset."""

    def __init__(self, file: Any) -> None:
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
        self._read = self._descriptor_reader(file) if _is_on_disk(file) else _seeking_reader(file)

    def _descriptor_reader(self, file: Any) -> Callable[[int, int], bytes]:
        """It needs no lock, and no position that a forked process would share."""
        file.flush()
        descriptor = os.dup(file.fileno())
        weakref.finalize(self, os.close, descriptor).atexit = False
        return lambda offset, size: os.pread(descriptor, size, offset)

    def read_at(self, offset: int, size: int) -> bytes:
        parts = []
        while size and (part := self._read(self._start + offset, size)):
            parts.append(part)
            offset, size = offset + len(part), size - len(part)
        return b"".join(parts)


def _seeking_reader(file: Any) -> Callable[[int, int], bytes]:
    def read(offset: int, size: int) -> bytes:
        with lock:
            file.seek(offset)
            return bytes(file.read(size))

    lock = threading.Lock()
    return read
