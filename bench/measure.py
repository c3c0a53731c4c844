"""Measures one job: answers first, then alternating timed runs."""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

import peers
from answers import is_right
from cluster import ClusterJob
from contestants import Contestant, Lath, LathLibrary, Peer, Run, peer_settings
from folders import FolderJob
from head import HeadJob
from inputs import Inputs
from interfaces import ImportJob, InterfaceJob, SmallCallJob
from jobs import DialectJob, Job, KernelJob, TableJob
from peers.pyarrow import answer
from report import Row, duration, megabytes, ratio
from stats import StatsJob
from task import Query, Source, Task

WRITE_BYTES = 1 << 20


def race(contestants: Sequence[Contestant], rounds: int) -> list[Run]:
    """Each contestant's median time and highest peak."""
    by_round = [[contestant.run() for contestant in contestants] for _ in range(rounds)]
    return [
        Run(statistics.median(r.seconds for r in runs), max(r.peak_bytes for r in runs), runs[0].output_bytes)
        for runs in zip(*by_round, strict=True)
    ]


def check_lath(lath: Lath | LathLibrary, expected: pa.Table) -> None:
    lath.run(keeps=True)
    if not is_right(lath.task, expected):
        sys.exit(f"lath gave a wrong answer on {lath.task.source.path}")


def try_settings(name: str, task: Task, expected: pa.Table) -> list[tuple[Peer, Run]]:
    """One run of each setting of a peer that gives the right answer."""
    trials = []
    for peer in peer_settings(name, task):
        run = peer.run(keeps=True)
        if is_right(task, expected):
            trials.append((peer, run))
        else:
            print(f"{peer.label} gave a wrong answer, and is left out", file=sys.stderr)
    return trials


def time_writing(path: Path, size: int) -> float:
    path.unlink()
    block = bytes(WRITE_BYTES)
    start = time.perf_counter()
    with path.open("wb", buffering=0) as out:
        for done in range(0, size, WRITE_BYTES):
            out.write(block[: size - done])
    return time.perf_counter() - start


@dataclass(frozen=True)
class Bench:
    build: Path
    inputs: Inputs
    scratch: Path
    threads: int
    rounds: int

    def measure(self, job: Job) -> Row:
        match job:
            case TableJob():
                return self._table(job)
            case DialectJob():
                return self._dialect(job)
            case FolderJob():
                task = self._task(job.source(self.inputs), ".parquet")
                return job.measure(self.build / "lath", task, self.rounds)
            case ClusterJob():
                return job.measure(self.build, self._task(job.source(self.inputs), ".parquet"), self.rounds)
            case HeadJob():
                return job.measure(self.build / "lath", self.inputs.get("trips", "csv").path, self.scratch)
            case StatsJob():
                task = self._task(self.inputs.get(job.table, job.form), ".parquet")
                return job.measure(self.build / "lath", task, self.rounds)
            case InterfaceJob():
                source = self.inputs.get(job.table, job.form).path
                return job.measure(self.build, source, self.scratch, self.threads, self.rounds)
            case SmallCallJob():
                return job.measure(self.build, self.inputs.get("trips", "csv").path, self.scratch)
            case ImportJob():
                return job.measure(self.build)
            case KernelJob():
                return self._kernel(job)

    def _task(self, source: Source, suffix: str, query: Query | None = None) -> Task:
        return Task(source, query, self.scratch / f"output{suffix}", self.threads)

    def _native(self, program: str, *args: object) -> str:
        return subprocess.check_output([self.build / "bench" / program, *map(str, args)], text=True)

    def _floor(self, part: str, path: Path) -> float:
        return min(float(self._native("bench_floors", part, path, self.threads)) for _ in range(2))

    def _floors(self, task: Task) -> str:
        """Call while the task's output is lath's. A query of Parquet reads only some pages."""
        parts = {}
        if task.from_memory:
            return f"codec {duration(self._floor('compress', task.output))}"
        if task.source.is_csv:
            parts["read"] = self._floor("read", task.source.path)
        elif not task.query and not task.where:
            parts["codec"] = self._floor("decompress", task.source.path)
        if task.writes_csv:
            parts["write"] = time_writing(task.output, task.output.stat().st_size)
        elif not task.query and not task.to_memory:
            parts["codec"] = self._floor("compress", task.output)
        return ", ".join(f"{part} {duration(seconds)}" for part, seconds in parts.items())

    def _table(self, job: TableJob) -> Row:
        task = self._task(self.inputs.get(job.table, job.form), job.output_suffix, job.query)
        task = replace(task, where=job.where, from_memory=job.from_memory)
        lath: Lath | LathLibrary = Lath(task, self.build / "lath", job.options)
        if task.from_memory or task.to_memory:
            lath = LathLibrary(task, self.build / "liblath.so")
        expected = answer(task)
        check_lath(lath, expected)
        floors = self._floors(task)
        trials = [found for name in peers.NAMES if (found := try_settings(name, task, expected))]
        del expected
        finalists = [min(found, key=lambda trial: trial[1].seconds)[0] for found in trials]
        ours, *theirs = race([lath, *finalists], self.rounds)
        peer, fastest = min(zip(finalists, theirs, strict=True), key=lambda pair: pair[1].seconds)
        smallest = min(run.output_bytes for found in trials for _, run in found)
        return Row(
            job.name,
            duration(ours.seconds),
            f"{duration(fastest.seconds)} {peer.label}",
            ratio(fastest.seconds / ours.seconds),
            ratio(job.target),
            floors,
            megabytes(ours.peak_bytes, fastest.peak_bytes),
            "" if job.query or task.to_memory else megabytes(ours.output_bytes, smallest),
        )

    def _dialect(self, job: DialectJob) -> Row:
        sources = [self.inputs.get("trips", form) for form in (job.form, "csv")]
        pair = [Lath(self._task(source, ".parquet"), self.build / "lath") for source in sources]
        for lath in pair:
            check_lath(lath, answer(lath.task))
        ours, clean = race(pair, self.rounds)
        size, clean_size = (source.path.stat().st_size for source in sources)
        slowdown = ours.seconds / clean.seconds
        return Row(
            job.name,
            duration(ours.seconds),
            f"{duration(clean.seconds)} lath on the clean file",
            f"{slowdown:.2f}x the time" if job.by_time else f"{size / clean_size / slowdown:.0%} of bytes/s",
            f"at most {job.target}x" if job.by_time else f"{job.target:.0%}",
            f"read {duration(self._floor('read', sources[0].path))}",
            megabytes(ours.peak_bytes, clean.peak_bytes),
            megabytes(ours.output_bytes, clean.output_bytes),
        )

    def _kernel(self, job: KernelJob) -> Row:
        lines = self._native("bench_kernels", job.race, job.kind, job.count).splitlines()
        times = {name: float(seconds) for name, seconds in (line.split("\t") for line in lines)}
        peer = next(name for name in times if name.startswith(job.peer))
        return Row(
            job.name,
            duration(times["lath"]),
            f"{duration(times[peer])} {peer}",
            ratio(times[peer] / times["lath"]),
            ratio(job.target),
            f"fill {duration(times['fill'])}" if "fill" in times else "",
        )
