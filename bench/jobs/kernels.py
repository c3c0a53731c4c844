"""The kernels on one core and each instruction set, as bench/native/kernels.c races them."""

import os
import subprocess
from dataclasses import dataclass
from functools import cache

from report import duration, ratio
from result import Result
from rig import Rig

MOST_VALUES = 65_536
COUNTS = (MOST_VALUES, 4096, 64, 7, 1)

# The seconds of each runner on each instruction set, the best first. A peer has only the set "".
Times = dict[str, dict[str, float]]


@cache
def hold(rig: Rig, race: str, kind: str, count: int) -> Times:
    command = [str(rig.build / "bench" / "bench_kernels"), race, kind, str(count)]
    output = subprocess.check_output(command, text=True, env=os.environ | {"LD_LIBRARY_PATH": str(rig.rust)})
    times: Times = {}
    for name, isa, seconds in (line.split("\t") for line in output.splitlines()):
        times.setdefault(name, {})[isa] = float(seconds)
    return times


def on_best(times: dict[str, float]) -> float:
    return next(iter(times.values()))


@dataclass(frozen=True)
class KernelJob:
    """One row: the best instruction set on the first of `counts`, and a note of the other sets and counts.

    `peer` is the start of a runner's name. Of several `kinds`, the one with the worst ratio counts.
    """

    name: str
    race: str
    kinds: tuple[str, ...]
    peer: str
    target: float = 0
    counts: tuple[int, ...] = COUNTS

    def _peer_name(self, times: Times) -> str:
        return next(name for name in times if name.startswith(self.peer))

    def _ratio(self, times: Times, isa: str = "") -> float:
        ours, theirs = times["lath"], times[self._peer_name(times)]
        return theirs.get(isa, on_best(theirs)) / ours.get(isa, on_best(ours))

    def _worst(self, rig: Rig, count: int) -> Times:
        return min((hold(rig, self.race, kind, count) for kind in self.kinds), key=self._ratio)

    def measure(self, rig: Rig) -> Result:
        times = self._worst(rig, self.counts[0])
        peer = self._peer_name(times)
        notes = [
            f"{isa} {duration(seconds)}, {ratio(self._ratio(times, isa))}"
            for isa, seconds in list(times["lath"].items())[1:]
        ]
        if not rig.quick:
            notes += [f"{n:,}: {ratio(self._ratio(self._worst(rig, n)))}" for n in self.counts[1:]]
        return Result(
            self.name,
            on_best(times["lath"]),
            peer,
            on_best(times[peer]),
            self.target,
            floors={"fill": on_best(times["fill"])} if "fill" in times else {},
            note="; ".join(notes),
        )


DELTA_DECODE = {
    "int32-narrow": 6,
    "int32-wide": 6,
    "int32-constant": 2,
    "int64-narrow": 4,
    "int64-wide": 4,
    "int64-constant": 2,
}
DELTA_ENCODE = {"int32-narrow": 8, "int32-wide": 8, "int64-narrow": 8, "int64-wide": 8, "int64-bursty": 8}
# Values to a block and miniblocks in it: of parquet-java and lath, of Arrow C++ and arrow-rs, and of DuckDB.
BURSTY = ("int64-bursty-128x4", "int64-bursty-256x4", "int64-bursty-2048x8")
BIT_OFFSETS = ("0", "3", "7")
NARROW_BITS = ("11",)
ONLY_MOST = (MOST_VALUES,)

JOBS = [
    *(KernelJob(f"delta-decode/{k}", "delta-decode", (k,), "Arrow C++", x) for k, x in DELTA_DECODE.items()),
    KernelJob("delta-decode/int64-bursty", "delta-decode", BURSTY, "Arrow C++", 4, COUNTS[:2]),
    *(
        KernelJob(f"delta-decode-rs/{k}", "delta-decode", (k,), "arrow-rs", 0 if "constant" in k else 2)
        for k in DELTA_DECODE
    ),
    KernelJob("delta-decode-rs/int64-bursty", "delta-decode", BURSTY, "arrow-rs", 2, COUNTS[:2]),
    KernelJob("delta-design/coalescing", "delta-design", NARROW_BITS, "widths that", counts=ONLY_MOST),
    KernelJob("delta-design/fusing", "delta-design", NARROW_BITS, "two passes", counts=ONLY_MOST),
    *(KernelJob(f"delta-encode/{k}", "delta-encode", (k,), "Arrow C++", x) for k, x in DELTA_ENCODE.items()),
    *(KernelJob(f"bitmap/{n}", "bitmap", BIT_OFFSETS, "multiply", 4, (n,)) for n in COUNTS[:2]),
    *(KernelJob(f"bitmap/{n}", "bitmap", BIT_OFFSETS, "bit by bit", 1, (n,)) for n in COUNTS[2:]),
    KernelJob("decimal/tenths", "decimal", ("tenths",), "unvalidated SWAR", 2),
    KernelJob("decimal/doubles", "decimal", ("doubles",), "strtod", 10),
]
