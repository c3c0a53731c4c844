"""What a --where expression means, and how a mistake in it is shown."""

import random
import re
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from random_filters import passing_ids

BIG = 10**70
TABLE = pa.table(
    {
        "id": [0, 1, 2],
        "n": [2**53, 2**53 + 1, 2**63 - 1],
        "x": [2.0**53, 2.0**53, 2.0**63],
        "single": pa.array([0.1, 0.5, float("inf")], pa.float32()),
        "half": np.array([0.1, -0.0, np.nan], np.float16),
        "wide": pa.array([Decimal(-BIG), Decimal("0.1"), Decimal(BIG)], pa.decimal256(76, 2)),
        "date": pa.array([-1, 0, 19782], pa.date32()),
        "ns": pa.array([-1, 0, 1], pa.timestamp("ns")),
        "utc": pa.array(
            [datetime(2024, 1, 1, hour, tzinfo=UTC) for hour in range(3)], pa.timestamp("us", "UTC")
        ),
        "local": pa.array([0, 3600, 5 * 3600], pa.timestamp("s", "America/New_York")),
        "took": pa.array([timedelta(hours=hours) for hours in (-1, 1, 36)], pa.duration("ms")),
        "raw": [b"\x00\xff", b"a", b"a\x00"],
        "uuid": pa.array([bytes(16), bytes(range(16)), b"\xff" * 16], pa.binary(16)),
        'say "hi"': ["a", "b", None],
        "list": [[1], None, []],
    }
)


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("filter") / "t.parquet"
    pq.write_table(TABLE, path, row_group_size=2)
    return path


@pytest.mark.parametrize(
    ("where", "ids"),
    [
        ("n = 9007199254740993", [1]),
        ("n = 9.007199254740993e15", [1]),
        ("n > 9007199254740992.000000000000000000000000000000000000000001", [1, 2]),
        ("n < 9223372036854775807.5 and n > -1e400 and n < 'nan'", [0, 1, 2]),
        ("id > 1e-999999", [1, 2]),
        ("id > -.5 and id <= +1.", [0, 1]),
        ("id = '1'", [1]),
        ("n = x", [0]),
        ("n < x", [2]),
        ("single = 0.1", [0]),
        ("single = 1e-1", []),
        ("single > 1e400", [2]),
        ("half = 0.1 or half = 0", [0, 1]),
        ("half > 'inf'", [2]),
        (f"wide = {BIG} or wide < -{BIG - 1}.999", [0, 2]),
        ("wide > n", [2]),
        ("wide < single", [0, 1, 2]),
        ("date < '1970-01-01 00:00:00.000000001'", [0, 1]),
        ("date = timestamp '2024-02-29 00:00:01'", []),
        ("date >= date '2024-02-29'", [2]),
        ("ns between '0001-01-01' and '9999-12-31'", [0, 1, 2]),
        ("ns > date", [0]),
        ("utc = '2024-01-01T02:00:00+01:00' or utc = '2024-01-01 02:00'", [1, 2]),
        ("local < '1970-01-01 00:00-05:00' and local < utc and date < utc", [0, 1]),
        ('"2" = "3"', [0]),
        ("took > '1:00:00.0000001'", [2]),
        ("took < '-0:30:00'", [0]),
        (r"raw in ('\x00\xFF', 'a')", [0, 1]),
        ("raw > 'a'", [2]),
        ("uuid = '00010203-0405-0607-0809-0a0b0c0d0e0f'", [1]),
        ('"say ""hi""" != \'a\'', [1]),
        ("ID == 1\nOR list IS NULL", [1]),
        ("1 in (id, n)", [1]),
        ("id not in (1, null)", []),
        ("id in (null, 1, n)", [1]),
        ("not (id = null) or null is not null", []),
        ("true and not false", [0, 1, 2]),
        ("(" * 100 + "id = 1" + ")" * 100, [1]),
        ("id in (" + ",".join(map(str, range(2, 15000))) + ")", [2]),
        (" or ".join(f"id={n}" for n in range(2, 5000)), [2]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_meaning(lath, table, where, ids):
    assert passing_ids(lath, table, where) == ids


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("id = 1 or^", "expected a column or a value, found the end"),
        ("id = 1 ^id", "expected `and` or `or`, found id"),
        ("(id = 1^", "expected `and`, `or` or `)`"),
        ("id = 1 ^&& n = 2", "found &&"),
        ("id ^~ 1", "expected a comparison"),
        ("id^", "expected a comparison"),
        ("id not ^= 1", "expected `in`, `between` or `like`"),
        ("id in (1, ^)", "expected a column or a value"),
        ("id in (1, ^'one', 2)", 'expected a number, found "one"'),
        ("id between 1 ^or 2", "expected `and`"),
        ("id is ^1", "expected `null`"),
        ("raw = ^'abc", "never closed"),
        ("^singel > 1", 'the nearest name is "single"'),
        ("id = ^singel", 'the nearest name is "single"'),
        ("raw = ^Harbour", "text goes in single quotes, as in 'Harbour'"),
        ("raw in ('a', ^\"Old Mill\")", "as in 'Old Mill'"),
        ('raw = ^"y"', "as in 'y'"),
        ("^month(date) = 1", "only for --by"),
        ("id = 1 and ^Harbour = 2", "the nearest name is"),
        ("date > ^2024-01-31", "go in single quotes"),
        ("date > ^'2023-02-29'", "expected a date"),
        ("date > ^'01/02/2024'", "expected a date"),
        ("ns > ^'2024-01-01 10:00:00Z'", "has no time zone"),
        ("local < ^'1970-01-01'", "needs an offset"),
        ("local < ^date", "cannot compare"),
        ('id = ^"2"', "a number has no quotes"),
        ("took > ^'1h'", "expected a duration"),
        ("ns > ^utc", "cannot compare"),
        ("^5 < raw", 'cannot compare the binary column "raw" with a number'),
        ("list = ^1", "`is null`"),
        ("1 = ^1", "one side must be a column"),
        ("id like ^'1%'", "needs a string column"),
        ('"say ""hi""" like ^\'a!\' escape \'!\'', "ends with its escape"),
        ('"say ""hi""" like \'a\' escape ^\'!!\'', "one character"),
    ],
)
def test_mistake_gets_a_caret(lath, table, marked, message):
    where = marked.replace("^", "")
    error = lath("count", table, "--where", where, status=2).err
    assert message in error
    assert error.splitlines()[1:3] == [f"    {where}", " " * (4 + marked.index("^")) + "^"]


@pytest.mark.parametrize("opening", ["(", "not "])
def test_nesting_is_limited(lath, table, opening):
    _, shown, caret = lath("count", table, "--where", opening * 20000, status=2).err.splitlines()[:3]
    assert shown.startswith("    ...")
    assert shown.endswith("...")
    assert len(shown) <= 80
    assert shown[caret.index("^")] == opening[0]


def test_caret_follows_escapes_and_wide_characters(lath, table):
    _, shown, caret = lath("count", table, "--where", "raw = '\x1b日é' x", status=2).err.splitlines()[:3]
    assert "\x1b" not in shown
    assert caret.index("^") == len(shown)


LATE_TEXT = "id,v\n" + "".join(f"{n},{n}\n" for n in range(200_000)) + "200000,unknown\n"


@pytest.mark.parametrize("command", ["cat", "head", "tail", "count", "schema", "check"])
def test_text_beside_a_number_names_the_cell(lath, command):
    error = lath(
        command, *(["-c", "id"] if command != "count" else []), "--where", "v > 5", stdin=LATE_TEXT, status=2
    ).err
    assert 'cannot compare the string column "v" with a number' in error
    assert "unknown" in error.splitlines()[-1]


def test_types_come_from_the_whole_file(lath, tmp_path):
    (tmp_path / "t.csv").write_text(LATE_TEXT)
    assert (
        lath("head", "-n", 2, tmp_path / "t.csv", "-c", "id", "--where", "v like '8%'").out == "id\n8\n80\n"
    )
    assert lath("count", tmp_path / "t.csv", "--where", "v like 'u%'").out == "1\n"
    lath(
        "convert", tmp_path / "t.csv", "-o", tmp_path / "t.parquet", "--where", "v in ('07', '8')", "-c", "id"
    )
    assert pq.read_table(tmp_path / "t.parquet").to_pydict() == {"id": [8]}


@pytest.mark.parametrize("seed", range(4))
def test_long_patterns_on_text_that_repeats(lath, tmp_path, seed):
    rng = random.Random(seed)
    usual, odd = rng.sample("aé€\U0001f600", 2)
    parts = ["".join(rng.choices([usual, "_"], k=size)) + odd + "_" + usual for size in (125, 300)]
    texts = ["".join(rng.choices([usual, odd], [400, 1], k=rng.randrange(1500))) for _ in range(60)]
    pq.write_table(pa.table({"id": range(len(texts)), "t": texts}), tmp_path / "t.parquet")
    oracle = re.compile(".*".join(parts).replace("_", "."))
    expected = [i for i, text in enumerate(texts) if oracle.search(text)]
    assert 0 < len(expected) < len(texts)
    assert passing_ids(lath, tmp_path / "t.parquet", f"t like '%{'%%'.join(parts)}%'") == expected


def test_a_csv_float_beside_a_type_that_no_kernel_takes(lath):
    text = "x,n\n0.5,1\n2.0,2\n3.5,3\n"
    assert lath("cat", "--type", "n=uint64", "--where", "x >= n", "-c", "n", stdin=text).out == "n\n2\n3\n"


def test_a_column_that_starts_empty(lath):
    assert lath("count", "--where", "v > 1", stdin="id,v\n" + "1,\n" * 300_000 + "2,5\n").out == "1\n"


def test_a_column_with_no_values_passes_no_comparison(lath):
    for text in ("id,v\n", "id,v\n1,\n2,NA\n"):
        assert lath("count", "--where", "v > 1 or not v > 1 or v or v in (1, 2)", stdin=text).out == "0\n"
    assert lath("count", "--where", "v = 'NA'", stdin=text).out == "1\n"
    assert (
        "cannot compare"
        in lath("count", "--where", "v > 1", stdin="id,v\n" + "1,\n" * 300_000 + "2,a\n", status=2).err
    )


def test_tail_shows_the_last_rows_that_pass(lath, tmp_path):
    pq.write_table(pa.table({"id": range(5000)}), tmp_path / "t.parquet", row_group_size=1000)
    assert lath("tail", "-n", 2, tmp_path / "t.parquet", "--where", "id < 1001").out == "id\n999\n1000\n"


def test_cells_are_compared_by_value_and_printed_as_spelled(lath):
    text = "v,ok\n1.50,TRUE\nNA,true\n1e1,False\n9,true\n"
    assert lath("head", "--where", "v > 9 or v = 1.5", stdin=text).out == "v,ok\n1.50,TRUE\n1e1,False\n"
    assert lath("cat", "--where", "v is null and ok", stdin=text).out == "v,ok\nNA,true\n"


def test_aggregation_sees_only_rows_that_pass(lath):
    text = "k,v,w\na,1,1\na,2,0\nb,4,1\nc,8,0\n"
    assert lath("agg", "--by", "k", "--sum", "v", "--where", "w = 1", stdin=text).out == "k,sum_v\na,1\nb,4\n"
