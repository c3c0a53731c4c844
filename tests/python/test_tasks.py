"""<lath/tasks.h>, with a scheduler that runs each task in this process."""

import datetime
import gzip
import os
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from spread_tables import (
    EVERY_STATISTIC,
    check_aggregate,
    check_convert,
    misleading_cuts,
    outcome,
    sales,
    write,
)

import lath
from lath._job import make_job
from lath._lath import run_task

SAMPLED_ROWS = 1100  # of FILLER, which is more than the types are first taken from
FILLER = "x" * 1000


class Here:
    def __init__(self, task_bytes, run=run_task):
        self.task_bytes, self.run = task_bytes, run
        self.tasks, self.runs = {}, 0

    def submit(self, index, task):
        self.tasks[index] = task

    def collect(self, index):
        self.runs += 1
        return self.run(self.tasks[index])

    def job(self, command, source, options):
        job = make_job(command, source, options)
        job.spread(self, 2, self.task_bytes)
        return job

    def convert(self, source, output, **options):
        self.job("convert", source, {**options, "output": output}).run()

    def aggregate(self, source, **options):
        return lath.Table(self.job("agg", source, options).read())


@pytest.fixture(autouse=True)
def pieces(monkeypatch):
    def cut(size):
        monkeypatch.setenv("LATH_TEST_PIECE_BYTES", str(size))

    cut(4000)
    return cut


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "sales.csv", sales(1500))


def late(early, *last):
    return ["v,filler"] + [f"{cell},{FILLER}" for cell in [early] * SAMPLED_ROWS + [*last] + [early] * 200]


@pytest.mark.parametrize("threads", [None, 3])
@pytest.mark.parametrize("by", [None, "shop", ["shop", "till", "month(day)"] * 3, "long", "noise"])
def test_every_statistic_merges_exactly(table, by, threads):
    here = Here(20_000)
    groups, _ = check_aggregate(here.aggregate, table, by=by, threads=threads, **EVERY_STATISTIC)
    assert sum(groups["count"].to_pylist()) == 1500
    assert here.runs > 5


@pytest.mark.parametrize(
    "options",
    [
        {"by": "shop", "sum": "price", "sort": "sum_price:desc", "limit": 3, "where": "till > 1"},
        {"count": True, "median": "price", "where": "till > 9"},
        {"by": "till", "count": True, "where": "till > 9"},
        {"by": "till"},
        {"sum": "remark"},
        {"sum": "prise"},
        {"count": True, "where": "shop > 5"},
    ],
)
def test_options_of_aggregate(table, options):
    check_aggregate(Here(20_000).aggregate, table, **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"threads": 2, "compression": "snappy", "columns": ["remark", "day"], "where": "price < 100"},
        {"where": "till > 9"},
        {"type": {"till": "int8", "price": "decimal(9,2)"}, "null": ["south"], "skip_last": 300},
        {"type": {"units": "int8"}},
        {"bloom": "nothing"},
    ],
)
def test_options_of_convert(table, tmp_path, options):
    check_convert(Here(20_000).convert, table, tmp_path / "out", **options)


@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize(
    ("lines", "options"),
    [
        (late("1", "2.5"), {}),
        (late("1", "007"), {}),
        (late("1", "n.a."), {}),
        (late("", "5"), {}),
        (late("01/02/2024", "02/23/2024"), {}),
        (late("01/02/2024"), {}),
        (late("2024-01-02 03:04:05Z", "2024-01-02 03:04:05.123456789Z"), {}),
        (late("01/02/2024", "02/23/2024"), {"type": {"v": "date"}}),
        (late("01/02/2024"), {"type": {"v": "date"}}),
        (late("1", "x"), {"type": {"v": "int32"}}),
        (late("", "5"), {"where": "v > 1"}),
        (late("1") + [","] * 200_000, {}),
        ([line + "," for line in late("1")] + ["1,a,b"], {}),
    ],
    ids=lambda value: str(value[SAMPLED_ROWS + 1][:12] if isinstance(value, list) else value),
)
def test_types_come_from_all_tasks(tmp_path, pieces, lines, options, as_folder):
    pieces(50_000)
    source = write(tmp_path / "in" / "b.csv", lines)
    if as_folder:
        source = write(tmp_path / "in" / "a.csv", lines[:9]).parent
    check_convert(Here(150_000).convert, source, tmp_path / "out", **options)
    check_aggregate(Here(150_000).aggregate, source, by="v", count=True, **options)


@pytest.mark.parametrize("copies", [1, 2])
def test_a_late_decimal_mark_settles_other_columns(tmp_path, copies):
    lines = ["a;b;filler", *[f"1.250;1;{FILLER}"] * SAMPLED_ROWS, "1.250;4,75;"]
    source = [write(tmp_path / f"{i}.csv", lines) for i in range(copies)]
    rows, _ = check_convert(Here(300_000).convert, source, tmp_path / "out")
    assert rows["a"][0].as_py() == 1250
    check_aggregate(Here(300_000).aggregate, source, sum="a")


@pytest.mark.parametrize("cell", ["", "5"])
def test_a_sum_of_a_column_whose_sample_is_empty(tmp_path, cell):
    source = write(tmp_path / "in.csv", late("", cell))
    groups, _ = check_aggregate(Here(300_000).aggregate, source, sum="v", median="v")
    assert groups["sum_v"].to_pylist() == [int(cell) if cell else None]


def test_a_second_pass_runs_only_if_types_change(tmp_path):
    for cell, passes in (("2", 1), ("2.5", 2)):
        here = Here(400_000)
        here.aggregate(write(tmp_path / "in.csv", late("1", cell)), sum="v")
        assert here.runs == passes * len(here.tasks) == passes * 4


def test_a_row_of_totals_is_refused(tmp_path):
    source = write(tmp_path / "in.csv", ["name,n", *["a,1"] * 5000, "Total,5000"])
    error, _ = check_aggregate(Here(5000).aggregate, source, sum="n")
    assert error[2] == 5002


def test_a_wrong_guess_redoes_only_its_task(tmp_path, pieces):
    pieces(100)
    here = Here(1000)
    rows, _ = check_convert(here.convert, write(tmp_path / "in.csv", misleading_cuts(30)), tmp_path / "out")
    assert rows["id"].to_pylist() == list(range(30))
    assert len(here.tasks) < here.runs < 2 * len(here.tasks)


@pytest.mark.parametrize("seed", range(40))
def test_any_cuts_give_the_same_rows_and_faults(tmp_path, pieces, seed):
    r = random.Random(seed)
    for name in "abc"[: r.choice([1, 1, 3])]:
        lines = misleading_cuts(r.randrange(1, 9)) if seed % 2 else sales(r.randrange(40), seed)
        for _ in range(r.choice([0, 0, 2])):
            lines.insert(r.randrange(len(lines)) + 1, r.choice(["", "1," * 11, '1,"open', '1,5" disk']))
        source = write(tmp_path / "in" / f"{name}.csv", lines)
    source = source if name == "a" else source.parent
    pieces(r.choice([7, 60, 500]))
    here, threads = Here(r.choice([40, 300, 5000])), r.choice([1, 2])
    check_convert(here.convert, source, tmp_path / "out", threads=threads)
    check_aggregate(here.aggregate, source, by="1", count=True, threads=threads)


def test_the_first_fault_is_reported_on_its_true_line(tmp_path):
    lines = late("1")
    lines[5], lines[1200], lines[1280] = '1,"two\nlines"', "1,2,3", "4"
    error, _ = check_convert(Here(50_000).convert, write(tmp_path / "in.csv", lines), tmp_path / "out")
    assert (error[0], error[2]) == (lath.DataError, 1202)


@pytest.mark.parametrize("copies", [1, 2])
def test_rejects_and_notes_come_once(tmp_path, copies):
    lines = late("1", "2.5")
    lines[30] = lines[1200] = "1,2,3"
    source = [write(tmp_path / f"{i}.csv", lines) for i in range(copies)]
    rejects, found = tmp_path / "rejects.csv", []
    for aggregate in (Here(200_000).aggregate, lath.aggregate):
        found.append((outcome(lambda a=aggregate: a(source, sum="v", rejects=rejects)), rejects.read_text()))
        rejects.unlink()
    assert found[0] == found[1]
    assert (len(found[0][0][1]), found[0][1].count("1,2,3")) == (1, 2 * copies)


@pytest.mark.parametrize("task_bytes", [1500, 30_000, 10**9])
@pytest.mark.parametrize("where", [None, "year = 2024 and till > 0"])
def test_a_folder_of_unlike_files(tmp_path, table, task_bytes, where):
    folder = tmp_path / "in"
    for i in range(12):
        write(folder / f"year={2022 + i % 3}" / f"{i}.csv", sales(i * 20, i))
    write(folder / "year=2024" / "other.csv", ["Shop;price;extra", "west;4,75;a"])
    (folder / "year=2024" / "z.csv.gz").write_bytes(gzip.compress(table.read_bytes()))
    lath.convert(table, folder / "year=2024" / "p.parquet", row_group_rows=100)
    rows, _ = check_convert(Here(task_bytes).convert, folder, tmp_path / "out", where=where)
    assert rows.num_rows > 2000
    check_aggregate(Here(task_bytes).aggregate, folder, by=["year", "shop"], where=where, **EVERY_STATISTIC)


def test_one_parquet_file_is_shared_out(tmp_path, table):
    lath.convert(table, source := tmp_path / "in.parquet", row_group_rows=100)
    check_convert(Here(10_000).convert, source, tmp_path / "out", where="till = 1")
    assert len(list((tmp_path / "out").iterdir())) > 3
    check_aggregate(Here(10_000).aggregate, source, by="shop", **EVERY_STATISTIC)


def test_int96_beyond_nanoseconds_needs_the_option(tmp_path):
    times = pa.table({"t": [datetime.datetime(2000, 1, 1), datetime.datetime(9999, 1, 1)]})
    pq.write_table(times, source := tmp_path / "in.parquet", use_deprecated_int96_timestamps=True)
    with pytest.raises(lath.UnsupportedError, match="--int96-micros"):
        Here(100).aggregate(source, max="t")
    check_aggregate(Here(100).aggregate, source, max="t", int96_micros=True)


def test_partitions(tmp_path, table):
    for _ in range(2):
        Here(40_000).convert(table, tmp_path / "out", partition_by=["till"])
    lath.convert(table, tmp_path / "alone", partition_by=["till"])
    assert pa.table(lath.read(tmp_path / "out")) == pa.table(lath.read(tmp_path / "alone"))


def test_a_text_key_stays_text_whatever_each_task_saw(tmp_path):
    source = write(tmp_path / "in.csv", ["zip,n", *["10115,1"] * 2000, "SW1,1"])
    Here(5000).convert(source, tmp_path / "out", partition_by="zip", quiet=True)
    groups = lath.aggregate(tmp_path / "out", by="zip", sum="n").to_pydict()
    assert groups == {"zip": ["10115", "SW1"], "sum_n": [2000, 1]}
    assert sorted(os.listdir(tmp_path / "out")) == ["zip=%310115", "zip=SW1"]


@pytest.mark.parametrize("text", ["", "a,b", "a,b\n", "a,b\n1,2"])
def test_tiny_files(tmp_path, text):
    (source := tmp_path / "in.csv").write_text(text)
    check_convert(Here(1).convert, source, tmp_path / "out")
    check_aggregate(Here(1).aggregate, [source, source], count=True)


def test_a_schema_file_and_an_encoding(tmp_path):
    (source := tmp_path / "in.csv").write_bytes(("name,n\n" + "café,1\n" * 2000).encode("latin-1"))
    schema = write(tmp_path / "schema.csv", ["name,type", "name,string", "n,int16"])
    rows, _ = check_convert(Here(3000).convert, source, tmp_path / "out", encoding="latin1", schema=schema)
    assert (rows["name"][0].as_py(), rows["n"].type) == ("café", pa.int16())


def test_repeated_and_late_tasks_are_harmless(tmp_path):
    seen = []

    def run_repeatedly(task):
        seen.append(task)
        result = run_task(task)
        for stale in (seen[0], task):
            run_task(stale)
        return result

    source = write(tmp_path / "in.csv", late("1", "2.5"))
    rows, _ = check_convert(Here(400_000, run_repeatedly).convert, source, tmp_path / "out")
    for task in seen:
        run_task(task)
    assert pa.table(lath.read(tmp_path / "out")) == rows
    assert not list(tmp_path.glob(".*"))


def test_the_output_is_replaced_only_when_whole(tmp_path, table):
    out = tmp_path / "out"
    Here(20_000).convert(table, out)
    before = {path: path.read_bytes() for path in out.iterdir()}

    def run_until_interrupted(task):
        if here.runs == 3:
            raise KeyboardInterrupt
        return run_task(task)

    here = Here(20_000, run_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        here.convert(table, out, columns="shop")
    assert {path: path.read_bytes() for path in out.iterdir()} == before
    assert not list(tmp_path.glob(".*"))
    Here(10**9).convert(table, out)
    assert os.listdir(out) == ["part-000000.lath.parquet"]


@pytest.mark.parametrize("is_there_first", [True, False])
def test_a_folder_with_other_files_is_never_replaced(tmp_path, table, is_there_first):
    theirs = tmp_path / "out" / "part-000000.parquet"
    if is_there_first:
        write(theirs, ["theirs"])
    with pytest.raises(lath.UsageError, match="which lath did not write"):
        Here(10**9, lambda task: write(theirs, ["theirs"]) and run_task(task)).convert(table, theirs.parent)
    assert list(theirs.parent.iterdir()) == [theirs]


def test_what_cannot_be_spread_is_refused(tmp_path, table):
    here, out = Here(10**9), tmp_path / "out"
    os.mkfifo(tmp_path / "pipe")
    here.convert(table, tmp_path / "own")
    for source, output, options, words in [
        (table, out, {"limit": 5}, "no --limit"),
        (table, out, {"format": "csv"}, "folder of Parquet"),
        (table, table, {}, "is a file"),
        (tmp_path / "own", tmp_path / "own", {"replace": True}, "own would change the inputs"),
        (tmp_path / "pipe", out, {}, "only regular files"),
        (b"a\n1\n", out, {}, "only files that have a path"),
    ]:
        with pytest.raises(lath.UsageError, match=words):
            here.convert(source, output, **options)
    assert sorted(os.listdir(tmp_path)) == ["own", "pipe", "sales.csv"]


@pytest.mark.parametrize("runs_before", [1, 2])
def test_a_changed_file_is_an_error(table, runs_before):
    def run_and_change(task):
        result = run_task(task)
        if here.runs == runs_before:
            os.utime(table, ns=(0, 0))
        return result

    here = Here(table.stat().st_size // 2 + 1, run_and_change)
    with pytest.raises(lath.FileError, match="csv: changed while it was being read"):
        here.aggregate(table, count=True)


def test_a_file_added_to_a_folder_is_an_error(table):
    here = Here(10**9, lambda task: write(Path(f"{table}.csv"), sales(1)) and run_task(task))
    with pytest.raises(lath.FileError, match="folders changed"):
        here.aggregate(table.parent, count=True)


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


def test_damaged_or_misplaced_bytes_are_refused(table):
    first = Here(10**9)
    first.aggregate(table, by="till")
    other_result = run_task(first.tasks[0])
    for run in [
        lambda task: run_task(task[:-1]),
        lambda task: run_task(flip(task, 200)),
        lambda task: flip(run_task(task), 200),
        lambda task: b"",
        lambda task: other_result,
    ]:
        with pytest.raises(lath.DataError, match="damaged, or does not belong"):
            Here(10**9, run).aggregate(table, by="shop")
    with pytest.raises(lath.UnsupportedError, match="not a task of this build"):
        run_task(other_result)
