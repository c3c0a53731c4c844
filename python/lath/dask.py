"""`convert` and `aggregate` on a dask.distributed cluster whose machines share a file system.

The library plans the tasks and merges their results. Dask only carries their bytes.
"""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

try:
    import distributed
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError("lath.dask needs Dask: pip install distributed", name=missing.name) from None

from . import _lath
from ._errors import UsageError
from ._job import make_job
from ._table import Table

if TYPE_CHECKING:
    from ._types import Option

__all__ = ["aggregate", "convert"]

_Path: TypeAlias = str | os.PathLike[str]


def convert(
    paths: _Path | Iterable[_Path],
    output: _Path,
    *,
    client: distributed.Client | None = None,
    task_bytes: int | None = None,
    **options: Option,
) -> None:
    """Writes files and folders as a folder of Parquet files with one schema, with `lath.convert`'s options.

        lath.dask.convert("exports/", "sales/", client=client)

    The folder appears whole or not at all. `client` defaults to Dask's current one, and `task_bytes`, which
    is how much input makes a task and so a file, to between 16 MiB and 1 GiB.
    """
    with _spread_job("convert", paths, {**options, "output": output}, client, task_bytes) as job:
        job.run()


def aggregate(
    paths: _Path | Iterable[_Path],
    *,
    client: distributed.Client | None = None,
    task_bytes: int | None = None,
    **options: Option,
) -> Table:
    """Gives exactly the table of `lath.aggregate`. `client` and `task_bytes` are as for `convert`.

    lath.dask.aggregate("sales/", by="region", sum="amount", median="amount", client=client)
    """
    with _spread_job("agg", paths, options, client, task_bytes) as job:
        return Table(job.read())


def _run_task(task: bytes) -> bytes:
    return _lath.run_task(task)


class _Scheduler:
    """Holds tasks back until a result is wanted, so that those of a pass go in one message."""

    def __init__(self, client: distributed.Client) -> None:
        self._client = client
        self._held: dict[int, bytes] = {}
        self._futures: dict[int, distributed.Future[bytes]] = {}

    def submit(self, index: int, task: bytes) -> None:
        self._held[index] = task

    def collect(self, index: int) -> bytes:
        if self._held:
            self._send()
        result: bytes = self._futures.pop(index).result()
        return result

    def close(self) -> None:
        """Dask forgets a task once nothing refers to its future."""
        self._futures.clear()

    def _send(self) -> None:
        held, self._held = self._held, {}
        name = f"lath-{uuid.uuid4().hex}"
        # A task that is run again holds up the merging of all later ones.
        priority = 1 if len(held) == 1 else 0
        keys = [(name, index) for index in held]
        futures = self._client.map(_run_task, list(held.values()), key=keys, priority=priority)
        self._futures.update(zip(held, futures, strict=True))


def _absolute(path: object) -> str:
    """Workers may have other working folders. Unlike `abspath`, this leaves ".." to follow links."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"workers can share only paths, not {type(path).__name__}")
    return os.path.join(os.getcwd(), os.fsdecode(path))


@contextmanager
def _spread_job(
    command: str,
    paths: object,
    options: Mapping[str, Option],
    client: distributed.Client | None,
    task_bytes: int | None,
) -> Iterator[_lath.Job]:
    if task_bytes is not None and task_bytes < 1:
        raise UsageError(f"task_bytes must be at least 1, not {task_bytes}")
    listed = paths if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    files = {name: _absolute(options[name]) for name in ("output", "schema") if options.get(name) is not None}
    job = make_job(command, [_absolute(path) for path in listed], {**options, **files})
    client = client or distributed.get_client()
    scheduler = _Scheduler(client)
    threads = client.nthreads()  # type: ignore[no-untyped-call]
    job.spread(scheduler, sum(threads.values()), task_bytes or 0)
    try:
        yield job
    finally:
        scheduler.close()
