"""Names for annotations. Only type checkers import this, since `typing` is slower to load than lath."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> object: ...


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


Path: TypeAlias = str | os.PathLike[str] | os.PathLike[bytes]
File: TypeAlias = Path | bytes | bytearray | memoryview | Readable
Data: TypeAlias = ArrowStream | Mapping[str, Any]
Source: TypeAlias = File | Iterable[File] | Data
Output: TypeAlias = Path | Writable
Option: TypeAlias = Path | bool | int | Sequence[str | int] | Mapping[str, str] | Mapping[int, str] | None
