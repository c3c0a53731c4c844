"""Dicts of NumPy arrays and lists in, and NumPy arrays out."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lath

ROWS = 1003
PLAIN = (
    "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 M8[D] M8[s] M8[ms] M8[us] M8[ns] m8[s] m8[ms] m8[us] m8[ns]".split()
)
LAYOUTS = {
    "contiguous": lambda a: a,
    "reversed": lambda a: a[::-1],
    "strided": lambda a: np.stack([a, a[::-1]], axis=1)[:, 0],
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "broadcast": lambda a: np.broadcast_to(a[1], len(a)),
    "unaligned": lambda a: np.frombuffer(b"\0" + a.tobytes(), a.dtype, offset=1),
    "empty": lambda a: a[:0],
}


def column(values):
    return lath.read({"v": values}).to_arrow()["v"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("is_masked", [False, True])
def test_every_type_there_and_back(layout, is_masked):
    rng = np.random.default_rng(1)
    arrays = {kind: LAYOUTS[layout](rng.integers(-3, 4, ROWS).astype(kind)) for kind in [*PLAIN, "U3", "S3"]}
    rows = len(arrays["?"])
    mask = (rng.random(2 * rows) < 0.3 * is_masked)[::2]
    table = lath.read({kind: np.ma.array(a, mask=mask) if is_masked else a for kind, a in arrays.items()})
    theirs, back = table.to_arrow(), table.to_numpy()
    for kind, given in arrays.items():
        native = np.array(given, kind)
        assert theirs[kind] == pa.chunked_array([pa.array(native, mask=mask)]), kind
        assert back[kind].dtype == (native.dtype if kind in PLAIN else object)
        assert np.ma.isMaskedArray(back[kind]) == mask.any()
        assert back[kind].tolist() == np.ma.array(native, mask=mask).tolist()


def test_any_byte_but_zero_is_true():
    odd = (np.arange(ROWS) % 256).astype(np.uint8)
    assert column(odd.view(bool)).to_pylist() == (odd != 0).tolist()


def test_nat_is_null_and_nan_is_not(tmp_path):
    given = {"t": np.array(["NaT", "2024-01-01"], "M8[D]"), "x": np.array([np.nan, 1])}
    lath.write(given, tmp_path / "out.parquet")
    assert [each.null_count for each in pq.read_table(tmp_path / "out.parquet").columns] == [1, 0]


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("M8[Y]", "M8[D]"),
        ("M8[M]", "M8[D]"),
        ("M8[W]", "M8[D]"),
        ("M8[h]", "M8[s]"),
        ("M8[10ms]", "M8[ms]"),
        ("M8[ps]", "M8[ns]"),
        ("m8[W]", "m8[s]"),
        ("m8[m]", "m8[s]"),
    ],
)
def test_other_units(given, stored):
    values = np.array([-1000, "NaT", 2000], given)
    assert column(values) == column(values.astype(stored))


@pytest.mark.parametrize(
    ("values", "type_name"),
    [
        ([True, None], "bool"),
        ([2**63 - 1, None, np.int8(3)], "int64"),
        ([1, 2.5, None], "float64"),
        (["é", None, ""] * 1000, "string"),
        ([b"\0", None], "binary"),
        ([None], "string"),
        ([], "string"),
    ],
)
def test_objects(values, type_name):
    table = lath.read({"list": values, "array": np.array(values, object)})
    assert table.schema == {"list": type_name, "array": type_name}
    assert table.to_pydict() == {"list": values, "array": values}


@pytest.mark.parametrize("missing", [None, np.nan])
def test_variable_width_strings(missing):
    values = np.array(["a\0", missing], np.dtypes.StringDType(na_object=missing))
    assert column(values).to_pylist() == ["a\0", None]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (np.zeros((2, 2)), "2 dimensions"),
        (np.zeros(2, complex), "complex128"),
        (np.zeros(2, "i4,i4"), "no type"),
        (np.array([1], "M8[ps]"), "does not fit"),
        (np.array([2**40], "M8[D]"), "does not fit"),
        (np.array([2**62], "M8[h]"), "does not fit"),
        (np.array([1], "m8[M]"), "fixed length"),
        (np.array(["a", np.nan], object), "float and str"),
        ([1, True], "bool and int"),
        (["\udc80"], "surrogates"),
        ([2**63], "does not fit"),
        ([2**53 + 1, 0.5], "exactly"),
    ],
)
def test_what_would_change_is_refused(values, words):
    with pytest.raises(lath.Error, match=words) as caught:
        column(values)
    assert caught.value.column == "v"


def test_a_table_does_not_follow_its_arrays():
    numbers = np.arange(300_000)
    table, batches = lath.read({"n": numbers}), list(lath.scan({"n": numbers}))
    numbers[:] = 0
    assert np.array_equal(table.to_numpy()["n"], np.arange(300_000))
    assert np.array_equal(np.concatenate([batch.to_numpy()["n"] for batch in batches]), np.arange(300_000))


def test_columns_of_unequal_length():
    with pytest.raises(lath.UsageError, match="2 rows"):
        lath.read({"a": [1], "b": np.arange(2)})


def test_the_least_timestamp_does_not_become_nat():
    with pytest.raises(lath.DataError, match="NaT"):
        lath.read(pa.table({"v": pa.array([-(2**63)], pa.timestamp("ns"))})).to_numpy()


def test_times_of_day_and_nested_values_as_arrays():
    given = pa.table({"time": pa.array([1, 2], pa.time32("ms")), "list": [[1, 2], [3, 4]]})
    arrays = lath.read(given).to_numpy()
    assert np.array_equal(arrays["time"], np.array([1, 2], "m8[ms]"))
    assert arrays["list"].shape == (2,)
    assert arrays["list"].tolist() == [[1, 2], [3, 4]]


def test_lists_take_numpy_scalars_but_no_arrays():
    assert column([np.True_, None, False]).to_pylist() == [True, None, False]
    assert column([np.float32(0.5), 2]).to_pylist() == [0.5, 2]
    with pytest.raises(lath.UnsupportedError, match="MaskedArray"):
        column([1, np.ma.array(7, mask=True)])
