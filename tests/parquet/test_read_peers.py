"""Files that pyarrow, DuckDB and Polars write."""

import random
import subprocess
from decimal import Decimal

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parquet.as_json import parse_lines, rows_of

INTEGERS = [pa.type_for_alias(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]
FLAT_TYPES = [
    *INTEGERS,
    *[pa.bool_(), pa.string(), pa.string(), pa.binary(), pa.binary(3), pa.binary(16), pa.null()],
    *[pa.float16(), pa.float32(), pa.float64()],
    *[pa.decimal128(5, 2), pa.decimal128(18, 0), pa.decimal128(38, 38), pa.decimal256(70, 3)],
    *[pa.date32(), pa.time32("ms"), pa.time64("us"), pa.time64("ns")],
    *[pa.timestamp("ms"), pa.timestamp("us", "UTC"), pa.timestamp("ns")],
]
ENCODINGS = {
    "BOOLEAN": ["PLAIN", "RLE"],
    "INT32": ["PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"],
    "INT64": ["PLAIN", "DELTA_BINARY_PACKED", "BYTE_STREAM_SPLIT"],
    "FLOAT": ["PLAIN", "BYTE_STREAM_SPLIT"],
    "DOUBLE": ["PLAIN", "BYTE_STREAM_SPLIT"],
    "BYTE_ARRAY": ["PLAIN", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"],
    "FIXED_LEN_BYTE_ARRAY": ["PLAIN", "DELTA_BYTE_ARRAY", "BYTE_STREAM_SPLIT"],
}


def random_field(rng, name, depth):
    shape = rng.choice(["flat", "flat", "list", "struct", "map"]) if depth else "flat"
    if shape == "list":
        kind = pa.list_(random_field(rng, "element", depth - 1))
    elif shape == "struct":
        kind = pa.struct([random_field(rng, f"f{i}", depth - 1) for i in range(rng.randint(1, 3))])
    elif shape == "map":
        kind = pa.map_(rng.choice([pa.string(), pa.int32()]), random_field(rng, "value", depth - 1))
    else:
        kind = rng.choice(FLAT_TYPES)
    return pa.field(name, kind, nullable=kind == pa.null() or rng.random() < 0.75)


def random_value(rng, kind):
    if kind in INTEGERS:
        least = -(2 ** (kind.bit_width - 1)) * pa.types.is_signed_integer(kind)
        return rng.choice([least, least + 2**kind.bit_width - 1, least + rng.getrandbits(kind.bit_width), 5])
    if pa.types.is_floating(kind):
        return kind.to_pandas_dtype()(rng.choice([rng.uniform(-999, 999), 0.5, -np.inf, np.nan]))
    if pa.types.is_decimal(kind):
        limit = 10 ** rng.randint(1, kind.precision)
        return Decimal(f"{rng.randrange(1 - limit, limit)}e-{kind.scale}")
    if pa.types.is_temporal(kind):
        return rng.randrange(10**6 if kind.bit_width == 32 else 10**10)
    if kind == pa.string():
        return rng.choice(["", "shared é ", "x" * 140]) + "".join(rng.choices('aé漢"😀', k=rng.randrange(6)))
    if kind == pa.bool_():
        return rng.random() < 0.5
    return (
        None
        if kind == pa.null()
        else rng.randbytes(rng.randrange(40) if kind == pa.binary() else kind.byte_width)
    )


def random_array(rng, field, length):
    kind = field.type
    null_share = rng.choice([0, 0.02, 0.3, 0.3, 0.9, 1]) * field.nullable
    nulls = [rng.random() < null_share for _ in range(length)]
    mask = pa.array(nulls, pa.bool_())
    if pa.types.is_struct(kind):
        children = [random_array(rng, child, length) for child in kind]
        return pa.StructArray.from_arrays(children, fields=list(kind), mask=mask)
    if kind.num_fields:
        offsets = np.cumsum([0] + [0 if null else rng.choice([0, 1, 1, 2, 6]) for null in nulls], dtype="i4")
        children = [kind.key_field, kind.item_field] if pa.types.is_map(kind) else [kind.value_field]
        arrays = [random_array(rng, child, offsets[-1]) for child in children]
        maker = pa.MapArray if pa.types.is_map(kind) else pa.ListArray
        return maker.from_arrays(pa.array(offsets), *arrays, type=kind, mask=mask)
    pool = [random_value(rng, kind) for _ in range(rng.choice([1, 3, 20, 300]))]
    return pa.array([None if null else rng.choice(pool) for null in nulls], kind)


def random_table(rng, length):
    schema = pa.schema([random_field(rng, f"c{i}", depth) for i, depth in enumerate([0, 0, 0, 0, 1, 2, 3])])
    return pa.table([random_array(rng, field, length) for field in schema], schema=schema)


def write_randomly(rng, table, path, **fixed):
    types = {"store_decimal_as_integer": rng.random() < 0.5, "store_schema": False}
    pq.write_table(table.slice(0, 0), path, **types)
    leaves = pq.ParquetFile(path).schema
    encodings = {
        leaf.path: rng.choice(ENCODINGS[leaf.physical_type]) for leaf in leaves if rng.random() < 0.6
    }
    layout = {
        "use_dictionary": [leaf.path for leaf in leaves if leaf.path not in encodings],
        "column_encoding": encodings,
        "compression": rng.choice(["none", "snappy", "gzip", "brotli", "zstd", "lz4"]),
        "data_page_version": rng.choice(["1.0", "2.0"]),
        "data_page_size": rng.choice([50, 2000, 1 << 20]),
        "write_batch_size": rng.choice([7, 100, 1024]),
        "dictionary_pagesize_limit": rng.choice([100, 1 << 20]),
        "row_group_size": rng.choice([1000, 1 << 20]),
        "write_page_checksum": rng.random() < 0.5,
        "write_page_index": rng.random() < 0.5,
    }
    pq.write_table(table, path, **types | layout | fixed)


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_from_pyarrow(lath, isas, tmp_path, seed):
    """Copies of a table make it long enough for several batches, and for workers to pass each other."""
    rng, path, copies = random.Random(seed), tmp_path / "random.parquet", 24
    table = random_table(rng, rng.choice([1, 77, 200, 200]))
    write_randomly(rng, pa.concat_tables([table] * copies).combine_chunks(), path)

    output = lath("cat", path, "--format", "jsonl").stdout
    first_copy = output[: len(output) // copies]
    assert parse_lines(first_copy) == rows_of(table)
    assert output == first_copy * copies
    lath("convert", path, "-o", tmp_path / "ours.parquet")
    assert rows_of(pq.read_table(tmp_path / "ours.parquet").slice(0, len(table))) == rows_of(table)
    for isa in isas:
        env = {"LATH_ISA": isa, "LATH_TEST_PIECE_BYTES": str(rng.choice([500, 5000, 50000]))}
        assert lath("cat", path, "--format", "jsonl", "-j", 4, env=env).stdout == output, env


def write_with_duckdb(table, path, options=""):
    duckdb.from_arrow(table).query("t", f"copy t to '{path}' (format parquet{options})")


WRITERS = {
    "pyarrow": pq.write_table,
    "duckdb": write_with_duckdb,
    "duckdb-v2": lambda table, path: write_with_duckdb(table, path, ", parquet_version v2"),
    "polars": lambda table, path: pl.from_arrow(table).write_parquet(path),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_default_files_of_several_pieces(lath, tmp_path, writer):
    rng, rows, path = np.random.default_rng(1), 300_000, tmp_path / "table.parquet"
    nulls = rng.random(rows) < 0.1
    table = pa.table(
        {
            "id": np.arange(rows),
            "wild": rng.integers(-(2**31), 2**31, rows, dtype="i4"),
            "price": pa.array(rng.integers(0, 5000, rows) / 4, mask=nulls),
            "flag": pa.array(rng.random(rows) < 0.5, mask=np.roll(nulls, 1)),
            "kind": pa.array(["card", "cash", "über", None]).take(rng.integers(0, 4, rows)),
            "code": pa.array(rng.integers(0, 10**12, rows), mask=nulls).cast(pa.string()),
        }
    )
    WRITERS[writer](table, path)
    assert lath("count", path).out == f"{rows}\n"
    expected = pl.from_arrow(table)
    assert pl.read_csv(lath("cat", path).stdout, schema=expected.schema).equals(expected)


def test_annotations_and_metadata_survive_a_rewrite(lath, tmp_path):
    theirs, ours = tmp_path / "theirs.parquet", tmp_path / "ours.parquet"
    columns = "uuid() as id, '[1]'::json as doc, interval 3 day as span, timetz '10:00:00+00' as at, 1 as n"
    duckdb.sql(f"copy (select {columns}) to '{theirs}' (kv_metadata {{origin: 'test'}}, field_ids {{n: 42}})")
    lath("convert", theirs, "-o", ours)
    before, after = duckdb.read_parquet(str(theirs)), duckdb.read_parquet(str(ours))
    assert list(map(str, after.types)) == ["UUID", "JSON", "INTERVAL", "TIME WITH TIME ZONE", "INTEGER"]
    assert after.fetchall() == before.fetchall()
    assert pq.read_metadata(ours).metadata[b"origin"] == b"test"
    assert pq.read_schema(ours).field("n").metadata[b"PARQUET:field_id"] == b"42"


def test_nan_payloads_and_negative_zero_survive_a_rewrite(lath, tmp_path):
    bits = np.array([0x7FF8000000000123, 0xFFF0000000000001, 1 << 63, 0], "u8")
    pq.write_table(pa.table({"x": bits.view("f8")}), tmp_path / "theirs.parquet", use_dictionary=False)
    lath("convert", tmp_path / "theirs.parquet", "-o", tmp_path / "ours.parquet")
    assert pq.read_table(tmp_path / "ours.parquet")["x"].to_numpy().view("u8").tolist() == bits.tolist()


@pytest.mark.parametrize("seed", range(4))
def test_damage_is_an_error_or_harmless(lath, tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "damaged.parquet"
    write_randomly(rng, random_table(rng, 77), path, compression="none", write_page_checksum=False)
    intact, statuses = path.read_bytes(), set()
    for _ in range(60):
        data = bytearray(intact)
        for _ in range(3):
            data[rng.randrange(5, len(data))] = rng.choice([0, 1, 0x7F, 0xFF, rng.randrange(256)])
        path.write_bytes(data)
        done = subprocess.run([lath.path, "cat", path, "--format", "jsonl"], capture_output=True, timeout=60)
        assert done.returncode == 0 or done.stderr.startswith(b"lath: "), done.stderr
        statuses.add(done.returncode)
    assert statuses <= {0, 1}
    assert 1 in statuses
