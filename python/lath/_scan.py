from __future__ import annotations

import atexit
import os

from . import _lath
from ._errors import FileError
from ._job import job_maker
from ._table import Table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from ._types import Option, Source

atexit.register(_lath.stop_producers)


class Scan:
    """Rows that are read in batches as they are wanted. Each loop or export starts at the first row."""

    def __init__(self, source: Source, options: Mapping[str, Option]) -> None:
        self._new_job = job_maker("convert", source, options)
        job = self._new_job()
        self._columns = Table(job.start_scan())
        self._unused = {os.getpid(): job}  # its threads do not follow a fork

    def _started_job(self) -> _lath.Job:
        job = self._unused.pop(os.getpid(), None)
        if job is None:
            job = self._new_job()
            # A consumer may have asked for the schema long before it asks for the rows.
            if job.start_scan().columns() != self._columns._handle.columns():
                raise FileError("the source's columns have changed since the scan was made")
        return job

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._columns.columns

    @property
    def schema(self) -> dict[str, str]:
        """The type of each column, which is the same in every batch."""
        return self._columns.schema

    def __iter__(self) -> Iterator[Table]:
        job = self._started_job()
        while (batch := job.next_batch()) is not None:
            yield Table(batch)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        self._columns._check_request(requested_schema)
        return self._started_job().export_scan()

    def __arrow_c_schema__(self) -> object:
        return self._columns.__arrow_c_schema__()

    def __repr__(self) -> str:
        return f"lath.Scan({dict(self._columns._handle.columns())})"
