"""pyarrow, Polars, pandas and DuckDB take lath's tables and give theirs."""

import gc
import io
import subprocess
import sys
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from polars.testing import assert_frame_equal

import lath

MOMENT = datetime(2024, 3, 31, 1, 30, 5, 123456)
POINT = pa.struct({"x": pa.int32(), "tags": pa.list_(pa.string()), "at": pa.date32()})
COMMON = {
    pa.bool_(): [True, False],
    **{pa.type_for_alias(f"int{n}"): [-(2 ** (n - 1)), 2 ** (n - 1) - 1] for n in (8, 16, 32, 64)},
    **{pa.type_for_alias(f"uint{n}"): [0, 2**n - 1] for n in (8, 16, 32, 64)},
    pa.float32(): [1.5, float("-inf")],
    pa.float64(): [0.1, 5e-324],
    pa.decimal128(38, 3): [Decimal("-" + "9" * 35 + ".999"), Decimal("0.010")],
    pa.string(): ["", "é\0" * 20],
    pa.binary(): [b"", b"\xff\0"],
    pa.date32(): [date.min, date.max],
    pa.time64("us"): [time.min, time.max],
    pa.timestamp("ms"): [MOMENT.replace(microsecond=0), datetime.min],
    pa.timestamp("us"): [MOMENT, datetime.max],
    pa.timestamp("ns"): [MOMENT, datetime(1900, 1, 1)],
    pa.timestamp("us", "UTC"): [MOMENT.replace(tzinfo=timezone.utc)] * 2,
    pa.list_(pa.int64()): [[], [1, None]],
    pa.list_(pa.list_(pa.string())): [[[], None], [["a", None]]],
    POINT: [{"x": None, "tags": None, "at": None}, {"x": 1, "tags": ["a"], "at": date(2024, 2, 29)}],
    pa.list_(POINT): [[None], [{"x": 1, "tags": [], "at": None}]],
    pa.map_(pa.string(), pa.float64()): [[], [("a", 1.5), ("b", None)]],
}
RARE = {
    pa.null(): [None, None],
    pa.float16(): [1.5, -65504.0],
    pa.decimal256(76, 2): [Decimal("-" + "9" * 74 + ".99"), Decimal("0.10")],
    pa.binary(3): [b"abc", b"\0\0\0"],
    pa.time32("s"): [time.min, time(23, 59, 59)],
    pa.time32("ms"): [time.min, time(1, 2, 3, 4000)],
    pa.time64("ns"): [time.min, time.max],
    pa.timestamp("s"): [datetime.min, MOMENT.replace(microsecond=0)],
    pa.timestamp("us", "Europe/Paris"): [MOMENT.replace(tzinfo=timezone.utc)] * 2,
    **{pa.duration(unit): [timedelta(-400), timedelta(0, 1)] for unit in ("s", "ms", "us", "ns")},
}
ALL = COMMON | RARE


def table_of(kind):
    first, second = ALL[kind]
    return pa.table({"v": pa.array([first, None, second] * 5, kind)}).slice(1)


def checked(stream):
    table = pa.table(stream)
    table.validate(full=True)
    return table


def through_parquet(data):
    file = io.BytesIO()
    lath.write(data, file, format="parquet")
    return file.getvalue()


@pytest.mark.parametrize("kind", ALL, ids=str)
def test_pyarrow(kind):
    given = table_of(kind)
    assert checked(lath.read(given)) == given
    assert checked(lath.scan(given)) == given
    assert pq.read_table(io.BytesIO(through_parquet(given))).cast(given.schema) == given


@pytest.mark.parametrize("kind", ALL, ids=str)
def test_python_objects(kind):
    given = table_of(kind)
    for table in (lath.read(given), lath.read(through_parquet(given))):
        assert table.to_pydict() == given.to_pydict()
        assert f"{len(given)} rows" in repr(table)
        assert table._repr_html_().count("<i>null</i>") == given["v"].slice(0, 10).null_count


@pytest.mark.parametrize("kind", ALL, ids=str)
def test_pandas(kind):
    given = table_of(kind)
    frame = lath.read(given).to_pandas()
    assert frame["v"].dtype == pd.ArrowDtype(kind)
    assert checked(lath.read(frame)) == given


def test_a_pandas_frame_of_numpy_columns():
    frame = pd.DataFrame(
        {"n": pd.array([2**62 + 1, None]), "k": pd.Categorical(["a", "b"]), "t": pd.to_datetime([1, None])}
    )
    back = lath.read(through_parquet(frame)).to_pandas()
    assert back["n"].tolist() == [2**62 + 1, pd.NA]
    assert back["k"].tolist() == ["a", "b"]
    assert back["t"][0].nanosecond == 1


@pytest.mark.parametrize("ids", [[5, 6, 7], [30, 20, 10], [5, 6, 8]])
@pytest.mark.parametrize("index", [["id"], ["id", "k"]])
def test_a_named_pandas_index_is_kept_however_its_values_are_spaced(ids, index):
    columns = {"id": ids, "k": [1, 2, 3], "v": ["a", "b", "c"]}
    frame, file = pd.DataFrame(columns).set_index(index), io.BytesIO()
    assert lath.read(frame).to_pydict() == columns
    lath.write(frame, file, format="parquet", where="v <> 'a'")
    pd.testing.assert_frame_equal(pd.read_parquet(file), frame.iloc[1:])


@pytest.mark.parametrize("kind", [kind for kind in ALL if not pa.types.is_decimal256(kind)], ids=str)
def test_polars(kind):
    given = table_of(kind)
    frame = lath.read(given).to_polars()
    assert_frame_equal(frame, pl.from_arrow(given))
    assert_frame_equal(lath.read(through_parquet(frame)).to_polars(), frame)


@pytest.mark.parametrize(
    "array",
    [
        pa.array([[Decimal(10**50)]], pa.list_(pa.decimal256(60, 0))),
        pa.array([None, [Decimal(1)]], pa.list_(pa.decimal256(10, 0))),
        pa.array([2**62], pa.timestamp("s")),
        pa.array([86_400], pa.time32("s")),
        pa.array([[-(2**62)]], pa.list_(pa.duration("s"))),
    ],
    ids=lambda array: str(array.type),
)
def test_what_polars_cannot_hold_is_an_error(array):
    with pytest.raises(lath.Error) as caught:
        lath.read(pa.table({"v": array})).to_polars()
    assert caught.value.column == "v"


@pytest.mark.parametrize("kind", COMMON, ids=str)
@pytest.mark.parametrize("way", [lath.read, lath.scan])
def test_duckdb(kind, way):
    given = table_of(kind)
    with duckdb.connect(config={"threads": 2}) as database:
        database.register("ours", way(given))
        for _ in range(2):
            assert checked(lath.read(database.sql("from ours"))).cast(given.schema) == given


@pytest.mark.parametrize("kind", [pa.timestamp("ns"), pa.time64("ns"), pa.duration("ns")], ids=str)
def test_nanoseconds_are_never_dropped(kind):
    table = lath.read(pa.table({"v": pa.array([1001], kind)}))
    with pytest.raises(lath.DataError, match="nanoseconds") as caught:
        table.to_pydict()
    assert caught.value.column == "v"
    assert table.to_numpy()["v"].view("int64").tolist() == [1001]
    assert table.to_polars()["v"].to_physical().to_list() == [1001]


@pytest.mark.parametrize("kind", [pa.date32(), pa.time32("s"), pa.timestamp("s"), pa.duration("s")], ids=str)
def test_a_time_beyond_python_is_an_error(kind):
    table = lath.read(pa.table({"v": pa.array([2 ** (kind.bit_width - 2)], kind)}))
    with pytest.raises(lath.DataError, match="Python cannot hold"):
        table.to_pydict()


def test_a_zone_that_is_an_offset():
    table = lath.read(pa.table({"v": pa.array([0], pa.timestamp("s", "-03:30"))}))
    assert table.to_pydict()["v"][0].isoformat() == "1969-12-31T20:30:00-03:30"


def test_a_dict_never_drops_a_repeated_name():
    numbers = [pa.array([1]), pa.array([2])]
    columns = pa.Table.from_arrays(numbers, ["a", "a"])
    for given in (columns, pa.table({"v": pa.StructArray.from_arrays(numbers, ["a", "a"])})):
        with pytest.raises(lath.UnsupportedError, match="one name"):
            lath.read(given).to_pydict()


def test_pandas_keeps_the_types_of_columns_that_share_a_name():
    frame = lath.read(pa.Table.from_arrays([pa.array([1]), pa.array([2.5])], ["a", "a"])).to_pandas()
    assert list(frame.dtypes.items()) == [("a", "int64[pyarrow]"), ("a", "double[pyarrow]")]


def test_what_a_null_struct_hides_is_not_converted():
    inner = pa.StructArray.from_arrays([pa.array([1001, 1000], pa.timestamp("ns"))], ["at"])
    given = pa.table({"v": pa.StructArray.from_arrays([inner], ["inner"], mask=pa.array([True, False]))})
    assert lath.read(given).to_pydict() == given.to_pydict()


@pytest.mark.parametrize("way", [lath.read, lath.scan])
def test_a_requested_schema_must_have_the_same_shape(way):
    ours, narrow = way({"a": [1], "b": [2]}), pa.schema({"a": pa.int8(), "b": pa.int8()})
    assert pa.table(ours, schema=narrow) == pa.table([[1], [2]], narrow)
    with pytest.raises(lath.UsageError, match="requested schema has 1"):
        pa.RecordBatchReader.from_stream(ours, narrow.remove(0))


def test_exports_share_memory_and_outlive_the_table():
    table = lath.read(b"n\n" + b"123456\n" * 1000)
    first, second, frame = table.to_arrow(), pa.table(table), table.to_polars()
    assert pa.schema(table) == first.schema
    del table
    gc.collect()
    assert lath.read(b"n\n" + b"654321\n" * 1000).shape == (1000, 1)
    assert first["n"].chunk(0).buffers()[1].address == second["n"].chunk(0).buffers()[1].address
    assert first["n"].to_pylist() == frame["n"].to_list() == [123456] * 1000


@pytest.mark.parametrize(
    "name", ["loop", "fork", "interrupt", "imports", "unfinished", "abandoned", "collected"]
)
def test_in_a_process_of_its_own(name, tmp_path):
    script = Path(__file__).with_name("whole_process.py")
    done = subprocess.run([sys.executable, script, name], cwd=tmp_path, capture_output=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, b"done\n"), done.stderr.decode()
