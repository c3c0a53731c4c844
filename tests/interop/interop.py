"""lath beside the `parquet` crate and parquet-java. `make interop` builds the peers and runs this file.

Each peer is a small program with two commands:

copy INPUT OUTPUT VERSION CODEC
    Reads every value and writes it again, in pages of version 1 or 2. pyarrow then judges the values.
filter INPUT
    Takes lines of "MEANS COLUMN TEST ROW", to compare the column with its own value in that row. Prints for
    each the ranges of rows that it reads after pruning by that means alone, as START:END, and fails if their
    values differ from those of its full scan.
"""

import random
import subprocess
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

BUILT = Path(__file__).resolve().parents[2] / "build-interop"
PEERS = {
    "rust": [BUILT / "rust" / "debug" / "lath-interop"],
    "java": ["java", "--class-path", f"{BUILT}/java:{BUILT}/jars/*", "Peer"],
}
PAGE_ROWS, GROUP_ROWS = 32_768, 34_000

pytestmark = pytest.mark.parametrize("peer", PEERS)


def run_peer(peer, *arguments, stdin=""):
    done = subprocess.run([*PEERS[peer], *arguments], input=stdin, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rising_columns(rows):
    """Columns whose values cross zero, the sign bit or ASCII as they rise, with nulls in their first rows."""
    rng = np.random.default_rng(1)
    steps = np.sort(rng.uniform(-1, 1, rows))
    is_null = (rng.random(rows) < 0.2) & (np.arange(rows) < rows // 4)
    small, large = (steps * 2**31).astype("int32"), (steps * 2**63).astype("int64")
    names = [f"{chr(0x70 + i * 40 // rows + (i > rows // 2) * 0x3000)}{i:06}" for i in range(rows)]
    columns = {
        "int8": ((steps * 127).astype("int8"), pa.int8()),
        "int32": (small, pa.int32()),
        "int64": (large, pa.int64()),
        "uint32": (small.view("uint32") ^ np.uint32(2**31), pa.uint32()),
        "uint64": (large.view("uint64") ^ np.uint64(2**63), pa.uint64()),
        "float32": (steps.astype("float32"), pa.float32()),
        "float64": (steps.round(2), pa.float64()),
        "date": (small // 100_000, pa.date32()),
        "time": (((steps + 1) * 43e9).astype("int64"), pa.time64("us")),
        "timestamp": (large // 8, pa.timestamp("ns", "UTC")),
        "decimal9": ([Decimal(int(n) // 4).scaleb(-2) for n in small], pa.decimal128(9, 2)),
        "decimal30": ([Decimal(int(n)).scaleb(3) for n in large], pa.decimal128(30, 4)),
        "string": (names, pa.string()),
        "long_string": ([name[0] + "é" * 60 + name for name in names], pa.string()),
        "fixed": ([(i * 2**24 // rows).to_bytes(3, "big") for i in range(rows)], pa.binary(3)),
    }
    arrays = {name: pa.array(values, kind, mask=is_null) for name, (values, kind) in columns.items()}
    return pa.table({"id": np.arange(rows)} | arrays)


def other_columns(rows):
    rng = random.Random(2)

    def maybe(value):
        return value if rng.random() < 0.8 else None

    def some(make):
        return maybe([make() for _ in range(rng.randrange(4))])

    def number():
        return maybe(rng.choice([-(2**63), 2**63 - 1, rng.randrange(100)]))

    def point():
        return maybe({"x": maybe(rng.random()), "tags": some(lambda: maybe(rng.choice(["", "a", "日本"])))})

    point_type = pa.struct({"x": pa.float64(), "tags": pa.list_(pa.string())})
    columns = {
        "bool": (lambda: maybe(rng.random() < 0.3), pa.bool_()),
        "extremes": (number, pa.int64()),
        "infinite": (lambda: rng.choice([float("inf"), float("-inf"), 5e-324]), pa.float64()),
        "all_null": (lambda: None, pa.string()),
        "binary": (lambda: maybe(rng.randbytes(rng.randrange(9))), pa.binary()),
        "wall_clock": (lambda: maybe(rng.randrange(10**12)), pa.timestamp("ms")),
        "decimal18": (lambda: Decimal(rng.randrange(-(10**17), 10**17)).scaleb(-6), pa.decimal128(18, 6)),
        "lists": (lambda: some(lambda: some(number)), pa.list_(pa.list_(pa.int64()))),
        "points": (lambda: some(point), pa.list_(point_type)),
        "point": (point, point_type),
        "map": (lambda: some(lambda: (str(rng.random()), number())), pa.map_(pa.string(), pa.int64())),
    }
    return {name: pa.array([make() for _ in range(rows)], kind) for name, (make, kind) in columns.items()}


@pytest.fixture(scope="module")
def every_type():
    table = rising_columns(3000)
    for name, column in other_columns(table.num_rows).items():
        table = table.append_column(name, column)
    return table


@pytest.fixture(scope="module")
def rising():
    return rising_columns(2 * GROUP_ROWS + 1000)


def write_with_lath(lath, table, folder, *options):
    pq.write_table(table, folder / "given.parquet")
    lath("convert", folder / "given.parquet", "-o", folder / "lath.parquet", *options)
    return folder / "lath.parquet"


def assert_holds(path, table):
    found = pq.read_table(path)
    assert found.schema.equals(table.schema)
    assert [name for name in table.column_names if not found[name].equals(table[name])] == []


def encoded_as(encoding, columns):
    return " ".join(f"--column-encoding {column}={encoding}" for column in columns.split())


WRITING = {
    "default": "",
    "compat": "--compat",
    **{codec: f"--compression {codec}" for codec in ("none", "snappy", "lz4", "gzip", "brotli", "zstd:9")},
    "plain": encoded_as("plain", "id int8 float64 string fixed bool lists points"),
    "dictionary": encoded_as("dictionary", "id uint64 float32 decimal30 string fixed map all_null"),
    "delta": encoded_as("delta", "int8 int32 uint32 uint64 extremes timestamp decimal18 lists"),
    "delta_length": encoded_as("delta_length", "string binary points all_null"),
    "delta_prefix": encoded_as("delta_prefix", "long_string binary fixed decimal30 map"),
    "split": encoded_as("split", "float32 float64 int32 extremes fixed decimal30 point"),
    "rle": encoded_as("rle", "bool"),
}


@pytest.mark.parametrize("options", WRITING.values(), ids=WRITING)
def test_the_peer_reads_lath(lath, peer, every_type, options, tmp_path):
    written = write_with_lath(lath, every_type, tmp_path, "--row-group-rows", 1700, *options.split())
    run_peer(peer, "copy", written, tmp_path / "copy.parquet", "1", "uncompressed")
    assert_holds(tmp_path / "copy.parquet", every_type)


@pytest.mark.parametrize(
    ("version", "codec"), ["1 snappy".split(), "1 lz4_raw".split(), "2 zstd".split(), "2 gzip".split()]
)
def test_lath_reads_the_peer(lath, peer, every_type, version, codec, tmp_path):
    pq.write_table(every_type, tmp_path / "given.parquet")
    run_peer(peer, "copy", tmp_path / "given.parquet", tmp_path / "peer.parquet", version, codec)
    lath("convert", tmp_path / "peer.parquet", "-o", tmp_path / "copy.parquet")
    assert_holds(tmp_path / "copy.parquet", every_type)


def full_scan(column, test, row):
    matches = pc.is_null(column) if test == "null" else getattr(pc, test)(column, column[row])
    return matches.fill_null(False).to_numpy()


@pytest.mark.parametrize("means", ["statistics", "index", "bloom"])
def test_pruning_keeps_every_row_that_a_full_scan_finds(lath, peer, rising, means, tmp_path):
    columns = rising.column_names[1:]
    options = ["--row-group-rows", GROUP_ROWS, "--bloom", ",".join(columns)]
    written = write_with_lath(lath, rising, tmp_path, *options)
    # The edges of a page and of row groups.
    probes = [("equal", row) for row in (PAGE_ROWS - 1, PAGE_ROWS, GROUP_ROWS, rising.num_rows - 1)]
    if means != "bloom":
        probes += [("less", PAGE_ROWS + 1), ("greater", 2 * GROUP_ROWS - 2), ("null", GROUP_ROWS)]
    elif peer == "rust":  # its filter takes the stored bytes, which these do not have in memory
        columns = [name for name in columns if name not in ("int8", "decimal9", "decimal30", "fixed")]
    queries = [(column, test, row) for column in columns for test, row in probes]
    lines = "".join(f"{means} {column} {test} {row}\n" for column, test, row in queries)

    answers = run_peer(peer, "filter", written, stdin=lines).splitlines()
    pruned_columns = set()
    for (column, test, row), answer in zip(queries, answers, strict=True):
        kept = np.zeros(rising.num_rows, bool)
        for part in answer.split():
            kept[slice(*map(int, part.split(":")))] = True
        assert not (full_scan(rising[column], test, row) & ~kept).any(), (column, test, row)
        if kept.sum() <= (PAGE_ROWS if means == "index" else GROUP_ROWS):
            pruned_columns.add(column)
    assert pruned_columns == set(columns)
