"""`lath stats`: exact figures against DuckDB, estimates against their stated errors, and the page."""

import json
import math
import random
import unicodedata
from collections import Counter

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from test_aggregate import INT64, POOLS, canonical, draw
from test_statistics import close_to

DISTINCT_ERROR = 0.03
RANK_ERROR = 0.015
WIDE_RANK_ERROR = 0.04


@pytest.fixture
def stats(lath, tmp_path):
    """The rows for a table, by name."""

    def run(table, *args, suffix="parquet", env=None):
        source = tmp_path / f"in.{suffix}"
        if suffix == "csv":
            pyarrow.csv.write_csv(table, source)
        else:
            pq.write_table(table, source, row_group_size=len(table) // 7 + 1)
        lath("stats", source, *args, "-o", tmp_path / "out.parquet", env=env)
        return {row["name"]: row for row in pq.read_table(tmp_path / "out.parquet").to_pylist()}

    return run


def histogram(row):
    return [int(count) for count in row["histogram"].split()]


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("rows", [1, 2, 6, 51, 3000])
def test_exact_figures_equal_duckdb(stats, suffix, rows):
    rng = random.Random(rows)
    makers = {
        "small": lambda: rng.randrange(-5, 6),
        "extreme": lambda: rng.choice(INT64),
        "cents": lambda: rng.randrange(10**4) / 100,
        "double": lambda: rng.gauss(1e6, 1),
        "odd": lambda: rng.choice([math.nan, -0.0, 0.0, 0.5, 1.5, 2.5, 3.5, 4.5]),
    }
    table = pa.table(
        {
            name: [None if i and rng.random() < 0.2 else make() for i in range(rows)]
            for name, make in makers.items()
        }
    )
    found = stats(table, "-j", 3, suffix=suffix, env={"LATH_TEST_PIECE_BYTES": "4096"})
    for name, row in found.items():
        figures = {"count": "count(v)", "nulls": "count(*) - count(v)", "distinct": "count(DISTINCT v)"}
        figures |= {"min": "min(v)", "max": "max(v)", "mean": "avg(v)", "median": "median(v)"}
        figures |= {"q1": "quantile_cont(v, 0.25)", "q3": "quantile_cont(v, 0.75)"}
        figures |= {} if name == "odd" else {"std": "stddev(v)"}  # DuckDB refuses NaN
        query = f"SELECT {', '.join(figures.values())} FROM t"
        expected = duckdb.from_arrow(pa.table({"v": table[name]})).query("t", query).fetchall()[0]
        for figure, wanted in zip(figures, expected, strict=True):
            value = row[figure] and float(row[figure])
            assert value == close_to(wanted and float(wanted), 1e-8), (name, figure)
        assert row["estimated"] is None
        assert name == "odd" or sum(histogram(row)) == row["count"]


def test_every_type(stats):
    rng = random.Random(1)
    table = pa.table({str(kind): draw(rng, kind, 400) for kind in POOLS})
    for name, row in stats(table, "-j", 3).items():
        counts = Counter(canonical(v) for v in table[name].to_pylist() if v is not None)
        assert (row["count"], row["nulls"]) == (counts.total(), table[name].null_count)
        assert row["distinct"] == len(counts)
        if row["top1_count"]:
            assert [row["top1_count"], row["top2_count"]] == [n for _, n in counts.most_common(2)]
        else:
            assert (row["median"] is not None) == bool(counts)


def test_plain_rows(lath):
    text = b"n,s,d\n1,b,2024-01-01\n2,a,2024-01-02\n4,b,\n9,,\n"
    assert lath("stats", stdin=text).out.splitlines() == [
        "name,type,count,nulls,distinct,min,max,mean,std,q1,median,q3,"
        "top1,top1_count,top2,top2_count,top3,top3_count,histogram,estimated",
        "n,int64,4,0,4,1,9,4.0,3.559026084010437,1.75,3.0,5.25,,,,,,,1 1 0 1 0 0 0 0 1,",
        "s,string,3,1,2,a,b,,,,,,b,2,a,1,,,,",
        "d,date,2,2,2,2024-01-01,2024-01-02,,,2024-01-01 06:00:00,2024-01-01 12:00:00,"
        "2024-01-01 18:00:00,,,,,,,1 1,",
    ]


def test_no_rows(lath):
    row = json.loads(lath("stats", "--format", "jsonl", stdin=b"a\n").out)
    assert (row["count"], row["nulls"], row["distinct"], row["min"]) == (0, 0, 0, None)
    assert "0 rows, 1 column\n" in lath("stats", "--format", "table", stdin=b"a\n").out


def test_nested_columns(stats):
    people = [{"age": 3, "pets": ["a", "b"]}, None, {"age": None, "pets": []}, {"age": 5, "pets": None}]
    found = stats(pa.table({"p": people, "raw": [b"\xff", b"\xff", b"a", None]}))
    assert {name: (r["count"], r["nulls"], r["distinct"], r["max"]) for name, r in found.items()} == {
        "p": (3, 1, None, None),
        "p.age": (2, 2, 2, "5"),
        "p.pets": (2, 2, None, None),
        "length(p.pets)": (2, 2, 2, "2"),
        "raw": (3, 1, 2, "\\xff"),
    }


def test_a_required_member_is_null_where_its_struct_is(stats):
    inner = pa.struct([pa.field("x", pa.int64(), nullable=False)])
    rows = [{"q": {"x": i} if i % 5 else None} if i % 3 else None for i in range(1000)]
    values = [i for i in range(1000) if i % 3 and i % 5]
    found = stats(pa.table({"p": pa.array(rows, pa.struct([("q", inner)]))}))["p.q.x"]
    assert (found["count"], found["nulls"], found["min"]) == (len(values), 1000 - len(values), "1")
    assert found["mean"] == pytest.approx(np.mean(values))


def check_estimates(row, values, rank_error):
    ranked = np.sort(values)
    assert row["estimated"] == "distinct q1 median q3 histogram"
    assert row["distinct"] == pytest.approx(len(np.unique(values)), rel=DISTINCT_ERROR)
    assert (float(row["min"]), float(row["max"])) == (ranked[0], ranked[-1])
    assert (row["mean"], row["std"]) == pytest.approx((values.mean(), values.std(ddof=1)), rel=1e-9)
    for figure, share in (("q1", 0.25), ("median", 0.5), ("q3", 0.75)):
        low, high = (
            ranked.searchsorted(float(row[figure]), side) / len(values) for side in ("left", "right")
        )
        assert low - rank_error <= share <= high + rank_error
    expected, _ = np.histogram(values, 16)
    assert histogram(row) == pytest.approx(expected.tolist(), abs=rank_error * len(values))


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_estimates_keep_their_errors_on_any_threads(stats, isas, suffix):
    rng, rows = np.random.default_rng(2), 200_000
    numbers = {
        "sorted": np.arange(rows) * 1000,
        "skewed": rng.lognormal(0, 2, rows),
        "periodic": np.where(np.arange(rows) % 2, rng.integers(0, 10**9, rows), 7),
    }
    common = "é" * 100
    words = [common if i % 4 == 0 else "b" if i % 10 == 1 else f"word {i}" for i in range(rows)]
    table = pa.table(numbers | {"words": words, "sparse": [None if i % 99 else i for i in range(rows)]})
    found = stats(table, "-j", 1, suffix=suffix)
    for threads, isa in enumerate(isas, 2):
        assert stats(table, "-j", threads, suffix=suffix, env={"LATH_ISA": isa}) == found
    for name, values in numbers.items():
        check_estimates(found[name], values, RANK_ERROR)
    text = found["words"]
    assert text["estimated"] == "distinct top1 top1_count top2 top2_count"
    assert (text["top1"], text["top2"], text["min"], text["max"]) == ("é" * 31 + "…", "b", "b", common)
    assert text["top1_count"] == pytest.approx(rows / 4, abs=RANK_ERROR * rows)
    assert text["distinct"] == pytest.approx(len(set(words)), rel=DISTINCT_ERROR)
    assert found["sparse"]["estimated"] is None


@pytest.mark.parametrize("threads", [1, 4])
def test_the_limit_of_exact_figures(stats, threads):
    rows = np.arange(65_537)
    found = stats(pa.table({"at": rows % 65_536, "past": rows}), "-j", threads)
    assert (found["at"]["distinct"], found["at"]["estimated"]) == (65_536, None)
    assert found["past"]["estimated"]


def test_a_thousand_columns(stats):
    rng = np.random.default_rng(3)
    columns = {f"c{i}": rng.integers(0, 2000 if i % 50 else 10**9, 6000) for i in range(1000)}
    found = stats(pa.table(columns), "-j", 3, "--memory", "256M")
    assert found == stats(pa.table(columns), "-j", 1)
    for i, (name, values) in enumerate(columns.items()):
        if i % 50:
            assert (found[name]["distinct"], found[name]["estimated"]) == (len(set(values.tolist())), None)
        else:
            check_estimates(found[name], values, WIDE_RANK_ERROR)


def test_the_page_fits_and_is_safe(lath, tmp_path):
    table = pa.table({"\x1b[2J" + "名" * 60: ["漢" * 70, "\x1b]0;x\a\n"] * 40_000, "n": range(80_000)})
    pq.write_table(table, tmp_path / "in.parquet")
    page = lath("stats", tmp_path / "in.parquet", "--format", "table").out
    widths = [sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in page.splitlines()]
    assert 78 < max(widths) <= 80
    assert page.replace("\n", "").isprintable()
    assert "median ~" in page
    assert page.endswith("80,000 rows, 2 columns  (~ marks an estimate)\n")
