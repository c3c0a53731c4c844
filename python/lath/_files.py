"""Python's file objects as inputs and outputs."""

import io
import os
import tempfile
import threading
import weakref
from typing import Any

_CHUNK_BYTES = 1 << 20

# Their files can seek, but only by decompressing from the start.
_DECOMPRESSORS = {"bz2", "compression", "gzip", "lzma", "zipfile"}


def copy(source: Any, target: Any) -> None:
    while chunk := source.read(_CHUNK_BYTES):
        written = target.write(chunk)
        while isinstance(target, io.RawIOBase) and written < len(chunk):
            chunk = chunk[written:]
            written = target.write(chunk)


def _seeks_well(file: Any) -> bool:
    return (
        hasattr(file, "seekable")
        and file.seekable()
        and type(file).__module__.split(".")[0] not in _DECOMPRESSORS
    )


class Reader:
    """The rest of a file from its position, for several threads to read at any offset."""

    def __init__(self, file: Any) -> None:
        if not isinstance(file.read(0), bytes):
            raise TypeError('the file gives text; open it in binary mode, with "rb"')
        name = getattr(file, "name", None)
        self.name = os.fsencode(name) if name and isinstance(name, str | bytes | os.PathLike) else b"the file"
        self._file = file if _seeks_well(file) else self._spool(file)
        self._lock = threading.Lock()
        self._start = self._file.tell()
        self._file.seek(0, os.SEEK_END)
        self.size = max(self._file.tell() - self._start, 0)

    def _spool(self, file: Any) -> Any:
        spool = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, spool.close)
        copy(file, spool)
        spool.seek(0)
        return spool

    def read_at(self, offset: int, size: int) -> bytes:
        parts = []
        with self._lock:
            self._file.seek(self._start + offset)
            while size and (part := self._file.read(size)):
                parts.append(part)
                size -= len(part)
        return b"".join(parts)
