"""--partition-by, read back by lath and by other tools."""

import datetime as dt
import io
import random
import subprocess

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.parquet as pq
import pytest


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def partition(lath, tmp_path):
    def run(columns, keys, *options, out="out", **more):
        pq.write_table(pa.table(columns), tmp_path / "in.parquet", row_group_size=50_000)
        return lath(
            "convert", "in.parquet", "-o", out, "--partition-by", keys, *options, cwd=tmp_path, **more
        )

    return run


def read_by_lath(lath, folder):
    return pq.read_table(io.BytesIO(lath("cat", folder, "--format", "parquet").stdout))


READERS = {
    "duckdb": lambda p: duckdb.sql(
        f"FROM read_parquet('{p}/**/*.parquet', hive_partitioning=1)"
    ).to_arrow_table(),
    "polars": lambda p: pl.scan_parquet(p).collect().to_arrow(),
    "pyarrow": lambda p: pyarrow.dataset.dataset(p, partitioning="hive").to_table(),
}
ODD_TEXT = [
    "a",
    "A",
    None,
    "",
    " ",
    "..",
    "../../x",
    "a/b",
    "a=b",
    "50%",
    "%41",
    "a+b",
    "é€",
    "NULL",
    "a\nb",
    "*",
]


@pytest.mark.parametrize("reader", ["lath", *READERS])
@pytest.mark.parametrize("keys", [ODD_TEXT, [-1, None, 7]], ids=["text", "integers"])
def test_readers_get_the_values_back(lath, partition, tmp_path, reader, keys):
    columns = {"id": list(range(len(keys))), "k": keys}
    partition(columns, "k")
    found = read_by_lath(lath, tmp_path / "out") if reader == "lath" else READERS[reader](tmp_path / "out")
    assert found.sort_by("id").to_pydict() == columns
    assert sorted(p.name for p in tmp_path.iterdir()) == ["in.parquet", "out"]


@pytest.mark.parametrize(
    "keys",
    [
        ["1", "2", "", "NA"],
        ["true"],
        ["2024-01-02", None],
        ["-1.5"],
        [True, False, None],
        [0.1, -0.0, 1e22, float("inf")],
        [dt.date(1, 1, 1), dt.date(2024, 1, 2)],
        [dt.datetime(2024, 1, 2, 3, 4, 5, 6, dt.UTC)],
        [None, None],
    ],
    ids=str,
)
def test_keys_keep_their_meaning(lath, partition, tmp_path, keys):
    columns = {"id": list(range(len(keys))), "_odd/name": keys}
    partition(columns, "_odd/name")
    assert read_by_lath(lath, tmp_path / "out").sort_by("id").to_pydict() == columns


@pytest.mark.parametrize(
    ("keys", "status"),
    [(["__HIVE_DEFAULT_PARTITION__"], 1), (["x" * 300], 1), (["/" * 100], 1), ([b"\0"], 2), ([[1]], 2)],
)
def test_what_no_name_can_keep_is_refused(partition, tmp_path, keys, status):
    assert '"k"' in partition({"id": [0], "k": keys}, "k", status=status).err
    assert [p.name for p in tmp_path.iterdir()] == ["in.parquet"]


def test_only_its_own_folder_is_replaced(lath, partition, tmp_path):
    (tmp_path / "out").mkdir(0o700)
    partition({"v": [1], "j": [2]}, "j")
    partition({"v": [2, 3], "j": [2, 3]}, "j", out="out/")
    before = contents(tmp_path / "out")
    assert lath("cat", tmp_path / "out").out == "v,j\n2,2\n3,3\n"
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o700
    partition({"v": [3], "j": ["/" * 100]}, "j", status=1)
    lath("convert", "out/j=2/data.lath.parquet", "-o", "out", "--partition-by", "v", cwd=tmp_path, status=2)
    (tmp_path / "out/j=2/part-0.parquet").write_bytes(b"mine")
    assert "part-0.parquet" in partition({"v": [3], "j": [3]}, "j", status=2).err
    assert contents(tmp_path / "out") == before | {"j=2/part-0.parquet": b"mine"}
    assert sorted(p.name for p in tmp_path.iterdir()) == ["in.parquet", "out"]


def test_no_partition_is_dropped(partition, tmp_path):
    partition({"v": [1, 2], "year": [2024, 2024], "month": [1, 2]}, "year,month")
    before = contents(tmp_path / "out")
    later = {"v": [3, 4], "year": [2024, 2024], "month": [2, 3]}
    assert "out/year=2024/month=1 would be lost" in partition(later, "year,month", status=2).err
    assert "out/year=2024 would be lost" in partition(later, "year,month", "-n", 0, status=2).err
    assert contents(tmp_path / "out") == before
    assert sorted(p.name for p in tmp_path.iterdir()) == ["in.parquet", "out"]


def test_february_replaces_january_only_on_request(lath, tmp_path):
    def convert(*args, **options):
        return lath("convert", *args, "-o", "out", "--partition-by", "region", cwd=tmp_path, **options).err

    (tmp_path / "jan.csv").write_text("v,region\n1,n\n2,s\n")
    (tmp_path / "feb.csv").write_text("v,region\n3,n\n4,s\n")
    convert("jan.csv")
    convert(tmp_path / "jan.csv")
    assert "--replace" in convert("feb.csv", status=2)
    assert lath("cat", tmp_path / "out").out == "v,region\n1,n\n2,s\n"
    assert "--replace" in convert("jan.csv", "--where", "v > 0", status=2)
    convert("jan.csv", "feb.csv")
    convert("feb.csv", "jan.csv")
    assert lath("count", tmp_path / "out").out == "4\n"
    assert "--replace" in convert("jan.csv", status=2)
    convert("--replace", stdin="v,region\n5,s\n")
    assert "--replace" in convert(stdin="v,region\n6,s\n", status=2)
    assert lath("cat", tmp_path / "out").out == "v,region\n5,s\n"
    (tmp_path / "out/notes.txt").write_text("mine")
    assert "notes.txt" in convert("jan.csv", "--replace", status=2)


def test_no_rows_keep_their_columns(lath, partition, tmp_path):
    partition({"v": [1], "k": ["a"]}, "k", "--where", "v > 1")
    assert lath("cat", tmp_path / "out").out == "v,k\n"


def test_a_second_pass_leaves_nothing_of_the_first(lath, tmp_path):
    text = "v,k\n" + "12345,1\n" * 200_000 + "6,01\n"
    lath("convert", "-", "-o", tmp_path / "out", "--partition-by", "k", stdin=text)
    assert sorted(p.name for p in (tmp_path / "out").iterdir()) == ["k=01", "k=1"]


def test_many_partitions_need_few_descriptors(lath, tmp_path):
    (tmp_path / "in.csv").write_text("v,k\n" + "".join(f"{i},{i % 1500}\n" for i in range(3000)))
    words = [lath.path, "convert", "in.csv", "-o", "out", "--partition-by", "k", "-j", "3"]
    subprocess.run(["prlimit", "--nofile=20", *words], cwd=tmp_path, check=True)
    assert lath("cat", tmp_path / "out", "--where", "k = 1499").out == "v,k\n1499,1499\n2999,1499\n"
    assert lath("count", tmp_path / "out").out == "3000\n"


def test_a_large_partition_has_long_row_groups(partition, tmp_path):
    rows = pa.array(range(1_200_000))
    columns = {"a": rows, "b": rows, "k": pa.compute.less(rows, 10)}
    partition(columns, "k", "-j", 1)
    partition(columns, "k", "-j", 3, out="again")
    assert contents(tmp_path / "out") == contents(tmp_path / "again")
    file = pq.ParquetFile(tmp_path / "out/k=false/data.lath.parquet")
    assert file.read()["a"].combine_chunks().equals(rows[10:])
    assert file.num_row_groups <= 3


MAKERS = {
    "small": lambda r: r.randrange(-200, 200),
    "large": lambda r: r.randrange(-(2**63), 2**63),
    "price": lambda r: r.randrange(10_000) / 100,
    "real": lambda r: r.random(),
    "flag": lambda r: r.random() < 0.5,
    "text": lambda r: "x" * r.randrange(50),
    "nothing": lambda _: None,
    "nested": lambda r: [{"a": r.randrange(9), "b": ["y"] * r.randrange(3)} for _ in range(r.randrange(3))],
}


@pytest.mark.parametrize("seed", range(6))
def test_random_tables_keep_their_rows_in_order(partition, tmp_path, seed):
    r = random.Random(seed)
    count, nulls = r.choice([30, 3000]), r.choice([0, 0.3])
    makers = MAKERS | {"j": lambda r: r.randrange(4), "k": lambda r: r.choice("abc")}
    columns = {
        n: [None if r.random() < nulls else make(r) for _ in range(count)] for n, make in makers.items()
    }
    pieces = {"LATH_TEST_PIECE_BYTES": "3000"}
    partition(columns, "j,k", "-j", 1, env=pieces)
    partition(columns, "j,k", "-j", 4, env=pieces, out="again")
    assert contents(tmp_path / "out") == contents(tmp_path / "again")

    def by_keys(table):
        return sorted(table.to_pylist(), key=lambda row: str((row["j"], row["k"])))

    assert by_keys(READERS["pyarrow"](tmp_path / "out")) == by_keys(pa.table(columns))
