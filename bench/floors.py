"""What the unavoidable parts of a task take by themselves."""

import os
import time
from pathlib import Path

from contestants import run_process
from rig import Rig
from task import Task
from warmth import touched

WRITE_BYTES = 1 << 20
WRITE_ROUNDS = 3


def native(rig: Rig, part: str, path: Path, number: int) -> float:
    return float(run_process([rig.build / "bench" / "bench_floors", part, path, number])[1].stdout)


def time_writing(path: Path, size: int) -> float:
    """On one thread, since Linux lets one at a time extend a file."""
    block = memoryview(bytes(WRITE_BYTES))
    path.unlink()
    touched(size).close()
    start = time.perf_counter()
    with path.open("wb", buffering=0) as out:
        os.posix_fallocate(out.fileno(), 0, size)
        for done in range(0, size, WRITE_BYTES):
            out.write(block[: size - done])
    return time.perf_counter() - start


def measure_floors(task: Task, rig: Rig) -> dict[str, float]:
    """Call while the task's output is lath's, which this spoils."""
    source, work, output = task.source, task.work, task.output
    floors = {}
    if source.is_compressed:
        plain_size = source.path.with_suffix("").stat().st_size
        floors["decompress"] = native(rig, source.path.suffix[1:], source.path, plain_size)
    elif source.is_glob or work.from_memory:
        pass
    elif source.is_csv:
        floors["read"] = native(rig, "read", source.path, task.threads)
    elif not work.query and not work.where:  # which read only some of the pages
        floors["decompress"] = native(rig, "decompress", source.path, task.threads)
    if work.keeps_every_row and not work.to_memory and not work.partition_by:
        if work.writes_parquet:
            floors["compress"] = native(rig, "compress", output, task.threads)
        size = output.stat().st_size
        floors["write"] = min(time_writing(output, size) for _ in range(WRITE_ROUNDS))
    return floors


def codec_seconds(floors: dict[str, float]) -> float:
    return max(floors.get("compress", 0), floors.get("decompress", 0))
