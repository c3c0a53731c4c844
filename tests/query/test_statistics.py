"""`lath agg` with --std, --distinct, --median, --sort, date parts and --memory."""

import datetime as dt
import math
import random
from decimal import Decimal
from fractions import Fraction

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from test_aggregate import INT64, NUMBERS, POOLS, agg, canonical, draw, exact, order, rows_of

__all__ = ["agg"]

SMALL_PIECES = {"LATH_TEST_PIECE_BYTES": "2048"}


def close_to(value, error):
    return pytest.approx(value, rel=error, abs=5e-324, nan_ok=True) if isinstance(value, float) else value


def deviation(values):
    """The root of the exact variance, to 60 bits."""
    if len(values) < 2:
        return None
    if any(isinstance(v, float) and not math.isfinite(v) for v in values):
        return math.nan
    numbers = [exact(v) for v in values]
    mean = sum(numbers) / len(numbers)
    variance = sum((n - mean) ** 2 for n in numbers) / (len(numbers) - 1)
    root = Fraction(math.isqrt(int(variance * 4**1200)), 2**1200)
    return float(root) if root < 2**1024 else math.inf


def median(values):
    if not values:
        return None
    ranked = sorted(values, key=order)
    low, high = ranked[(len(ranked) - 1) // 2], ranked[len(ranked) // 2]
    if any(isinstance(v, float) and not math.isfinite(v) for v in (low, high)):
        return low + high
    middle = (exact(low) + exact(high)) / 2
    return float(middle) if isinstance(low, float) else middle


def grouped(table):
    groups = {}
    for key, value in zip(table["k"].to_pylist(), table["v"].to_pylist(), strict=True):
        groups.setdefault(key, []).extend([] if value is None else [value])
    return [groups[key] for key in sorted(groups, key=order)]


@pytest.mark.parametrize("kind", NUMBERS, ids=str)
def test_deviation_and_median_of_every_number_type(agg, kind):
    rng = random.Random(1)
    table = pa.table({"k": [rng.choice([None, *range(150)]) for _ in range(500)], "v": draw(rng, kind, 500)})
    result = agg(table, "--by", "k", "--std", "v", "--median", "v", "-j", 3, row_group_size=90)
    for values, row in zip(grouped(table), result.to_pylist(), strict=True):
        assert row["std_v"] == close_to(deviation(values), 1e-14)
        assert canonical(row["median_v"]) == canonical(median(values)) or row["median_v"] == median(values)


@pytest.mark.parametrize("kind", POOLS, ids=str)
@pytest.mark.parametrize("keys", [(), ("--by", "k")])
def test_distinct_of_every_type(agg, kind, keys):
    rng = random.Random(2)
    table = pa.table({"k": [rng.randrange(40 if keys else 1) for _ in range(300)], "v": draw(rng, kind, 300)})
    found = agg(table, *keys, "--distinct", "v", "-j", 3, row_group_size=50)["distinct_v"].to_pylist()
    assert found == [len(set(map(canonical, values))) for values in grouped(table)]


@pytest.mark.parametrize("seed", range(12))
def test_random_queries_equal_duckdb(agg, tmp_path, seed):
    rng = random.Random(seed)
    rows = [0, 1, 40, 3000][seed % 4]
    start = dt.datetime(1969, 11, 1)

    def column(kind, make):
        return pa.array([None if rng.random() < 0.1 and row else make() for row in range(rows)], kind)

    table = pa.table(
        {
            "word": column(pa.string(), lambda: "a shared prefix of some length/" + rng.choice("abcdé")),
            "at": column(pa.timestamp("us"), lambda: start + dt.timedelta(seconds=rng.randrange(10**8))),
            "big": column(pa.int64(), lambda: rng.choice(INT64)),
            "odd": column(pa.float64(), lambda: rng.choice([math.nan, -0.0, 0.0, 1.5, -2.25, 0.1])),
            "x": column(pa.float64(), lambda: rng.choice([rng.gauss(0, 9), rng.randrange(999) / 100])),
        }
    )
    part = rng.choice(["year", "month", "day", "hour", "weekday", "date"])
    sql_part = {"weekday": "isodow(t.at)", "date": "t.at::DATE"}.get(part, f"{part}(t.at)")
    keys = rng.sample([("word", "word"), (f"{part}(at)", sql_part), ("odd", "odd + 0")], seed % 3)
    direction, limit = rng.choice(["asc", "desc"]), rng.choice([3, 10**6])
    names = [sql for _, sql in keys]
    figures = "count(DISTINCT big) AS n, count(DISTINCT odd), median(odd), median(x), stddev(x), median(t.at)"
    query = (
        f"SELECT {', '.join([*names, figures])} FROM t GROUP BY ALL "
        f"ORDER BY {', '.join([f'n {direction}', *names])} LIMIT {limit}"
    )
    expected = duckdb.from_arrow(table).query("t", query).fetchall()
    args = ["--distinct", "big,odd", "--median", "odd,x", "--std", "x", "--median", "at"]
    args += ["--sort", f"distinct_big:{direction}", "-n", limit, "-j", 3]
    args += ["--by", ",".join(name for name, _ in keys)] if keys else []
    pyarrow.csv.write_csv(table, tmp_path / "table.csv")
    text = (tmp_path / "table.csv").read_text()
    types = ["--type", "at=timestamp[us]", "--type", "odd=float64", "--type", "x=float64"]
    for result in (agg(table, *args), agg(text, *args, *types, env=SMALL_PIECES)):
        for row, wanted in zip(result.to_pylist(), expected, strict=True):
            assert list(row.values()) == [close_to(value, 1e-9) for value in wanted]


@pytest.mark.parametrize("keys", [(), ("--by", "k")])
def test_deviation_under_a_huge_mean_on_any_threads(agg, isa, keys):
    rng = np.random.default_rng(3)
    columns = {
        "integers": 2**62 + rng.integers(0, 9, 2000),
        "cents": (10**13 + rng.integers(0, 99, 2000)) / 100,
        "doubles": 1e9 + rng.normal(0, 1e-4, 2000),
        "mixed": np.concatenate([np.round(rng.normal(0, 1, 500), places) for places in (0, 2, 9, 17)]),
    }
    table = pa.table({"k": [1] * 2000, **columns})
    args = [*keys, "--std", ",".join(columns)]
    one, many = (agg(table, *args, "-j", n, env={"LATH_ISA": isa}, row_group_size=100) for n in (1, 5))
    assert one == many
    for name, values in columns.items():
        assert one[f"std_{name}"][0].as_py() == pytest.approx(deviation(values.tolist()), rel=3e-16, abs=0)


@pytest.mark.parametrize(
    ("values", "middle"),
    [
        (pa.array([0.1, 0.2]), 0.15),
        (pa.array([1e308, 1.5e308]), 1.25e308),
        (pa.array([1, 2]), 1.5),
        (pa.array([2**63 - 2, 2**63 - 1]), Decimal(2**63 - 2) + Decimal("0.5")),
        (pa.array([Decimal("0.01"), Decimal("0.02")]), Decimal("0.015")),
        (pa.array([dt.date(1969, 12, 31), dt.date(1970, 1, 1)]), dt.datetime(1969, 12, 31, 12)),
        (pa.array([0, 1], pa.timestamp("ms")), dt.datetime(1970, 1, 1, microsecond=500)),
        (pa.array([0, 1], pa.time32("ms")), dt.time(microsecond=500)),
        (pa.array([-4, 2], pa.duration("us")), dt.timedelta(microseconds=-1)),
    ],
)
def test_median_between_two_values(agg, values, middle):
    assert agg(pa.table({"v": values}), "--median", "v")["median_v"].to_pylist() == [middle]


@pytest.mark.parametrize("unit", ["D", "ms", "us", "ns"])
def test_date_parts_equal_numpy(agg, isa, unit):
    reach = {"D": 2**31 - 1, "ms": 10**17}.get(unit, 2**63 - 10**15)
    rng = np.random.default_rng(4)
    ticks = np.concatenate([rng.integers(-reach, reach, 500), [-reach, reach], np.arange(-800, 800)])
    times = ticks.astype(f"datetime64[{unit}]")
    kind = pa.date32() if unit == "D" else pa.timestamp(unit, "UTC")
    column = pa.array(ticks.astype("int32" if unit == "D" else "int64")).cast(kind)
    days, months = times.astype("datetime64[D]"), times.astype("datetime64[M]")
    parts = {
        "year": times.astype("datetime64[Y]").astype(int) + 1970,
        "month": months.astype(int) % 12 + 1,
        "day": (days - months).astype(int) + 1,
        "weekday": (days.astype(int) + 3) % 7 + 1,
        "date": days.astype(int),
    } | ({} if unit == "D" else {"hour": times.astype("datetime64[h]").astype(int) % 24})
    table = pa.table({"row": range(len(ticks)), "t": column})
    result = agg(table, "--by", ",".join(["row", *(f"{p}(t)" for p in parts)]), env={"LATH_ISA": isa})
    for part, expected in parts.items():
        assert result[f"{part}_t"].cast(pa.int32()).to_pylist() == expected.tolist(), part


def test_a_part_in_a_local_zone_must_be_asked_for_in_utc(lath, agg, tmp_path):
    table = pa.table({"t": pa.array([3 * 3600], pa.timestamp("s", "America/New_York"))})
    assert agg(table, "--by", "utc_year(t),UTC_HOUR(t)").to_pylist() == [
        {"utc_year_t": 1970, "utc_hour_t": 3}
    ]
    pq.write_table(table, tmp_path / "local.parquet")
    assert "utc_year(" in lath("agg", tmp_path / "local.parquet", "--by", "year(t)", status=2).err
    assert "cannot take" in lath("agg", "--by", "utc_year(t)", stdin="t\n2024-03-01\n", status=2).err


@pytest.mark.parametrize("zone", ["+01:00", "-03:30"])
def test_parts_at_a_fixed_offset_are_local(agg, zone):
    seconds = [1704067200 + 1800 * n for n in range(-9, 9)]
    table = pa.table({"row": range(len(seconds)), "t": pa.array(seconds, pa.timestamp("s", zone))})
    local = [dt.datetime.fromtimestamp(s, dt.datetime.strptime(zone, "%z").tzinfo) for s in seconds]
    result = agg(table, "--by", "row,date(t),hour(t),utc_hour(t)").to_pydict()
    assert result["date_t"] == [t.date() for t in local]
    assert result["hour_t"] == [t.hour for t in local]
    assert result["utc_hour_t"] == [s // 3600 % 24 for s in seconds]


def test_a_key_may_be_in_double_quotes(agg):
    result = agg("Created at,n\n2024-03-01,1\n", "--by", 'month("Created at"),"n"')
    assert result.to_pylist() == [{"month_Created at": 3, "n": 1}]


def test_sorting_by_an_input_column_suggests_its_aggregate(lath):
    failed = lath("agg", "--by", "a", "--sum", "b", "--sort", "b:desc", stdin="a,b\nx,1\n", status=2)
    assert 'did you mean "sum_b"?' in failed.err


def test_a_made_name_gives_way_to_a_real_one(agg):
    assert agg("a,a_2\n1,2\n", "--by", "a,a,a_2").to_pylist() == [{"a": 1, "a_3": 1, "a_2": 2}]


def test_the_deviation_of_many_places_is_rounded_once(agg):
    values = [Decimal(f"{n}e-76") for n in (0, 7, 14)]
    found = agg(pa.table({"v": pa.array(values, pa.decimal256(76, 76))}), "--std", "v")["std_v"][0].as_py()
    assert found == math.sqrt(49e-152)


def test_a_real_column_wins_over_a_part(agg):
    result = agg("t,month(t)\n2024-03-01,x\n", "--by", "month(t),YEAR(t)")
    assert result.to_pylist() == [{"month(t)": "x", "year_t": 2024}]


@pytest.mark.parametrize("kind", POOLS, ids=str)
def test_sorting_by_every_type(agg, kind):
    table = pa.table({"k": range(200), "v": draw(random.Random(5), kind, 200)})
    rows = list(enumerate(table["v"].to_pylist()))
    valued, nulls = [r for r in rows if r[1] is not None], [r for r in rows if r[1] is None]
    for suffix, limit in (("", 1000), (":desc", 1000), (":desc", 30)):
        expected = sorted(valued, key=lambda row: order(row[1]), reverse=bool(suffix)) + nulls
        result = agg(table, "--by", "k", "--min", "v", "--sort", f"min_v{suffix}", "-n", limit, "-j", 3)
        assert result["k"].to_pylist() == [key for key, _ in expected[:limit]]


def test_many_groups_sorted_with_medians(agg):
    rng = np.random.default_rng(6)
    table = pa.table({"k": rng.integers(0, 10**5, 3 * 10**5), "v": rng.integers(0, 10**6, 3 * 10**5)})
    query = "SELECT k, median(v) m, count(DISTINCT v) FROM t GROUP BY k ORDER BY m DESC, k"
    args = ["--by", "k", "--median", "v", "--distinct", "v", "--sort", "2:desc", "-j", 3]
    result = agg(table, *args, row_group_size=30_000)
    assert rows_of(result) == rows_of(pa.table(duckdb.from_arrow(table).query("t", query).arrow()))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--median", "s"], 'cannot take the median of column "s"'),
        (["--std", "d"], 'cannot take the std of column "d"'),
        (["--by", "hour(d)"], 'cannot take the hour of column "d"'),
        (["--by", "month(s)"], 'cannot take the month of column "s"'),
        (["--by", "week(d)"], "the parts of a date are"),
        (["--count", "--sort", "cuont"], '"count"'),
    ],
)
def test_wrong_usage(lath, args, message):
    assert message in lath("agg", *args, stdin=b"s,d\nx,2024-01-01\n", status=2).err


@pytest.mark.parametrize("args", [("agg", "--by", "k"), ("agg", "--distinct", "k"), ("stats",)])
def test_memory_limit(lath, tmp_path, args):
    pq.write_table(pa.table({"k": np.random.default_rng(7).random(200_000)}), tmp_path / "in.parquet")
    args = [*args, tmp_path / "in.parquet", "-o", tmp_path / "out.csv", "-j", 2]
    error = lath(*args, "--memory", "1M", status=1).err
    assert "limit of 1024 KiB" in error
    assert "--memory 2048K" in error
    assert not (tmp_path / "out.csv").exists()
    lath(*args, "--memory", "64M")
