"""What `make bench` measures. A target is how many times faster than the peer lath should be."""

from dataclasses import dataclass
from datetime import datetime

import folders
import interfaces
from cluster import ClusterJob
from head import HeadJob
from stats import STATS_JOBS, StatsJob
from task import Filter, Query


@dataclass(frozen=True)
class TableJob:
    """lath beside the fastest peer. `form` names the input, as `Inputs.get` takes it."""

    name: str
    table: str
    form: str
    output_suffix: str
    target: float | None
    query: Query | None = None
    options: tuple[str, ...] = ()
    where: Filter | None = None
    from_memory: bool = False


@dataclass(frozen=True)
class DialectJob:
    """lath on a respelling of `trips` beside lath on the clean file, to Parquet."""

    name: str
    form: str
    target: float
    by_time: bool = False  # the target is the most time, not the fewest bytes per second


@dataclass(frozen=True)
class KernelJob:
    """A race of bench/native/kernels.c. `peer` is the start of a runner's name."""

    name: str
    race: str
    kind: str
    count: int
    peer: str
    target: float | None


Job = (
    TableJob
    | folders.FolderJob
    | ClusterJob
    | DialectJob
    | HeadJob
    | KernelJob
    | StatsJob
    | interfaces.AnyJob
)

TO_PARQUET = {"trips": 5, "reviews": 1.5, "signals": 2, "wide": 4}
TO_COMPATIBLE_PARQUET = {"trips": 3, "reviews": None, "signals": None, "wide": None}
TO_CSV = {"trips": 4, "reviews": 1.3, "signals": 2, "wide": 3}
CSV_TO_ARROW = {"trips": 4, "reviews": 2, "signals": 2.5, "wide": 3}
PARQUET_TO_ARROW = {"trips": 1.5, "reviews": 1.2, "signals": 1.1, "wide": 1.3}
PARQUET_TO_ARROW |= {"nested": 1, "nullable": 1, "delta-strings": 1}
FROM_ARROW = {"trips": 3, "reviews": 1.2, "signals": 1.5, "wide": 2.5}

BY_STATION = Query(("column1",), (("min", "column2"), ("mean", "column2"), ("max", "column2")))
BY_PAYMENT_AND_ZONE = Query(("payment", "from_zone"), (("sum", "total"), ("mean", "tip")))
BY_PICKUP = Query(("pickup",), (("sum", "total"),))

# Under one row in 1,000 each: some in nearly every page, or all close together.
SCATTERED = Filter((("miles", ">", 20), ("payment", "=", "card")))
CLUSTERED = Filter(
    (("pickup", ">=", datetime(2024, 1, 3, 12)), ("pickup", "<", datetime(2024, 1, 3, 12, 30)))
)

VALUES = 65_536
DELTA_DECODE = {
    "int32-narrow": 6,
    "int32-wide": 6,
    "int32-constant": 2,
    "int64-narrow": 4,
    "int64-wide": 4,
    "int64-constant": 2,
}
DELTA_ENCODE = {"int32-narrow": 8, "int32-wide": 8, "int64-narrow": 8, "int64-wide": 8}
BIT_OFFSET = "3"

JOBS: list[Job] = [
    *(TableJob(f"csv-to-parquet/{t}", t, "csv", ".parquet", x) for t, x in TO_PARQUET.items()),
    *(
        TableJob(f"csv-to-parquet-compat/{t}", t, "csv", ".parquet", x, options=("--compat",))
        for t, x in TO_COMPATIBLE_PARQUET.items()
    ),
    *(TableJob(f"parquet-to-csv/{t}", t, "parquet", ".csv", x) for t, x in TO_CSV.items()),
    *(TableJob(f"csv-to-arrow/{t}", t, "csv", ".arrow", x) for t, x in CSV_TO_ARROW.items()),
    *(TableJob(f"parquet-to-arrow/{t}", t, "parquet", ".arrow", x) for t, x in PARQUET_TO_ARROW.items()),
    *(
        TableJob(f"arrow-to-parquet/{t}", t, "parquet", ".parquet", x, from_memory=True)
        for t, x in FROM_ARROW.items()
    ),
    TableJob("agg/weather", "weather", "csv", ".parquet", 18, BY_STATION),
    TableJob("agg/weather10k", "weather10k", "csv", ".parquet", 15, BY_STATION),
    TableJob("agg/trips-csv", "trips", "csv", ".parquet", 6, BY_PAYMENT_AND_ZONE),
    TableJob("agg/trips-parquet", "trips", "parquet", ".parquet", 2, BY_PAYMENT_AND_ZONE),
    TableJob("agg/trips-parquet-by-pickup", "trips", "parquet", ".parquet", 2, BY_PICKUP),
    TableJob("filter/trips-csv", "trips", "csv", ".parquet", 5, where=SCATTERED),
    TableJob("filter/trips-parquet", "trips", "parquet", ".parquet", 1.5, where=SCATTERED),
    TableJob("filter/trips-parquet-clustered", "trips", "parquet", ".parquet", 1.5, where=CLUSTERED),
    *STATS_JOBS,
    *(DialectJob(f"dialect/{form}", form, 0.6) for form in ("crlf", "quoted", "semicolons", "day-first")),
    DialectJob("dialect/misfit", "misfit", 2.2, by_time=True),
    *folders.JOBS,
    *interfaces.JOBS,
    ClusterJob("dask/convert"),
    ClusterJob("dask/agg", BY_PAYMENT_AND_ZONE),
    HeadJob("head/10GB", 10 * 10**9, 0.020),
    *(KernelJob(f"delta-decode/{k}", "delta-decode", k, VALUES, "Arrow", x) for k, x in DELTA_DECODE.items()),
    *(KernelJob(f"delta-encode/{k}", "delta-encode", k, VALUES, "Arrow", x) for k, x in DELTA_ENCODE.items()),
    *(KernelJob(f"bitmap/{n}", "bitmap", BIT_OFFSET, n, "multiply", 4) for n in (VALUES, 4096)),
    *(KernelJob(f"bitmap/{n}", "bitmap", BIT_OFFSET, n, "bit by bit", 1) for n in (64, 7, 1)),
    KernelJob("decimal/tenths", "decimal", "tenths", VALUES, "unvalidated SWAR", 2),
    KernelJob("decimal/doubles", "decimal", "doubles", VALUES, "strtod", 10),
]
