"""Every type, from Parquet to CSV and JSON Lines, against Python's own text for it."""

import csv
import datetime as dt
import decimal
import io
import json
import math
import random
import re
import uuid

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.fixture
def write(lath, tmp_path):
    def run(array, text_format, env=None):
        path = tmp_path / "in.parquet"
        pq.write_table(pa.table({"row": range(len(array)), "value": array}), path)
        return lath("cat", path, "--format", text_format, env=env).out

    return run


def csv_cells(text):
    return [row[1] for row in csv.reader(io.StringIO(text, newline=""))][1:]


def json_values(text, **options):
    def refuse(word):
        raise AssertionError(f"{word} is not JSON")

    return [json.loads(line, parse_constant=refuse, **options)["value"] for line in text.split("\n")[:-1]]


def float_text(value):
    return re.sub(r"^(-?\d)e", r"\1.0e", repr(value)).replace("nan", "NaN")


def test_doubles_are_pythons_repr(write, isa):
    rng = np.random.default_rng(1)
    kinds = [
        rng.integers(0, 2**64, 20000, dtype=np.uint64).view(np.float64),
        rng.normal(size=20000) * 10.0 ** rng.integers(-6, 18, 20000),
        rng.integers(-(10**9), 10**9, 5000) / 100,
        rng.integers(0, 10**6, 5000) / 10.0 ** rng.integers(0, 12, 5000),
        np.ldexp(1.0, np.arange(-1074, 1024)),
        [0.0, -0.0, math.inf, -math.inf, math.nan, 1e23, 9007199254740993.0],
    ]
    values = np.concatenate(kinds)
    values = np.concatenate([values, rng.permutation(values)[:5000]])
    got = csv_cells(write(pa.array(values), "csv", {"LATH_ISA": isa}))
    assert got == [float_text(value) for value in values.tolist()]


@pytest.mark.parametrize("dtype", [np.float16, np.float32])
def test_narrow_floats_have_numpys_shortest_digits(write, dtype):
    bits = np.arange(2**16, dtype=np.uint16)
    values = (bits if dtype is np.float16 else np.random.default_rng(2).permutation(bits)).view(dtype)
    values = values[np.isfinite(values)]
    got = csv_cells(write(pa.array(values), "csv"))
    assert [float(cell) for cell in got] == [float(np.format_float_scientific(value)) for value in values]


@pytest.mark.parametrize("name", [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)])
def test_integers(write, name):
    limits, rng = np.iinfo(name), random.Random(3)
    values = [limits.min, limits.max, None]
    values += [rng.randint(limits.min, limits.max) >> rng.randrange(limits.bits) for _ in range(600)]
    array = pa.array(values, pa.type_for_alias(name))
    assert csv_cells(write(array, "csv")) == ["" if value is None else str(value) for value in values]
    assert json_values(write(array, "jsonl")) == values


@pytest.mark.parametrize(
    ("precision", "scale"), [(9, 2), (18, 18), (20, 0), (38, 10), (38, 19), (38, 38), (76, 0), (76, 41)]
)
def test_decimals_keep_every_place(write, precision, scale):
    rng = random.Random(4)
    units = [0, 10**precision - 1, 1 - 10**precision]
    units += [rng.choice((1, -1)) * rng.randrange(10 ** rng.randint(1, precision)) for _ in range(600)]
    values = [decimal.Decimal(f"{unit}e-{scale}") for unit in units]
    array = pa.array(values, (pa.decimal128 if precision <= 38 else pa.decimal256)(precision, scale))
    assert csv_cells(write(array, "csv")) == [f"{value:f}" for value in values]
    assert json_values(write(array, "jsonl"), parse_float=decimal.Decimal) == values


@pytest.mark.parametrize("kind", [pa.int8(), pa.uint16(), pa.float32(), pa.float64(), pa.date32()])
def test_columns_of_mostly_nulls(write, kind):
    rng = np.random.default_rng(5)
    nulls = rng.random(3000) < 0.9
    nulls[500:1200], nulls[2048:2304] = True, False
    array = pa.array(rng.integers(0, 128, 3000, "i4"), mask=nulls).cast(kind)
    values = [value.isoformat() if isinstance(value, dt.date) else value for value in array.to_pylist()]
    assert csv_cells(write(array, "csv")) == ["" if value is None else str(value) for value in values]
    assert json_values(write(array, "jsonl")) == values


def calendar_text(ticks, unit):
    year, rest = re.fullmatch(r"(-?\d+)(-.*)", np.datetime_as_string(np.datetime64(ticks, unit))).groups()
    rest = re.sub(r"\.?0*$", "", rest) if "." in rest else rest
    return format(int(year), "04" if 0 <= int(year) <= 9999 else "+05") + rest.replace("T", " ")


def random_ticks(bits):
    rng = random.Random(5)
    return [rng.randrange(1 - 2**bits, 2**bits) >> rng.randrange(bits) for _ in range(2000)]


def test_dates_of_any_year(write):
    days = random_ticks(31)
    assert csv_cells(write(pa.array(days, pa.date32()), "csv")) == [calendar_text(day, "D") for day in days]


@pytest.mark.parametrize("unit", ["ms", "us", "ns"])
@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_timestamps_of_any_year(write, unit, zone):
    ticks = random_ticks(63)
    got = json_values(write(pa.array(ticks, pa.timestamp(unit, zone)), "jsonl", {"TZ": "America/Lima"}))
    assert got == [calendar_text(tick, unit) + ("Z" if zone else "") for tick in ticks]


SOME_UUID = uuid.UUID("123e4567-e89b-12d3-a456-426614174000")


@pytest.mark.parametrize(
    ("array", "want"),
    [
        (pa.array([dt.time(0), dt.time(23, 59, 59, 120)]), ["00:00:00", "23:59:59.00012"]),
        (pa.array([1500], pa.time32("ms")), ["00:00:01.5"]),
        (pa.array([-129600500, 60000], pa.duration("ms")), ["-36:00:00.5", "00:01:00"]),
        (pa.array([b'a"\\\x00\xff', b""]), ['a"\\x5c\\x00\\xff', ""]),
        (pa.array([b"a\n"], pa.binary(2)), ["a\\x0a"]),
        (pa.array([SOME_UUID.bytes], pa.uuid()), [str(SOME_UUID)]),
    ],
)
def test_values_that_are_strings_in_json(write, array, want):
    assert csv_cells(write(array, "csv")) == want
    assert json_values(write(array, "jsonl")) == want


def test_json_names_the_floats_it_has_no_number_for(write):
    values = [math.nan, math.inf, -math.inf, None, 1e22]
    assert json_values(write(pa.array(values), "jsonl")) == ["NaN", "Infinity", "-Infinity", None, 1e22]


def test_json_of_a_null_column(write):
    assert write(pa.nulls(2), "jsonl") == '{"row":0,"value":null}\n{"row":1,"value":null}\n'


def test_maps_without_string_keys_are_lists_of_entries(write):
    array = pa.array([[(1, "a"), (2, None)], []], pa.map_(pa.int32(), pa.string()))
    assert json_values(write(array, "jsonl")) == [[{"key": 1, "value": "a"}, {"key": 2, "value": None}], []]


def list_of(child):
    return pa.list_(child[0]), st.none() | st.lists(child[1], max_size=3)


def map_of(child):
    return pa.map_(pa.string(), child[0]), st.none() | st.dictionaries(
        st.text(max_size=3), child[1], max_size=3
    )


def struct_of(members):
    values = st.fixed_dictionaries({name: child[1] for name, child in members.items()})
    return pa.struct({name: child[0] for name, child in members.items()}), st.none() | values


FLAT = [
    (pa.int64(), st.none() | st.integers(-(2**63), 2**63 - 1)),
    (pa.float64(), st.none() | st.floats(allow_nan=False, allow_infinity=False)),
    (pa.bool_(), st.none() | st.booleans()),
    (pa.string(), st.none() | st.text()),
]
TYPES = st.recursive(
    st.sampled_from(FLAT),
    lambda child: (
        child.map(list_of)
        | child.map(map_of)
        | st.dictionaries(st.text('ab"\\\né', min_size=1), child, min_size=1, max_size=3).map(struct_of)
    ),
    max_leaves=5,
)


@given(TYPES, st.sampled_from([1, 150]), st.data())
def test_nested_values_are_json(write, typed, repeats, data):
    values = data.draw(st.lists(typed[1], min_size=1, max_size=5)) * repeats
    array = pa.array(values, typed[0])
    assert json_values(write(array, "jsonl")) == values
    if pa.types.is_nested(typed[0]):
        assert [json.loads(cell or "null") for cell in csv_cells(write(array, "csv"))] == values


def test_a_half_is_rounded_once(lath, tmp_path):
    below = np.arange(1, 0x7BFF, 37, dtype=np.uint16)
    lows, highs = below.view(np.float16).tolist(), (below + 1).view(np.float16).tolist()
    ties = [f"{(low + high) / 2:.40f}" for low, high in zip(lows, highs, strict=True)]
    under = [f"{int(tie.replace('.', '')) - 1}e-40" for tie in ties]
    text = "x\n" + "\n".join(under + ties + [tie + "1" for tie in ties])
    lath("convert", "-", "--type", "x=float16", "-o", tmp_path / "x.parquet", stdin=text + "\n")
    found = pq.read_table(tmp_path / "x.parquet")["x"].to_numpy().view(np.uint16)
    assert found.tolist() == [*below, *(below + below % 2), *(below + 1)]
