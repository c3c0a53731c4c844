"""What lath writes, other readers read with the same values."""

import random
from decimal import Decimal

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parquet.as_json import rows_of
from parquet.test_read_peers import ENCODINGS, random_array, random_field

CODECS = {"none": 0, "snappy": 1, "gzip": 2, "brotli:4": 4, "zstd": 6, "zstd:9": 6, "lz4": 7}


def read(path):
    return pq.ParquetFile(path, page_checksum_verification=True).read()


def read_by_each_peer(path):
    return [pl.from_arrow(read(path)), pl.read_parquet(path), duckdb.read_parquet(str(path)).pl()]


def encodings_of(path, row_group=0):
    metadata = pq.read_metadata(path)
    chunks = [metadata.row_group(row_group).column(i) for i in range(metadata.num_columns)]
    return {chunk.path_in_schema: chunk.encodings[-1] for chunk in chunks}


def row_counts(path):
    metadata = pq.read_metadata(path)
    return [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]


def random_options(rng, plain_path):
    options = ["--compression", rng.choice(list(CODECS))]
    options += rng.choice([[], [], ["--compat"], ["--row-group-rows", rng.choice([50, 333])]])
    for leaf in pq.ParquetFile(plain_path).schema:
        column, is_bool = leaf.path.split(".")[0], leaf.physical_type == "BOOLEAN"
        choices = ENCODINGS[leaf.physical_type] + ["dictionary"] * (not is_bool)
        if rng.random() < 0.5 and leaf.logical_type.type != "FLOAT16":
            options += ["--column-encoding", f"{column}={rng.choice(choices)}"]
        if rng.random() < 0.2 and not is_bool and "--bloom" not in options:
            options += ["--bloom", column]
    return options


@pytest.mark.parametrize("seed", range(60))
def test_random_nested_tables(rewrite, isas, seed):
    rng = random.Random(seed)
    schema = pa.schema([random_field(rng, f"c{i}", depth) for i, depth in enumerate([0, 0, 0, 0, 1, 2, 4])])
    length = rng.choice([1, 77, 500])
    table = pa.table([random_array(rng, field, length) for field in schema], schema=schema)
    options = random_options(rng, rewrite(table))
    layout = {"row_group_size": rng.choice([40, 1000])}
    path = rewrite(table, *options, "-j", 1, **layout)
    found, first_bytes = read(path), path.read_bytes()
    assert found.schema == table.schema
    assert rows_of(found) == rows_of(table)
    env = {"LATH_ISA": rng.choice(isas)}
    assert rewrite(table, *options, "-j", 4, env=env, **layout).read_bytes() == first_bytes


@pytest.fixture(scope="module")
def long_table():
    rng, rows = np.random.default_rng(1), 150_000
    nulls = rng.random(rows) < 0.1
    offsets = np.cumsum(np.r_[0, rng.integers(0, 4, rows)], dtype="i4")
    return pa.table(
        {
            "id": np.arange(rows),
            "clock": pa.array(np.arange(rows) * 500 + rng.integers(0, 600, rows) * 1000, pa.timestamp("ms")),
            "wild": rng.integers(-(2**63), 2**63, rows),
            "sparse": pa.array(rng.choice([-(2**62), 7, 2**40], rows), mask=nulls),
            "stars": pa.array(rng.integers(1, 6, rows), mask=nulls),
            "price": pa.array(rng.integers(-500, 5000, rows) / 100, mask=nulls),
            "thirds": rng.integers(0, 100, rows) / 3,
            "noise": rng.normal(size=rows),
            "flag": pa.array(rng.random(rows) < 0.5, mask=np.roll(nulls, 1)),
            "kind": pa.array(["card", "cash", "über", "", None]).take(rng.integers(0, 5, rows)),
            "code": pa.array(rng.integers(0, 10**18, rows), mask=nulls).cast(pa.string()),
            "lists": pa.ListArray.from_arrays(offsets, pa.array(rng.random(offsets[-1])).cast(pa.string())),
        }
    )


@pytest.mark.parametrize(
    "options", [[], ["--compat"], ["--row-group-rows", 100_001, "--compression", "snappy"]]
)
def test_long_tables_in_every_peer(rewrite, long_table, options):
    for frame in read_by_each_peer(rewrite(long_table, *options)):
        assert frame.equals(pl.from_arrow(long_table))


def test_encodings_follow_the_data(rewrite, long_table):
    expected = dict.fromkeys(["sparse", "stars", "price", "thirds", "kind"], "RLE_DICTIONARY")
    expected |= dict.fromkeys(["wild", "noise", "flag", "code", "lists.list.element"], "PLAIN")
    delta = dict.fromkeys(["id", "clock"], "DELTA_BINARY_PACKED")
    assert encodings_of(rewrite(long_table)) == expected | delta
    assert set(encodings_of(rewrite(long_table, "--compat")).values()) == {"PLAIN", "RLE_DICTIONARY"}


def test_bytes_do_not_depend_on_threads_or_instructions(rewrite, long_table, isas):
    def written(threads, isa):
        return rewrite(long_table, "-j", threads, env={"LATH_ISA": isa}, row_group_size=40_000).read_bytes()

    assert len({written(1 + 2 * i, isa) for i, isa in enumerate([*isas, isas[0]])}) == 1


@pytest.mark.parametrize(
    ("column", "encoding"),
    [
        ("flag", "RLE"),
        ("wild", "DELTA_BINARY_PACKED"),
        ("stars", "PLAIN"),
        ("code", "RLE_DICTIONARY"),
        ("code", "DELTA_BYTE_ARRAY"),
        ("kind", "DELTA_LENGTH_BYTE_ARRAY"),
        ("price", "BYTE_STREAM_SPLIT"),
    ],
)
def test_requested_encodings_in_every_peer(rewrite, long_table, column, encoding):
    table = long_table.select([column])
    path = rewrite(table, "--column-encoding", f"{column}={encoding.lower()}")
    assert encodings_of(path) == {column: encoding}
    assert all(frame.equals(pl.from_arrow(table)) for frame in read_by_each_peer(path))


def test_doubles_keep_their_bits(rewrite):
    """Short decimals are staged as integers, until a value comes that is none."""
    short = np.arange(-3000, 3000) / 100
    odd_nan = np.array([0xFFF0_0000_0000_0123], "u8").view("f8")[0]
    last_values = [-0.0, odd_nan, np.inf, 5e-324, 0.1 + 0.2, 2.0**31, 1e-9, 1e-10, 21474836.47, 21474836.48]
    table = pa.table({str(i): np.r_[short, last, short] for i, last in enumerate(last_values)})
    for expected, found in zip(table, read(rewrite(table, use_dictionary=False)), strict=True):
        assert found.to_numpy().tobytes() == expected.to_numpy().tobytes()


@pytest.mark.parametrize("precision", [1, 9, 10, 18, 19, 21, 38, 39, 57, 76])
def test_decimals_at_their_limits(rewrite, precision):
    kind = (pa.decimal128 if precision <= 38 else pa.decimal256)(precision, 0)
    values = [Decimal(sign + "9" * precision) for sign in "+-"] + [Decimal(-1), Decimal(0)]
    path = rewrite({"x": pa.array(values, kind)})
    assert read(path)["x"].to_pylist() == values
    statistics = pq.read_metadata(path).row_group(0).column(0).statistics
    assert (statistics.max, statistics.min) == (values[0], values[1])


def test_a_table_without_rows(rewrite):
    table = pa.schema({"a": pa.int64(), "b": pa.list_(pa.string())}).empty_table()
    path = rewrite(table)
    assert row_counts(path) == []
    assert all(frame.equals(pl.from_arrow(table)) for frame in read_by_each_peer(path))


def test_small_pieces_are_joined_in_order(rewrite, long_table):
    path = rewrite(long_table, row_group_size=3000)
    assert row_counts(path) == [150_000]
    assert read(path).equals(long_table)


def test_long_pieces_stand_alone_unless_they_share_a_large_dictionary(rewrite):
    picks = np.random.default_rng(1).integers(0, 30_000, 300_000)
    assert row_counts(rewrite({"x": picks % 9}, row_group_size=100_000)) == [100_000] * 3
    path = rewrite({"x": pa.array(picks + 10**12).cast(pa.string())}, row_group_size=100_000)
    assert (row_counts(path), encodings_of(path)) == ([300_000], {"x": "RLE_DICTIONARY"})
    path = rewrite(
        {"x": [f"{pick:0160}" for pick in picks[:140_000] * 3 + np.arange(140_000) % 3]},
        row_group_size=70_000,
    )
    assert (row_counts(path), encodings_of(path)) == ([70_000] * 2, {"x": "PLAIN"})


@pytest.mark.parametrize("codec", ["zstd", "none"])
def test_text_that_changes_from_piece_to_piece(rewrite, codec):
    unique, repeated = [f"{i:040}" for i in range(40_000)], ["again", None] * 20_000
    table = pa.table({"a": repeated + unique + repeated, "b": unique + repeated + unique})
    path = rewrite(table, "--bloom", "a,b", "--compression", codec, row_group_size=40_000)
    assert row_counts(path) == [120_000]
    assert all(frame.equals(pl.from_arrow(table)) for frame in read_by_each_peer(path))


def test_floats_that_change_from_piece_to_piece(rewrite):
    rng = np.random.default_rng(1)
    unique, cents = rng.normal(0, 1, 40_000), rng.integers(-900, 900, 40_000) / 100
    a, b = np.concatenate([cents, unique, cents * 2]), np.concatenate([unique, cents, unique])
    table = pa.table({"a": a, "b": pa.array(b, mask=rng.random(len(b)) < 0.1), "c": b.astype("f4")})
    path = rewrite(table, row_group_size=40_000)
    assert row_counts(path) == [120_000]
    assert all(frame.equals(pl.from_arrow(table)) for frame in read_by_each_peer(path))
    for position, values in enumerate(pl.from_arrow(table)):
        statistics = pq.read_metadata(path).row_group(0).column(position).statistics
        assert (statistics.min, statistics.max) == (values.min(), values.max())


def test_prices_take_fewer_bytes_than_in_pyarrow(rewrite, tmp_path):
    table = pa.table({"price": np.random.default_rng(1).integers(0, 10**7, 100_000) / 100})
    pq.write_table(table, theirs := tmp_path / "theirs", use_dictionary=False, compression="zstd")
    assert rewrite(table).stat().st_size < theirs.stat().st_size


def test_wide_tables(rewrite):
    rng = np.random.default_rng(1)
    table = pa.table({f"f{i}": rng.integers(0, 2 + i, 600) / (1 + i % 2 * 99) for i in range(1000)})
    path = rewrite(table, "--row-group-rows", 400, "--bloom", "f0,f999", row_group_size=150)
    assert row_counts(path) == [400, 200]
    assert read(path).equals(table)


def test_public_files_survive(lath, shared_data, tmp_path):
    """pyarrow refuses one of those left out, wraps the dates of another, and the third takes gigabytes."""
    left_out = {"incorrect_map_schema", "int96_from_spark", "large_string_map.brotli"}
    paths = sorted((shared_data / "parquet-testing").rglob("*.parquet"))
    paths = [path for path in paths if path.parent.name != "bad-checksum" and path.stem not in left_out]
    assert len(paths) > 60
    for path in paths:
        lath("convert", path, "-o", tmp_path / "copy.parquet")
        expected, found = pq.ParquetFile(path).read(), read(tmp_path / "copy.parquet")
        assert found.schema == expected.schema, path.name
        assert found.equals(expected) or rows_of(found) == rows_of(expected), path.name  # NaN is not NaN


def test_public_files_that_pyarrow_reads_only_once_rewritten(lath, shared_data, tmp_path):
    folder, copy = shared_data / "parquet-testing", tmp_path / "copy.parquet"
    lath("convert", folder / "incorrect_map_schema.parquet", "-o", copy)
    expected = duckdb.read_parquet(str(folder / "incorrect_map_schema.parquet")).fetchall()
    assert [(dict(pairs),) for pairs in read(copy)["my_map"].to_pylist()] == expected
    lath("convert", folder / "int96_from_spark.parquet", "-o", copy)
    assert read(copy)["a"][2].as_py().isoformat() == "9999-12-31T03:00:00"


def test_from_csv(lath, long_table, tmp_path):
    frame = pl.from_arrow(long_table.drop_columns(["lists", "code"])).cast({"clock": pl.Datetime("us")})
    frame.write_csv(tmp_path / "source.csv")
    lath("convert", tmp_path / "source.csv", "-o", tmp_path / "target.parquet")
    assert all(found.equals(frame) for found in read_by_each_peer(tmp_path / "target.parquet"))


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--compression", "lzo", "choose zstd, snappy"),
        ("--compression", "zstd:23", "from 1 to 22"),
        ("--compression", "zstd:", "from 1 to 22"),
        ("--compression", "snappy:1", "has no levels"),
        ("--column-encoding", "name", "not COL=NAME"),
        ("--column-encoding", "nmae=plain", '"name"'),
        ("--column-encoding", "name=bit_packed", "choose plain, dictionary"),
        ("--column-encoding", "name=delta", '"name" is string, and DELTA_BINARY_PACKED stores only integers'),
        ("--column-encoding", "ok=dictionary", "any type but bool"),
        ("--bloom", "name,ok", '"ok" holds only bool'),
    ],
)
def test_wrong_options(lath, tmp_path, option, value, words):
    target = tmp_path / "out.parquet"
    message = lath("convert", "-", "-o", target, option, value, stdin="name,ok\nAda,true\n", status=2).err
    assert option in message
    assert words in message
    assert not target.exists()


@pytest.mark.parametrize("codec", CODECS)
def test_no_codec_depends_on_the_worker(rewrite, codec):
    """Many short pages, shared among workers that each have their own state."""
    sparse = np.random.default_rng(1).choice(np.arange(3, dtype="i1"), (16, 15_000), p=[0.8, 0.1, 0.1])
    table = pa.table({str(i): values for i, values in enumerate(sparse)})
    options = ["--compression", codec, "--row-group-rows", 300]
    written = [rewrite(table, *options, "-j", j, row_group_size=3000).read_bytes() for j in (1, 4)]
    assert len(set(written)) == 1
