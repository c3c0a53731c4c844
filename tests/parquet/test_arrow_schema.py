"""ARROW:schema, and other key-value metadata."""

import base64
import random

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

KEY = b"ARROW:schema"
TYPED_VALUES = [
    (pa.timestamp("us", "Asia/Tokyo"), 1),
    (pa.timestamp("s"), 1),
    (pa.time32("s"), 1),
    (pa.date64(), 86_400_000),
    (pa.duration("s"), 1),
    (pa.duration("ns"), 1),
    (pa.decimal32(5, 1), 1),
    (pa.decimal256(5, 1), 1),
    (pa.large_string(), "a"),
    (pa.string_view(), "a"),
    (pa.large_binary(), b"a"),
    (pa.binary_view(), b"a"),
    (pa.dictionary(pa.int8(), pa.string()), "a"),
    (pa.dictionary(pa.uint32(), pa.binary()), b"a"),
    (pa.uuid(), bytes(16)),
    (pa.json_(), "{}"),
    (pa.large_list(pa.duration("ms")), [1]),
    (pa.list_(pa.float32(), 2), [1, 2]),
    (pa.map_(pa.large_string(), pa.timestamp("ms", "Asia/Kolkata"), keys_sorted=True), [("a", 1)]),
    (pa.struct([pa.field("inner", pa.large_string(), False, {"note": "kept"})]), {"inner": "a"}),
]


@pytest.fixture
def table():
    columns = {f"c{i}": pa.array([value], kind) for i, (kind, value) in enumerate(TYPED_VALUES)}
    return pa.table(columns, metadata={"origin": "survey", "empty": ""})


def stored_schema(path):
    return pa.ipc.read_schema(pa.py_buffer(base64.b64decode(pq.read_metadata(path).metadata[KEY])))


def write_with_key(path, table, value):
    with pq.ParquetWriter(path, table.schema, store_schema=False) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata({KEY: value})


def test_arrow_types_and_metadata_survive(rewrite, table, tmp_path):
    path, source = rewrite(table), tmp_path / "source.parquet"
    assert stored_schema(path) == table.schema
    assert pq.read_table(path).equals(pq.read_table(source))
    assert pl.read_parquet(path).equals(pl.read_parquet(source))
    assert pq.read_schema(path).metadata == table.schema.metadata
    assert pq.read_metadata(path).metadata[b"origin"] == b"survey"
    assert pq.read_schema(path)[-1].type[0].metadata == {b"note": b"kept"}


def test_zones_and_durations_become_types(lath, rewrite, table):
    names = lath("schema", rewrite(table)).out
    assert all(name in names for name in ["timestamp[us,Asia/Tokyo]", "duration[ns]", "list<duration[ms]>"])


def test_chosen_columns_keep_their_own_types(rewrite, table):
    assert stored_schema(rewrite(table, "-c", "c12,c8,c0")) == table.select([12, 8, 0]).schema


def test_a_polars_enum_survives(lath, tmp_path):
    frame = pl.DataFrame({"size": pl.Series(["L", "S"], dtype=pl.Enum(["S", "M", "L"]))})
    frame.write_parquet(tmp_path / "source.parquet")
    lath("convert", tmp_path / "source.parquet", "-o", tmp_path / "target.parquet")
    found = pl.read_parquet(tmp_path / "target.parquet")
    assert found.schema == frame.schema
    assert found.equals(frame)


def test_joined_dictionaries_get_wider_indices_and_no_order(rewrite):
    kind = pa.dictionary(pa.int8(), pa.string(), ordered=True)
    parts = [pa.array([f"{part} {i % 100}" for i in range(1000)]).cast(kind) for part in "ab"]
    found = pq.read_table(rewrite({"x": pa.chunked_array(parts)}, row_group_size=1000))["x"]
    assert found.type == pa.dictionary(pa.int16(), pa.string())
    assert found.to_pylist() == parts[0].to_pylist() + parts[1].to_pylist()


def test_a_stale_schema_counts_only_where_it_fits(lath, tmp_path):
    table = pa.table({"a": [1.5], "b": pa.array([1], pa.timestamp("us")), "c": ["x"], "d": [1], "e": [[1]]})
    stale = pa.schema(
        [
            pa.field("gone", pa.duration("s")),
            pa.field("c", pa.large_string()),
            pa.field("a", pa.duration("s"), metadata={"unit": "old"}),
            pa.field("b", pa.timestamp("us", "Europe/Oslo")),
            pa.field("d", pa.int32()),
            pa.field("e", pa.large_list(pa.string())),
        ]
    )
    write_with_key(tmp_path / "stale.parquet", table, base64.b64encode(stale.serialize()))
    lath("convert", tmp_path / "stale.parquet", "-o", tmp_path / "target.parquet")
    found = stored_schema(tmp_path / "target.parquet")
    assert found.types == [
        pa.float64(),
        pa.timestamp("us"),
        pa.large_string(),
        pa.int64(),
        pa.large_list(pa.int64()),
    ]
    assert not found.field("a").metadata


def test_a_damaged_schema_loses_no_value(lath, tmp_path):
    kinds = {"a": pa.timestamp("us", "UTC"), "b": pa.list_(pa.field("item", pa.int32(), metadata={"k": "v"}))}
    table = pa.table({"a": [1], "b": [[2]]}, pa.schema(kinds))
    message, rng, path = table.schema.serialize().to_pybytes(), random.Random(1), tmp_path / "damaged.parquet"
    damaged = [message[:size] for size in range(0, len(message), 13)]
    for at in range(0, len(message), 2):
        damaged.append(message[:at] + bytes([rng.choice([0, 4, 128, 255])]) + message[at + 1 :])
    for value in [b"not base64!", *map(base64.b64encode, damaged)]:
        write_with_key(path, table, value)
        lath("convert", path, "-o", tmp_path / "target.parquet")
        assert pq.read_table(tmp_path / "target.parquet").cast(table.schema).equals(table)


def test_int96_keeps_its_zone(rewrite):
    table = pa.table({"at": pa.array([1000], pa.timestamp("ns", "Asia/Tokyo"))})
    assert pq.read_table(rewrite(table, use_deprecated_int96_timestamps=True)).equals(table)
