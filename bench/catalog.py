"""What `make bench` measures, in order. A target is the least ratio of the peer's time to lath's."""

from collections.abc import Iterator
from datetime import datetime

from case import PARQUET, Case
from jobs import kernels
from jobs.challenge import ChallengeJob
from jobs.cluster import ClusterJob
from jobs.dialect import DialectJob
from jobs.growth import GrowthJob, TenfoldPeerJob
from jobs.head import HeadJob
from jobs.interfaces import MODULES, InterfaceJob
from jobs.machines import Avx2Job, PortableJob, ThreadsJob, portable_must_win
from jobs.peer import FROM_MEMORY, CompatJob, PeerJob
from jobs.small import CALLS, ImportJob, SmallCallJob, SmallCommandJob
from rig import Job
from shapes import SHAPES
from task import Filter, Query, Work

CONVERSIONS = {
    "csv-to-parquet": ("csv", Work()),
    "csv-to-arrow": ("csv", Work(".arrow")),
    "parquet-to-arrow": (PARQUET, Work(".arrow")),
    "arrow-to-parquet": (PARQUET, FROM_MEMORY),
    "parquet-to-csv": (PARQUET, Work(".csv")),
}
# In the order of CONVERSIONS.
TARGETS = {
    "trips": (5, 4, 1.5, 3, 4),
    "reviews": (1.5, 2, 1.2, 1.2, 1.3),
    "signals": (2, 2.5, 1.1, 1.5, 2),
    "wide": (4, 3, 1.3, 2.5, 3),
}


def extremes_and_mean(key: str, column: str) -> Query:
    return Query((key,), (("min", column), ("mean", column), ("max", column)))


BY_STATION = extremes_and_mean("column1", "column2")
BY_PAYMENT = Query(("payment", "from_zone"), (("sum", "total"), ("mean", "tip")))
BY_PICKUP = Query(("pickup",), (("sum", "total"),), few_groups=False)

# Under one row in 1,000 each: some in nearly every page, or all close together.
SCATTERED = Filter((("miles", ">", 20), ("payment", "=", "card")))
CLUSTERED = Filter(
    (("pickup", ">=", datetime(2024, 1, 3, 12)), ("pickup", "<", datetime(2024, 1, 3, 12, 30)))
)

WEATHER = PeerJob("agg/weather", Case("weather", "csv", Work(query=BY_STATION)), 18)
WEATHER_10K = PeerJob("agg/weather10k", Case("weather10k", "csv", Work(query=BY_STATION)), 15)
WHOLE = [
    *(
        PeerJob(f"{name}/{table}", Case(table, *conversion), targets[i])
        for i, (name, conversion) in enumerate(CONVERSIONS.items())
        for table, targets in TARGETS.items()
    ),
    PeerJob("agg/trips-csv", Case("trips", "csv", Work(query=BY_PAYMENT)), 6),
    PeerJob("agg/trips-parquet", Case("trips", PARQUET, Work(query=BY_PAYMENT)), 2),
    PeerJob("agg/trips-parquet-by-pickup", Case("trips", PARQUET, Work(query=BY_PICKUP)), 2),
    WEATHER_10K,
    WEATHER,
]
FILTERS = [
    PeerJob("filter/trips-csv", Case("trips", "csv", Work(where=SCATTERED)), 5),
    PeerJob("filter/trips-parquet", Case("trips", PARQUET, Work(where=SCATTERED)), 1.5),
    PeerJob("filter/trips-parquet-clustered", Case("trips", PARQUET, Work(where=CLUSTERED)), 1.5),
]
FORMS = {"csv": "csv", "parquet": PARQUET}


def other_work() -> Iterator[Job]:
    yield ChallengeJob("1brc/weather", WEATHER.case, 1)
    yield ChallengeJob("1brc/weather10k", WEATHER_10K.case, 1.3)
    for table in TARGETS:
        yield CompatJob(f"compat/{table}", Case(table, "csv", Work()), 3 if table == "trips" else 0)
    for table in SHAPES:
        yield PeerJob(f"parquet-to-arrow/{table}", Case(table, PARQUET, Work(".arrow")), 1)
    yield from FILTERS
    for name, form in FORMS.items():
        yield PeerJob(f"stats/trips-{name}", Case("trips", form, Work(profiles=True)), 3)
    for name in FORMS:
        yield PeerJob(f"small-files/{name}", Case("trips", f"files-{name}", Work()), 3)
    for key in ("payment", "from_zone"):
        yield PeerJob(f"partition/{key}", Case("trips", "csv", Work(partition_by=key)), 2)
    for form in ("crlf", "quoted", "semicolons", "day-first"):
        yield DialectJob(f"dialect/{form}", form, 0.6)
    yield DialectJob("dialect/misfit", "misfit", 1 / 2.2, per_byte=False)


INTERFACE_WORK = (
    "csv-to-parquet/trips",
    "parquet-to-csv/trips",
    "agg/weather",
    "agg/trips-parquet",
    "filter/trips-csv",
)
SMALL_CASES = {
    "read-csv": Case("trips", "csv", Work(".arrow")),
    "read-parquet": Case("trips", PARQUET, Work(".arrow")),
    "aggregate": Case("trips", "csv", Work(".arrow", BY_PAYMENT)),
    "convert": Case("trips", "csv", Work()),
}
SMALL_COMMANDS = [
    *(
        (command,)
        for command in ("convert", "cat", "head", "tail", "count", "schema", "meta", "stats", "check")
    ),
    ("agg", "--by=payment", "--count", "--mean=tip"),
]


def interfaces() -> Iterator[Job]:
    for job in WHOLE + FILTERS:
        if job.name in INTERFACE_WORK:
            yield from (InterfaceJob(f"through-{name}/{job.name}", job.case, name) for name in MODULES)
    yield ClusterJob("dask/convert", Case("trips", "csv", Work()))
    yield ClusterJob("dask/agg", Case("trips", "csv", Work(query=BY_PAYMENT)))
    for name, form in FORMS.items():
        for words in SMALL_COMMANDS:
            if form == PARQUET or words != ("meta",):
                yield SmallCommandJob(f"small/{words[0]}/{name}", form, words)
    for interface in CALLS:
        yield from (
            SmallCallJob(f"small/{interface}/{name}", case, interface) for name, case in SMALL_CASES.items()
        )
    yield ImportJob("small/python/import")
    yield HeadJob("head/10GB", 10 * 10**9, 0.020)


UNSEEN_QUERIES = {
    "lineitem": Query(("l_returnflag", "l_linestatus"), (("sum", "l_extendedprice"), ("mean", "l_discount"))),
    "flights": Query(("carrier", "origin", "dest"), (("mean", "arr_delay"), ("max", "dep_delay"))),
    "sparse-trips": Query(("payment", "passengers"), (("sum", "total"), ("mean", "tip"))),
    "quoted-reviews": Query(("product",), (("mean", "stars"), ("max", "day"))),
    "sparse-signals": Query(("clock",), (("mean", "ch0"), ("max", "ch7")), few_groups=False),
    "features": Query(("f1", "f149"), (("sum", "f99"), ("mean", "f100"))),
    "long-keys": extremes_and_mean("station", "temperature"),
    "short-keys": extremes_and_mean("station", "temperature"),
    "rides": BY_PAYMENT,
}
EVERY_CONVERSION = ("lineitem", "flights", "sparse-trips", "quoted-reviews", "sparse-signals", "features")


def unseen_job(name: str, case: Case) -> Job:
    has_csv = case.form.startswith("csv") or case.work.writes_csv
    return PeerJob(f"unseen/{name}", case, 2 if has_csv else 1, yields_to_codec=has_csv)


def unseen_agg(table: str, form: str) -> Job:
    return unseen_job(f"agg/{table}.{form}", Case(table, form, Work(query=UNSEEN_QUERIES[table])))


def unseen() -> Iterator[Job]:
    for table in EVERY_CONVERSION:
        yield from (unseen_job(f"{name}/{table}", Case(table, *how)) for name, how in CONVERSIONS.items())
        yield unseen_agg(table, "csv")
    yield from (unseen_agg(table, PARQUET) for table in ("lineitem", "flights"))
    yield from (unseen_agg(table, "csv") for table in ("long-keys", "short-keys"))
    for form in ("csv.gz", "csv.zst"):
        yield unseen_job(f"csv-to-parquet/rides.{form}", Case("rides", form, Work()))
        yield unseen_agg("rides", form)
    for form in ("gzip.parquet", "lz4.parquet", "polars.parquet", "duckdb.parquet"):
        yield unseen_job(f"parquet-to-arrow/rides.{form}", Case("rides", form, Work(".arrow")))
        yield unseen_agg("rides", form)


def other_machines() -> Iterator[Job]:
    yield from (Avx2Job(f"avx2/{job.name}", job.case) for job in WHOLE)
    yield from (PortableJob(f"portable/{job.name}", job.case) for job in WHOLE if portable_must_win(job.case))
    yield from (ThreadsJob(f"threads/{job.name}", job.case) for job in WHOLE)


def growth() -> Iterator[Job]:
    """Jobs on one input come together, since only one large file is kept at a time."""
    for job in sorted(WHOLE, key=lambda job: (job.case == WEATHER.case, job.case.table, job.case.form)):
        yield GrowthJob(f"growth/{job.name}", job.case)
    yield TenfoldPeerJob("growth/billion/weather", WEATHER.case, WEATHER.target)
    yield ChallengeJob("growth/billion/1brc", WEATHER.case, 1, is_tenfold=True)


JOBS: list[Job] = [
    *WHOLE,
    *other_work(),
    *interfaces(),
    *kernels.JOBS,
    *unseen(),
    *other_machines(),
    *growth(),
]
QUICK_JOBS: list[Job] = [*WHOLE, *FILTERS, *kernels.JOBS]
QUICK_JOBS += [job for job in JOBS if job.name.startswith("small/") or job.name.endswith("/flights")]
