"""Enough of lath's C interface, through ctypes, to time it and to test it beside other libraries."""

import ctypes
import enum
from collections.abc import Callable
from ctypes import CFUNCTYPE, POINTER, byref, c_char, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

Status = enum.IntEnum("Status", "USAGE CORRUPT UNSUPPORTED IO CLOSED_PIPE NO_MEMORY CANCELLED")
CAPSULE_NAME = b"arrow_array_stream"
new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, c_void_p, c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi)
)
capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
drop_reference = CFUNCTYPE(None, c_void_p)(ctypes.PYFUNCTYPE(None, c_void_p)(("Py_DecRef", ctypes.pythonapi)))


class Error(ctypes.Structure):
    _fields_ = (
        ("message", c_char * 1024),
        ("file", c_char * 200),
        ("column", c_char * 200),
        ("line", c_uint64),
        ("code", c_int),
    )


class LathError(Exception):
    def __init__(self, status: int, error: Error) -> None:
        super().__init__(error.message.decode())
        self.status = Status(status)
        self.place = (error.file.decode(), error.line, error.column.decode())


class Stream(ctypes.Structure):
    """An ArrowArrayStream, which is released with this object unless a consumer has moved it."""

    _fields_ = (
        ("get_schema", CFUNCTYPE(c_int, c_void_p, c_void_p)),
        ("get_next", CFUNCTYPE(c_int, c_void_p, c_void_p)),
        ("get_last_error", CFUNCTYPE(c_char_p, c_void_p)),
        ("release", CFUNCTYPE(None, c_void_p)),
        ("private_data", c_void_p),
    )

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return new_capsule(ctypes.addressof(self), CAPSULE_NAME, None)

    def __del__(self) -> None:
        if self.release:
            self.release(byref(self))


class Library:
    def __init__(self, path: Path) -> None:
        self.c = ctypes.CDLL(str(path))

    def call(self, name: str, *args: object) -> None:
        error = Error()
        if status := getattr(self.c, f"lath_{name}")(*args, byref(error)):
            raise LathError(status, error)

    def job(self, *inputs: Any, command: str = "convert", **options: object) -> "Job":  # noqa: ANN401
        """An input is a path, a descriptor, bytes or an Arrow stream. An option of True is a flag."""
        job = Job(self, command)
        for source in inputs:
            job.add(source)
        for name, value in options.items():
            job.call("set", name.replace("_", "-").encode(), None if value is True else str(value).encode())
        return job


class Table:
    def __init__(self, library: Library) -> None:
        self.library, self.handle = library, c_void_p()
        self.streams: list[Stream] = []

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        self.streams.append(stream := Stream())
        self.library.call("table_export", self.handle, byref(stream))
        return stream.__arrow_c_stream__()

    def __del__(self) -> None:
        self.library.c.lath_table_free(self.handle)


class Job:
    def __init__(self, library: Library, command: str) -> None:
        self.library, self.handle = library, c_void_p()
        self.borrowed: list[object] = []
        number = c_int()
        library.call("command_find", command.encode(), byref(number))
        library.call("job_new", number, byref(self.handle))
        # The job's streams may outlive this object, so the job itself holds a reference.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self.borrowed))
        library.c.lath_job_on_free(self.handle, drop_reference, ctypes.py_object(self.borrowed))

    def call(self, name: str, *args: object) -> None:
        self.library.call(f"job_{name}", self.handle, *args)

    def add(self, source: Any) -> None:  # noqa: ANN401
        if isinstance(source, Path):
            self.call("add_input", bytes(source))
        elif isinstance(source, int):
            self.call("add_descriptor", None, source)
        elif isinstance(source, bytes):
            self.borrowed.append(source)
            self.call("add_memory", None, source, c_size_t(len(source)))
        else:
            capsule = source.__arrow_c_stream__()
            self.call("add_stream", None, c_void_p(capsule_pointer(capsule, CAPSULE_NAME)))

    def on_note(self, callback: Callable[[str], None]) -> None:
        self.borrowed.append(CFUNCTYPE(None, c_void_p, c_char_p)(lambda _, note: callback(note.decode())))
        self.library.c.lath_job_on_note(self.handle, self.borrowed[-1], None)

    def on_progress(self, goes_on: Callable[[], bool]) -> None:
        self.borrowed.append(CFUNCTYPE(ctypes.c_bool, c_void_p, POINTER(c_char))(lambda *_: goes_on()))
        self.library.c.lath_job_on_progress(self.handle, self.borrowed[-1], None)

    def run(self) -> None:
        self.call("run")

    def read(self) -> Table:
        table = Table(self.library)
        self.call("read", byref(table.handle))
        return table

    def scan(self) -> Stream:
        stream = Stream()
        self.call("scan", byref(stream))
        return stream

    def __del__(self) -> None:
        self.library.c.lath_job_free(self.handle)
