"""`lath agg` against DuckDB, and against Python's fractions where a result must be exact."""

import datetime as dt
import math
import random
import struct
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

INT64 = [-(2**63), 2**63 - 1, -1, 0, 1, 2**53 + 1]
FLOATS = [math.nan, -math.nan, math.inf, -math.inf, 0.0, -0.0, 0.5, -0.5, 6e-8, -1024.0, 65504.0]
TEXTS = ["", "\0", "a", "a\0", "é", "\U0001f600", "\uffee"] + ["x" * n for n in (7, 8, 14, 15, 16, 64, 65)]
TEXTS += ["x" * 90 + end for end in ("", "a", "b")] + ["x" * 40 + "y" + "x" * 50]


def decimals(digits, scale):
    top = 10**digits - 1
    return [Decimal(f"{n}e-{scale}") for n in (-top, top, -1, 0, 1, 255, 256, top // 7)]


POOLS = {
    pa.bool_(): [False, True],
    pa.int8(): [-128, -1, 0, 127],
    pa.int16(): [-(2**15), -1, 0, 2**15 - 1],
    pa.int32(): [-(2**31), -1, 0, 2**31 - 1],
    pa.int64(): INT64,
    pa.uint8(): [0, 127, 255],
    pa.uint16(): [0, 1, 2**16 - 1],
    pa.uint32(): [0, 1, 2**32 - 1],
    pa.uint64(): [0, 1, 2**63 - 1, 2**63, 2**64 - 1],
    pa.float16(): FLOATS,
    pa.float32(): [*FLOATS, 0.1, 3e38],
    pa.float64(): [*FLOATS, 0.1, 1e300, -5e-324, 123456789012.345],
    pa.decimal128(18, 3): decimals(18, 3),
    pa.decimal128(33, 10): decimals(33, 10),
    pa.decimal256(70, 40): decimals(70, 40),
    pa.date32(): [dt.date(1, 1, 1), dt.date(1969, 12, 31), dt.date(2024, 2, 29)],
    pa.time32("ms"): [dt.time(0), dt.time(23, 59, 59)],
    pa.time64("us"): [dt.time(0), dt.time(12, 0, 0, 1)],
    pa.timestamp("us"): [dt.datetime(1900, 1, 1), dt.datetime(1970, 1, 1), dt.datetime(2030, 5, 6, 7, 8, 9)],
    pa.string(): TEXTS,
    pa.binary(): [b"", b"\0", b"\xff", b"\x80" * 20, b"\x7f" * 20],
    pa.binary(3): [b"\0\0\0", b"\xff\0\0", b"\0\0\xff"],
    pa.null(): [None],
}
NUMBERS = [t for t in POOLS if pa.types.is_integer(t) or pa.types.is_floating(t) or pa.types.is_decimal(t)]


def draw(rng, kind, rows):
    values = [rng.choice([None, *POOLS[kind]]) for _ in range(rows)]
    return pa.array(values).cast(kind) if kind == pa.float16() else pa.array(values, kind)


@pytest.fixture
def agg(lath, tmp_path):
    """Aggregates a table, which is written as Parquet, or CSV text."""

    def run(data, *args, env=None, **write_options):
        source = tmp_path / ("in.csv" if isinstance(data, str) else "in.parquet")
        if isinstance(data, str):
            source.write_text(data)
        else:
            pq.write_table(data, source, **({"row_group_size": 700} | write_options))
        lath("agg", source, *args, "-o", tmp_path / "out.parquet", env=env)
        return pq.read_table(tmp_path / "out.parquet")

    return run


def rows_of(table):
    """Floats become text, so that NaN equals itself and -0.0 differs from 0.0."""
    rows = zip(*(column.to_pylist() for column in table.columns), strict=True)
    return [tuple(repr(v) if isinstance(v, float) else v for v in row) for row in rows]


def order(value):
    if value is None:
        return (2,)
    return (1,) if value != value else (0, value + 0.0 if isinstance(value, float) else value)


def canonical(value):
    return repr(value + 0.0) if isinstance(value, float) else value


def exact(value):
    if isinstance(value, float):
        _, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
        if exponent >= -9 and len(digits) + max(exponent, 0) <= 15:
            return Fraction(repr(value))
    return Fraction(value)


def quotient(values, count):
    if beyond := [v for v in values if isinstance(v, float) and not math.isfinite(v)]:
        return sum(beyond)
    total = sum(map(exact, values)) / count
    try:
        return float(total)
    except OverflowError:
        return math.inf if total > 0 else -math.inf


def figure(statistic, values):
    values = [v for v in values if v is not None]
    if not values:
        return None
    if statistic in ("min", "max"):
        return canonical({"min": min, "max": max}[statistic](values, key=order))
    if statistic == "sum" and not isinstance(values[0], float):
        return sum(map(Fraction, values))
    return canonical(quotient(values, len(values) if statistic == "mean" else 1))


def expected(table, keys, statistics):
    groups = defaultdict(list)
    for row in table.to_pylist():
        groups[tuple(order(row[key]) for key in keys)].append(row)
    return [
        (
            *(canonical(rows[0][key]) for key in keys),
            len(rows),
            *(figure(statistic, [row["v"] for row in rows]) for statistic in statistics),
        )
        for _, rows in sorted(groups.items())
    ]


def check(agg, table, keys, statistics, **write_options):
    args = ["--by", ",".join(keys)] if keys else []
    args += ["--count", *(word for statistic in statistics for word in (f"--{statistic}", "v"))]
    result = agg(table, *args, "-j", 3, **write_options)
    assert rows_of(result) == expected(table, keys, statistics)
    return result


ALL = ["sum", "min", "max", "mean"]


@pytest.mark.parametrize("kind", POOLS, ids=str)
@pytest.mark.parametrize("use_dictionary", [False, True])
def test_every_flat_type_as_key_and_as_value(agg, kind, use_dictionary):
    rng = random.Random(1)
    table = pa.table(
        {
            "k": draw(rng, kind, 2000),
            "g": [rng.randrange(500) for _ in range(2000)],
            "v": draw(rng, kind, 2000),
        }
    )
    for keys in (["k"], ["g"]):
        result = check(
            agg, table, keys, ALL if kind in NUMBERS else ["min", "max"], use_dictionary=use_dictionary
        )
        assert result.schema.field("min_v").type == kind


@pytest.mark.parametrize("seed", range(12))
def test_several_keys(agg, seed):
    rng = random.Random(seed)
    columns = {f"k{i}": draw(rng, rng.choice(list(POOLS)), 1500) for i in range(seed)}
    table = pa.table(columns | {"v": draw(rng, rng.choice(NUMBERS), 1500)})
    check(agg, table, list(columns), rng.sample(ALL, rng.randint(1, 4)), use_dictionary=seed % 2 == 0)


DOUBLES = {
    "any bits": lambda rng: struct.unpack("d", rng.randbytes(8))[0],
    "uniform": lambda rng: rng.uniform(-1e6, 1e6),
    "cancelling": lambda rng: rng.choice([1e300, -1e300, 1e-300, 1.0, 2.0**-53, 0.1]),
    "subnormal": lambda rng: rng.randint(-9, 9) * 5e-324,
    "overflowing": lambda rng: rng.choice([1.7e308, -1.7e308, 1e292]),
    "short": lambda rng: round(rng.uniform(-1, 1) * 10 ** rng.randint(0, 15), rng.randint(0, 9)),
    "large short": lambda rng: rng.randrange(9 * 10**14, 10**15) / 100,
}


@pytest.mark.parametrize("kind", DOUBLES)
def test_float_sums_are_rounded_once(agg, kind):
    rng = random.Random(2)
    rows = 25_000 if kind == "large short" else 3000
    table = pa.table(
        {"k": [rng.randrange(300) for _ in range(rows)], "v": [DOUBLES[kind](rng) for _ in range(rows)]}
    )
    check(agg, table, ["k"], ALL)
    check(agg, table, [], ALL, row_group_size=rows)


def test_csv_and_parquet_agree_whatever_the_batches_hold(agg):
    rng = random.Random(3)
    cells = [f"{rng.uniform(-99, 99):.{places}f}" for places in (1, 4, 0, 9, 2) for _ in range(4000)]
    cells[5000], cells[9000], cells[17000] = "0.30000000000000004", "", "1e-20"
    keys = [rng.randrange(20) for _ in cells]
    table = pa.table({"k": keys, "v": [float(cell) if cell else None for cell in cells]})
    text = "k,v\n" + "".join(f"{key},{cell}\n" for key, cell in zip(keys, cells, strict=True))
    from_csv = agg(text, "--by", "k", "--count", "--sum", "v", "--min", "v", "--max", "v", "--mean", "v")
    assert from_csv.equals(check(agg, table, ["k"], ALL))


def test_decimal_keys_of_csv_group_by_value(agg):
    result = agg("k\n1.50\n-0.0\n1.5\n0\n" + "2\n" * 9000 + "1.5\nNaN\n", "--by", "k", "--count")
    assert rows_of(result) == [("0.0", 2), ("1.5", 3), ("2.0", 9000), ("nan", 1)]


@pytest.fixture(scope="module")
def many_groups():
    rng = np.random.default_rng(4)
    rows = 120_000
    numbers = rng.integers(0, 90_000, rows)
    return pa.table(
        {
            "even": pa.array(numbers * 1_000_000, mask=numbers == 7),
            "skewed": np.where(numbers % 1000 == 0, -(numbers**3), numbers),
            "url": [f"https://example.org/{n % 3}/a/long/shared/path/{n}" for n in numbers],
            "small": rng.integers(0, 5, rows),
            "v": pa.array(rng.integers(-(2**62), 2**62, rows), mask=rng.random(rows) < 0.1),
            "x": rng.normal(size=rows),
        }
    )


@pytest.mark.parametrize("keys", ["even", "skewed", "url", "small,url,even"])
def test_many_groups_equal_duckdb(agg, many_groups, keys):
    args = ["--by", keys, "--count", "--sum", "v", "--min", "v", "--max", "url"]
    result = agg(many_groups, *args, "-j", 4, row_group_size=10_000)
    want = duckdb.from_arrow(many_groups).query(
        "t",
        f"select {keys}, count(*), sum(v), min(v), max(url) from t group by all order by {keys} nulls last",
    )
    want = pa.table(want).rename_columns(result.column_names)
    assert result.equals(want.cast(result.schema))


def test_bytes_do_not_depend_on_threads_or_instruction_set(lath, isas, many_groups, tmp_path):
    pq.write_table(many_groups, tmp_path / "in.parquet", row_group_size=7000)
    for keys in ("small", "url"):
        args = [
            "agg",
            tmp_path / "in.parquet",
            "--by",
            keys,
            "--sum",
            "x,v",
            "--mean",
            "x",
            "--format=parquet",
        ]
        runs = [(isas[-1], 1), (isas[-1], 7), *((isa, 2) for isa in isas)]
        assert len({lath(*args, "-j", n, env={"LATH_ISA": isa}).stdout for isa, n in runs}) == 1


def test_an_integer_sum_widens_only_when_a_group_needs_it(agg):
    top = 2**63 - 1
    fits = agg(pa.table({"v": [top, top, -top]}), "--sum", "v")
    assert fits.equals(pa.table({"sum_v": [top]}))
    widened = agg(pa.table({"v": [top, 1]}), "--sum", "v")
    assert widened.equals(pa.table({"sum_v": pa.array([2**63], pa.decimal128(38, 0))}))


@pytest.mark.parametrize("sign", [1, -1])
def test_sums_stay_exact_as_they_outgrow_a_word(agg, sign):
    """Rows of the null key come first, so its sum is already large when there are other groups."""
    rows = 60_000
    keys = [None if row < 20_000 or row % 7 == 0 else row % 2 for row in range(rows)]
    values = [None if row % 11 == 0 else sign * (2**48 + 2**47 + row) for row in range(rows)]
    check(agg, pa.table({"k": keys, "v": values}), ["k"], ["sum", "min", "max"])


def test_a_sum_past_38_digits_is_an_error(lath, tmp_path):
    pq.write_table(pa.table({"v": pa.array([10**38 - 1, 1], pa.decimal128(38, 0))}), tmp_path / "in.parquet")
    assert "more than 38 digits" in lath("agg", tmp_path / "in.parquet", "--sum", "v", status=1).err
    assert lath("agg", tmp_path / "in.parquet", "--mean", "v").out == "mean_v\n5.0e+37\n"


def test_no_rows(agg):
    table = pa.table({"k": pa.array([], pa.string()), "v": pa.array([], pa.int64())})
    assert rows_of(agg(table, "--count", "--sum", "v", "--min", "k")) == [(0, None, None)]
    assert agg(table, "--by", "k", "--mean", "v").to_pydict() == {"k": [], "mean_v": []}


def test_columns_come_in_the_order_asked_with_distinct_names(lath):
    args = ["--max", "v", "--by", "count", "--count", "--sum", "v,ok", "--max", "v"]
    out = lath("agg", *args, stdin="count,v,ok\nb,1,true\n,5,false\nb,2,true\n").out
    assert out == "count,max_v,count_2,sum_v,sum_ok,max_v_2\nb,2,2,3,2,2\n,5,1,5,0,5\n"


def test_summing_text_names_the_cell_that_made_it_text(lath):
    err = lath("agg", "--sum", "v", stdin="k,v\n" + "a,1\n" * 20 + "a,twelve\n", status=2).err
    assert 'cannot take the sum of column "v"' in err
    assert "twelve" in err.split("cannot take")[1]


def test_a_column_that_starts_empty_can_be_summed(agg):
    assert rows_of(agg("k,v\n" + "a,\n" * 600_000 + "a,2\n", "--sum", "v")) == [(2,)]


@pytest.mark.parametrize("rows", [0, 2, 300_000])
def test_column_without_values_adds_up_as_nulls(lath, rows):
    figures = ["--count", "--sum", "v", "--mean", "v", "--std", "v", "--median", "v", "--max", "v"]
    found = lath("agg", *figures, stdin="id,v\n" + "1000,\n" * rows).out
    assert found == f"count,sum_v,mean_v,std_v,median_v,max_v\n{rows},,,,,\n"
