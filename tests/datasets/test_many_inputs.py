"""Several files and folders as one table."""

import csv
import datetime as dt
import gzip
import io
import random
import subprocess
from decimal import Decimal

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

TINY_PIECES = {"LATH_TEST_PIECE_BYTES": "300"}
# More than the first MiB, from which a file's types are guessed.
LONG = 150_000


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            pq.write_table(pa.table(content), path)
        else:
            path.write_bytes(gzip.compress(content.encode(), 1) if name.endswith(".gz") else content.encode())
    return folder


@pytest.fixture
def read(lath, tmp_path):
    """Reads through a file, which can be taken back, and through a pipe, which cannot."""

    def run(*args, **options):
        lath("convert", *args, "-o", tmp_path / "_out.parquet", "-j", 3, **options)
        piped = lath("convert", *args, "--format", "parquet", "-j", 1, **options).stdout
        assert piped == (tmp_path / "_out.parquet").read_bytes()
        return pq.read_table(io.BytesIO(piped))

    return run


def test_columns_are_joined_by_name(read, lath, tmp_path):
    write(tmp_path, {"a.csv": "x,y\n1,a\n", "b.parquet": {"z": [True], "x": [2.5]}, "c.csv": "y;x\nb;3\n"})
    assert read(tmp_path).to_pydict() == {"x": [1, 2.5, 3], "y": ["a", None, "b"], "z": [None, True, None]}
    assert 'column "z" is missing from' in lath("cat", tmp_path).err
    assert lath("count", tmp_path).out == "3\n"
    assert lath("tail", "-n", 1, "-c", "y", tmp_path).out == "y\nb\n"


def test_folders_are_searched_in_order_and_once(lath, tmp_path):
    junk = dict.fromkeys(
        ["_SUCCESS", ".hidden.csv", "a.csv.crc", "_temporary/x.csv", "README.md"], "junk\nx\n"
    )
    write(tmp_path, {"b/c.csv": "n\n3\n", "a.csv": "n\n1\n", "b/a": "n\n2\n", "empty.csv": "", **junk})
    for link, target in {"b/loop": "..", "b/self": ".", "up": "..", "latest.csv": "a.csv"}.items():
        (tmp_path / link).symlink_to(target)
    assert lath("cat", tmp_path).out == "n\n1\n2\n3\n"


@pytest.mark.parametrize("name", ["march.xlsx", "a.csv.bak", "_delta_log/0.json", ".hoodie/1.commit"])
def test_a_folder_with_other_data_is_refused(lath, tmp_path, name):
    lath("cat", write(tmp_path, {"a.csv": "n\n1\n", name: "n\n2\n"}), status=1)


@pytest.mark.parametrize("padding", [0, LONG])
@pytest.mark.parametrize(
    "columns",
    [
        (["12", "1.50"], ["007"]),
        (["01/02/2024"], ["02/23/2024"]),
        (["23/02/2024"], ["02/23/2024"]),
        (["1.250"], ["4,75"]),
        (["1"], ["9007199254740993"], ["0.5"]),
        (["NA"], ["2024-01-02"], ["2024-01-02 03:04:05"]),
        ([""], ["true"]),
        (["NA"], ["x"]),
    ],
)
def test_csv_files_read_as_their_concatenation(read, tmp_path, columns, padding):
    parts = [[f"padding;{cell}\n" for cell in [columns[0][0]] * padding + column] for column in columns]
    write(tmp_path, {f"in/{i}.csv": "p;v\n" + "".join(part) for i, part in enumerate(parts)})
    write(tmp_path, {"whole.csv": "p;v\n" + "".join(line for part in parts for line in part)})
    assert read(tmp_path / "in").equals(read(tmp_path / "whole.csv"))


def test_each_separator_has_its_own_decimal_mark(read, tmp_path):
    write(tmp_path, {"a.csv": "v,d\n1.5,01/02/2024\n", "b.csv": "v;d\n1.250;23/02/2024\n4,75;\n"})
    dates = [dt.date(2024, 2, 1), dt.date(2024, 2, 23), None]
    assert read(tmp_path).to_pydict() == {"v": [1.5, 1250, 4.75], "d": dates}


NOON = dt.datetime(2024, 1, 2, 12)
MIDNIGHT = dt.datetime(2024, 1, 2)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (pa.array([-1], "int8"), pa.array([255], "uint8"), pa.array([-1, 255], "int16")),
        (pa.array([-1]), pa.array([2**64 - 1], "uint64"), pa.array([-1, 2**64 - 1], pa.decimal128(20))),
        (pa.array([2**60, None]), pa.array([0.5], "float32"), pa.array([2.0**60, None, 0.5])),
        (pa.array([1.5], "float16"), pa.array([-0.25], "float32"), pa.array([1.5, -0.25])),
        (
            pa.array([-(10**37)], pa.decimal128(38)),
            pa.array([Decimal("0.25")]),
            pa.array([-(10**37), Decimal("0.25")], pa.decimal256(40, 2)),
        ),
        (
            pa.array([NOON.date()]),
            pa.array([NOON], "timestamp[ns]"),
            pa.array([MIDNIGHT, NOON], "timestamp[ns]"),
        ),
        (pa.array([1], "time32[ms]"), pa.array([1], "time64[us]"), pa.array([1000, 1], "time64[us]")),
        (pa.array([None], "string"), pa.array([1]), pa.array([None, 1])),
        *(
            (
                pa.array([most], kind),
                pa.array([Decimal("0.5")]),
                pa.array([most, Decimal("0.5")], pa.decimal128(len(str(most)) + 1, 1)),
            )
            for kind, most in [("uint8", 2**8 - 1), ("uint16", 2**16 - 1), ("uint32", 2**32 - 1)]
        ),
        (pa.array(["a"]), pa.array([b"\xff"]), pa.array([b"a", b"\xff"])),
        (
            pa.array([[{"a": 1, "b": "x"}], None]),
            pa.array([[{"c": [True], "a": 0.5}, None]]),
            pa.array([[{"a": 1.0, "b": "x", "c": None}], None, [{"a": 0.5, "b": None, "c": [True]}, None]]),
        ),
        ("v\nNA\n", pa.array([[1]]), pa.array([None, [1]])),
        ("v\n1.50\n", pa.array(["a"]), pa.array(["1.50", "a"])),
        ("v\n0.125\n", pa.array([Decimal("10.5")]), pa.array([Decimal("0.125"), Decimal("10.500")])),
        ("v\n2024-01-02\n", pa.array([NOON], "timestamp[ms]"), pa.array([MIDNIGHT, NOON], "timestamp[ms]")),
        ("v\n" + "1234567\n" * LONG, pa.array([0.5]), pa.array([1234567] * LONG + [0.5])),
    ],
    ids=lambda value: str(getattr(value, "type", "csv")),
)
def test_types_are_widened(read, tmp_path, first, second, expected):
    write(tmp_path, {"a": first if isinstance(first, str) else {"v": first}, "b": {"v": second}})
    assert read(tmp_path)["v"].combine_chunks().equals(expected)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"v": [1]}, {"v": ["a"]}),
        ({"v": [2**53 + 1]}, {"v": [0.5]}),
        ("v\n9007199254740993\n", {"v": [0.5]}),
        ("v\nabc\n", {"v": [1]}),
        ({"v": [Decimal("0.1")]}, {"v": [0.5]}),
        ({"v": [NOON]}, {"v": [NOON.replace(tzinfo=dt.UTC)]}),
        ({"v": [dt.date(9999, 1, 1)]}, {"v": pa.array([NOON], "timestamp[ns]")}),
        ({"v": [{"a": 1}]}, {"v": [{"a": "x"}]}),
    ],
)
def test_a_conflict_names_both_files(lath, tmp_path, first, second):
    write(tmp_path, {"first": first, "second": second})
    message = lath("convert", "first", "second", "-o", "out.parquet", cwd=tmp_path, status=1).err
    assert all(word in message for word in ("first", "second", '"v"'))
    assert not (tmp_path / "out.parquet").exists()


def test_metadata_of_one_file_is_not_claimed_for_another(lath, tmp_path):
    def convert(*metadata, status=0):
        for name, own in zip("ab", metadata, strict=True):
            pq.write_table(pa.table([[1]], pa.schema([pa.field("v", "i8", metadata=own)])), tmp_path / name)
        message = lath("convert", "a", "b", "-o", "out.parquet", cwd=tmp_path, status=status).err
        return message if status else pq.read_schema(tmp_path / "out.parquet").field("v").metadata

    months = {b"ARROW:extension:name": b"period", b"ARROW:extension:metadata": b"month", b"by": b"me"}
    assert convert(months, months) == months
    assert not convert(months, None)
    assert not convert({"unit": "m"}, {"unit": "ft"})
    assert "another Arrow extension" in convert(
        months, months | {b"ARROW:extension:metadata": b"day"}, status=1
    )


def test_schema_shows_differences_and_conflicts(lath, tmp_path):
    files = {
        "a.csv": "id,Net Sum,k\n1,2,x\n",
        "b.csv": "id,net_sum\n2,2.5\n",
        "c.parquet": {"id": [3], "k": [1]},
    }
    found = lath("schema", *files, cwd=write(tmp_path, files)).out
    rows = {row["name"]: (row["type"], row["differences"]) for row in csv.DictReader(io.StringIO(found))}
    assert rows == {
        "id": ("int64", ""),
        "Net Sum": ("float64", 'int64 in a.csv; float64 as "net_sum" in b.csv; missing in c.parquet'),
        "k": ("", "string in a.csv; missing in b.csv; int64 in c.parquet"),
    }
    assert lath("cat", tmp_path, "-c", "id").out == "id\n1\n2\n3\n"


def test_names_alike_are_joined_unless_a_file_has_both(lath, tmp_path):
    write(tmp_path, {"a.csv": "Order ID,t,T\n1,2,3\n", "b.csv": "order_id,T\n4,5\n"})
    done = lath("cat", tmp_path)
    assert done.out == "Order ID,t,T\n1,2,3\n4,,5\n"
    assert '"order_id" is read as "Order ID"' in done.err


def test_folders_become_typed_columns(read, tmp_path):
    null = "__HIVE_DEFAULT_PARTITION__"
    folders = ["day=2024-01-02/n=1/zip=01/s=a%2Fb", f"day={null}/n=2.5/zip=2/s="]
    write(tmp_path, {f"{folder}/x.csv": "v\n1\n" for folder in folders})
    expected = {"v": [1, 1], "day": [NOON.date(), None], "n": [1, 2.5], "zip": ["01", "2"], "s": ["a/b", ""]}
    assert read(tmp_path).to_pydict() == expected
    assert read(*(tmp_path / folder / "x.csv" for folder in folders)).to_pydict() == expected
    assert read(tmp_path, "--type", "n=string")["n"].to_pylist() == ["1", "2.5"]


def test_where_opens_no_file_in_other_folders(lath, tmp_path):
    write(tmp_path, {"k=1/a.parquet": "PAR1\0damaged", "k=2/a.parquet": {"v": [1, 2]}})
    assert lath("cat", tmp_path, "--where", "k > 1 and v = 2").out == "v,k\n2,2\n"
    lath("cat", tmp_path, "--where", "k > 1 or v = 2", status=1)


def test_a_key_that_files_hold_keeps_their_type(read, tmp_path):
    frame = pl.DataFrame({"k": ["10", "9"], "v": [1, 2]})
    frame.write_parquet(tmp_path / "in", partition_by="k")
    assert read(tmp_path / "in", "--where", "k < '9'").to_pydict() == {"k": ["10"], "v": [1]}


def test_csv_options_work_across_files(lath, read, tmp_path):
    write(tmp_path, {"in/a.csv": "x,y\n1,2\n3\n4,5\n", "in/b.csv": "y,z\n6,7\n8,9\n1,2,3\n"})
    options = ["--rejects", tmp_path / "rejects.csv", "--type", "z=int8"]
    assert read("in", *options, cwd=tmp_path)["z"].type == pa.int8()
    rejects = csv.DictReader(io.StringIO((tmp_path / "rejects.csv").read_text()))
    assert [(row["file"], row["line"]) for row in rejects] == [("in/a.csv", "3"), ("in/b.csv", "4")]
    lath("schema", "in", *options, "-o", "schema.csv", cwd=tmp_path)
    assert read("in", *options[:2], "--schema", "schema.csv", cwd=tmp_path)["z"].type == pa.int8()
    lath("cat", "in", "--type", "w=int8", cwd=tmp_path, status=2)


def test_thousands_of_files_need_few_descriptors_and_notes(lath, tmp_path):
    write(tmp_path, {f"{i:04}.csv": f"Export\n\na,b,c\n{i},x,y\n" for i in range(1500)})
    limited = ["prlimit", "--nofile=16", lath.path, "cat", tmp_path, "-c", "a", "-j", "3"]
    done = subprocess.run(limited, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["a", *map(str, range(1500))]
    assert len(done.stderr.splitlines()) == 4
    assert "1497 more" in done.stderr


def test_pipes_are_inputs_too(lath, read, tmp_path):
    write(tmp_path, {"a.csv": "v\n0.5\n", "b.parquet": {"v": [2]}})
    for piped in (b"v\n2\n", (tmp_path / "b.parquet").read_bytes()):
        assert read(tmp_path / "a.csv", "-", stdin=piped)["v"].to_pylist() == [0.5, 2]
    assert read("-", stdin=(tmp_path / "b.parquet").read_bytes())["v"].to_pylist() == [2]


def test_long_streams_with_quoted_lines(read, tmp_path):
    cell = "1,2\n" * 30_000
    write(tmp_path, {f"{i}.csv.gz": "n,s\n" + f'{i},"{cell}"\n' * 10 for i in range(3)})
    found = read(tmp_path, env={"LATH_TEST_PIECE_BYTES": "10000"})
    assert found.to_pydict() == {"n": [0] * 10 + [1] * 10 + [2] * 10, "s": [cell] * 30}


@pytest.mark.parametrize("target", ["in/a.csv", "in/new.csv", "in/deep/new.parquet", "link/new.csv"])
def test_the_output_may_not_join_the_inputs(lath, tmp_path, target):
    write(tmp_path, {"in/a.csv": "v\n1\n", "in/deep/b.csv": "v\n2\n"})
    (tmp_path / "link").symlink_to("in")
    assert "would change the inputs" in lath("convert", "in", "-o", target, cwd=tmp_path, status=2).err


MAKERS = {
    "i": lambda r: r.randrange(-100, 100),
    "f": lambda r: r.choice([r.randrange(100), r.randrange(400) / 4]),
    "s": lambda r: r.choice(["a", "b,c", 'say "x"', "two\nlines"]),
    "d": lambda r: dt.date(2024, 1, 1) + dt.timedelta(r.randrange(300)),
}


@pytest.mark.parametrize("seed", range(12))
def test_random_datasets_match_duckdb(read, lath, tmp_path, seed):
    r = random.Random(seed)
    rows = []
    for part in range(r.randrange(2, 10)):
        names = ["id", *r.sample(sorted(MAKERS), r.randrange(1, 5) if part else 4)]
        count = r.choice([1, 5, 200]) if part else 50
        columns = {n: [MAKERS[n](r) if r.random() < 0.8 else None for _ in range(count)] for n in names[1:]}
        table = pa.table({"id": range(len(rows), len(rows) + count), **columns})
        rows += [dict.fromkeys(MAKERS) | row | {"k": part} for row in table.to_pylist()]
        path = tmp_path / f"in/k={part}/x"
        path.parent.mkdir(parents=True)
        if r.random() < 0.5:
            pq.write_table(table, path, row_group_size=60)
        else:
            pl.from_arrow(table).write_csv(path, separator=r.choice(",;\t"))
    whole = duckdb.from_arrow(pa.Table.from_pylist(rows))
    for where in [
        "id >= 0",
        "i > 0 and k <> 1",
        "f < 50 or k = 2",
        "s is null",
        "d >= '2024-06-01' or i is null",
    ]:
        expected = whole.filter(where).order("id").to_arrow_table().to_pylist()
        assert read(tmp_path / "in", "--where", where, env=TINY_PIECES).to_pylist() == expected
    sums = lath("agg", tmp_path / "in", "--by", "k", "--count").out.split()[1:]
    assert sums == [f"{k},{n}" for k, n in whole.aggregate("k, count(*)").order("k").fetchall()]


@pytest.mark.parametrize("rows", [1, LONG])
def test_column_without_values_compares_as_nulls(lath, tmp_path, rows):
    write(tmp_path, {"a.csv": "id,v\n" + "1000000,\n" * rows, "b.csv": "id,v\n2,\n", "c.csv": "id\n3\n"})
    assert lath("count", tmp_path, "--where", "v > 5 or id = 2").out == "1\n"
    assert "cannot compare" in lath("count", tmp_path, "--where", "v > 5", "--type", "v=text", status=2).err
    write(tmp_path, {"d.csv": "id,v\n4,word\n"})
    assert "cannot compare" in lath("count", tmp_path, "--where", "v > 5", status=2).err


def test_column_that_only_skipped_folders_have(lath, tmp_path):
    write(tmp_path, {"year=2023/a.csv": "id\n1\n", "year=2024/a.csv": "id,tip\n2,5\n"})
    old = [tmp_path, "--where", "year = 2023"]
    assert lath("count", tmp_path, "--where", "year = 2023 and tip is null").out == "1\n"
    assert lath("cat", *old, "-c", "id,tip").out == lath("cat", *old, "-c", "1,2").out == "id,tip\n1,\n"
    assert lath("agg", *old, "--count", "--sum", "tip").out == "count,sum_tip\n1,\n"
    assert lath("agg", *old, "--by", "tip", "--count").out == "tip,count\n,1\n"
    piped = lath("cat", "-", tmp_path, "--where", "year is null", "-c", "tip", stdin="id\n3\n", status=2)
    assert "--no-pruning" in piped.err


@pytest.mark.parametrize("copy", ["jan.parquet", "jan.csv.gz"])
def test_a_converted_copy_in_the_folder_is_not_counted_twice(lath, tmp_path, copy):
    write(tmp_path, {"jan.csv": "v\n1\n", "jan.late.csv": "v\n2\n", "jan/jan.csv": "v\n4\n"})
    assert lath("agg", tmp_path, "--sum", "v").out == "sum_v\n7\n"
    lath("convert", tmp_path / "jan.csv", "-o", tmp_path / copy)
    assert "may be a copy of jan.csv" in lath("agg", tmp_path, "--sum", "v", status=1).err


@pytest.mark.parametrize("stranger", ["b,2\nc,3\n", "Ask Jo\nabout these\n"])
def test_a_file_with_none_of_the_columns_is_refused(lath, tmp_path, stranger):
    folder = write(tmp_path / "in", {"a.csv": "k,v\na,1\n", "b.txt": stranger})
    assert f"a.csv and {folder}/b.txt have no column in common" in lath("count", folder, status=1).err
    lath("schema", folder, "-o", tmp_path / "schema.csv")
    assert lath("agg", folder, "--schema", tmp_path / "schema.csv", "--sum", "v").out == "sum_v\n1\n"
