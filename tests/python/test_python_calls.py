"""The functions of the package: their inputs, options, errors and notes, and how a table shows itself."""

import doctest
import errno
import gzip
import io
import os
import pickle
import re
import shutil
import subprocess
import sys
import tarfile
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pytest

import lath

ROOT = Path(__file__).resolve().parents[2]
RIDES = ROOT / "examples" / "rides.csv"
CSV = b"n,word\n1,a\n2,b\n3,a\n"
ROWS = {"n": [1, 2, 3], "word": ["a", "b", "a"]}
LONG = b"n,word\n" + b"1234567,word\n" * 700_000
TITLED = b"Report of May\n\nn,word,more\n1,a,b\n2,c,d\n3,e,f\n"


class Trickle(io.RawIOBase):
    """Reads and writes a few bytes at a time."""

    def __init__(self, data=b"", can_seek=False):
        self.inner = io.BytesIO(data)
        self.seek, self.tell, self.seekable = self.inner.seek, self.inner.tell, lambda: can_seek

    def read(self, size):
        return self.inner.read(min(size, 5))

    def write(self, data):
        return self.inner.write(data[:5])


def past_a_prefix(file):
    assert file.read(3) == b"..."
    return file


INPUTS = {
    "bytes": lambda data: data,
    "bytearray": bytearray,
    "memoryview": lambda data: memoryview(b"..." + data)[3:],
    "BytesIO": lambda data: past_a_prefix(io.BytesIO(b"..." + data)),
    "buffered": lambda data: past_a_prefix(io.BufferedReader(io.BytesIO(b"..." + data))),
    "short reads": lambda data: Trickle(data, can_seek=True),
    "no seeking": Trickle,
    "GzipFile": lambda data: gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(data))),
    "pyarrow": pa.BufferReader,
}


@pytest.mark.parametrize("kind", INPUTS)
@pytest.mark.parametrize("content", ["csv", "gzip", "parquet"])
def test_each_kind_of_input(kind, content):
    file = Trickle()
    lath.convert(CSV, file, format="parquet")
    data = {"csv": CSV, "gzip": gzip.compress(CSV), "parquet": file.inner.getvalue()}[content]
    assert lath.read(INPUTS[kind](data)).to_pydict() == ROWS
    scan = lath.scan(INPUTS[kind](data))
    assert [batch.to_pydict() for _ in range(2) for batch in scan] == [ROWS, ROWS]


def test_several_inputs_are_one_table(tmp_path):
    path = tmp_path / os.fsdecode(b"\xff.csv")
    path.write_bytes(CSV)
    with path.open("rb") as file:
        assert lath.read(iter([path, str(path), tmp_path, file, CSV])).to_pydict()["n"] == ROWS["n"] * 5


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"columns": ["fare", 1], "where": "fare > 5", "limit": 4}, ["-cfare,1", "--where=fare > 5", "-n4"]),
        ({"null": ["27", "Old Mill"], "threads": 1, "skip": None}, ["--null=27", "--null=Old Mill"]),
        ({"type": {"ride": "int8", "fare": "string"}}, ["--type=ride=int8", "--type=fare=string"]),
        ({"header": False, "trim": False, "quiet": True}, ["--no-header", "-q"]),
        ({"compression": "snappy", "row_group_rows": 5}, ["--compression=snappy", "--row-group-rows=5"]),
    ],
)
def test_output_is_that_of_the_command(tmp_path, options, words):
    command = Path(lath._lath.__file__).parents[2] / "lath"
    lath.convert(RIDES, tmp_path / "out.parquet", **options)
    expected = subprocess.check_output([command, "convert", RIDES, "--format=parquet", *words])
    assert (tmp_path / "out.parquet").read_bytes() == expected


def test_aggregates_come_in_the_order_asked():
    assert list(lath.aggregate(ROWS, sum=["n"], by="word", count=True).to_pydict().items()) == [
        ("word", ["a", "b"]),
        ("sum_n", [4, 2]),
        ("count", [2, 1]),
    ]


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: lath.read(CSV, colums=None), lath.UsageError, "did you mean"),
        (lambda: lath.read(CSV, columns=[]), lath.UsageError, "empty"),
        (lambda: lath.read(CSV, columns=["n,word", "n"]), lath.UsageError, "comma"),
        (lambda: lath.read(CSV, limit=-1), lath.UsageError, "whole number"),
        (lambda: lath.read(CSV, compression="lz4"), lath.UsageError, "for writing"),
        (lambda: lath.read([]), lath.UsageError, "empty"),
        (lambda: lath.convert(CSV, io.BytesIO()), lath.UsageError, "format"),
        (lambda: lath.convert(CSV, "a.csv", output="b.csv"), TypeError, "output"),
        (lambda: lath.read(CSV, header="no"), TypeError, "True or False"),
        (lambda: lath.read(CSV, limit=True), TypeError, "whole number"),
        (lambda: lath.read(CSV, delimiter=[",", ";"]), TypeError, "not a list"),
        (lambda: lath.read(CSV, where="n > 0\0 and n < 0"), ValueError, "null"),
        (lambda: lath.read(io.StringIO("a")), TypeError, "binary mode"),
        (lambda: lath.read(None), TypeError, "NoneType"),
        (lambda: lath.read([{"a": 1}]), TypeError, "not in a list"),
        (lambda: lath.read({"a": "text"}), TypeError, "array or a list"),
        (lambda: lath.write("out.csv", ROWS), TypeError, "table first"),
    ],
)
def test_wrong_usage(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


@pytest.mark.parametrize("way", [lath.read, lambda *args, **options: list(lath.scan(*args, **options))])
def test_an_error_has_its_place(tmp_path, way):
    path = tmp_path / "in.csv"
    path.write_bytes(CSV + b"many,c\n")
    with pytest.raises(lath.DataError, match="many") as caught:
        way(path, type={"n": "int64"})
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.file, error.line, error.column) == (str(path), 5, "n")


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent") as caught:
        lath.read(tmp_path / "absent")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.errno, error.file, error.line) == (errno.ENOENT, str(tmp_path / "absent"), None)


def test_the_exception_of_a_file_object_comes_through():
    class Failing(io.BytesIO):
        end = None

        def read(self, size):
            if self.end and self.end // 2 < self.tell() < self.end * 0.8:
                raise ZeroDivisionError("of the file: " + "é" * 600)
            return super().read(size)

    file = Failing()
    lath.write({"n": range(2_000_000)}, file, format="parquet", row_group_rows=100_000, compat=True)
    file.end = file.tell()
    file.seek(0)
    scan = lath.scan(file, threads=1)
    with pytest.raises(ZeroDivisionError):
        list(scan)
    with pytest.raises(OSError, match=r"ZeroDivisionError: of the file: é+$"):
        pa.table(scan)


@pytest.mark.parametrize("way", [lath.read, lambda *args, **options: pa.table(lath.scan(*args, **options))])
def test_notes_are_warnings_of_the_caller(way):
    with pytest.warns(lath.Note) as notes:
        way(TITLED)
    assert [note.filename for note in notes] == [__file__]
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert len(way(TITLED, quiet=True)) == 3
        with pytest.raises(Exception, match=re.escape(str(notes[0].message))):
            way(TITLED)


def test_a_scan_has_final_types_and_batches_that_outlive_it():
    scan = lath.scan(LONG + b"0.5,late\n")
    assert scan.schema == {"n": "float64", "word": "string"}
    batches = list(scan)
    del scan
    assert len(batches) > 1
    assert sum(batch.to_numpy()["n"].sum() for batch in batches) == 1234567 * 700_000 + 0.5


def rows_of(scan):
    return sum(map(len, scan))


def test_a_second_loop_gives_every_row_or_an_error(tmp_path):
    class Cursor:
        __arrow_c_stream__ = pa.table(ROWS).to_reader().__arrow_c_stream__

    (tmp_path / "in.csv").write_bytes(CSV)
    for source in tmp_path, tmp_path / "in.csv", ROWS, pa.table(ROWS), lath.read(CSV), lath.scan(CSV):
        scan = lath.scan(source)
        assert [rows_of(scan), rows_of(scan)] == [3, 3]
    with subprocess.Popen(["cat", tmp_path / "in.csv"], stdout=subprocess.PIPE) as cat:
        for source in pa.table(ROWS).to_reader(), Cursor(), f"/dev/fd/{cat.stdout.fileno()}":
            scan = lath.scan(source)
            assert rows_of(scan) == 3
            with pytest.raises(lath.UsageError, match="only once"):
                rows_of(scan)


def test_every_loop_has_the_options_as_they_were_given():
    scan = lath.scan(CSV, null=iter(["b"]), columns=(columns := ["word"]))
    columns.append("n")
    assert [batch.to_pydict() for _ in range(2) for batch in scan] == [{"word": ["a", None, "a"]}] * 2


def test_a_scan_refuses_a_source_that_has_changed(tmp_path):
    (path := tmp_path / "in.csv").write_bytes(b"n\n11\n22")
    with path.open("rb") as file:
        of_path, of_file = lath.scan(path), lath.scan(file)
    assert rows_of(of_path) == rows_of(of_file) == 2
    path.write_bytes(b"n\n3.5\n44")
    with pytest.raises(lath.FileError, match="columns have changed"):
        pa.table(of_path)
    with pytest.raises(lath.FileError, match="changed while"):
        list(of_file)


def test_file_objects_that_share_a_position():
    class Part(io.RawIOBase):
        def __init__(self, start):
            self.start, self.seekable = start, lambda: True
            self.inner = io.BytesIO(bytes(len(parts[0])))
            self.seek, self.tell = self.inner.seek, self.inner.tell

        def read(self, size):
            whole.seek(self.start + self.tell())
            threading.Event().wait(0.001)  # lets another thread in
            return whole.read(len(self.inner.read(size)))

    parts = [b"n\n" + b"%d\n" % n * 40_000 for n in range(10, 50)]
    whole = io.BytesIO(b"".join(parts))
    files = [Part(i * len(parts[0])) for i in range(len(parts))]
    assert pa.table(lath.read(files, threads=4)) == pa.table(lath.read(parts))


def test_a_member_of_an_archive_is_read_before_the_call_returns(tmp_path):
    with tarfile.open(tmp_path / "in.tar", "w") as archive:
        archive.add(RIDES, "rides")
    with tarfile.open(tmp_path / "in.tar") as archive:
        scan = lath.scan(archive.extractfile("rides"))
    assert rows_of(scan) == rows_of(scan) == len(lath.read(RIDES))


def test_a_file_object_that_something_else_moves():
    class Disturbed(io.BytesIO):
        def read(self, size):
            self.seek(len(b"n,"), os.SEEK_CUR if size else os.SEEK_SET)
            return super().read(min(size, 1))

    with pytest.raises(lath.FileError, match="another position"):
        lath.read(Disturbed(CSV))


def test_a_file_that_claims_to_be_empty():
    with open("/proc/self/comm", "rb") as file:
        found = lath.read(file, header=False).to_pydict()
    assert list(found.values()) == [Path("/proc/self/comm").read_text().splitlines()]


def test_an_exported_scan_stays_failed(tmp_path, monkeypatch):
    """The note comes with the last row, and a scan runs only a few pieces ahead of its reader."""
    monkeypatch.setenv("LATH_TEST_PIECE_BYTES", "2000")
    scan = lath.scan(
        CSV + b"4,c\n" * 100_000 + b"4,c,too many\n", rejects=tmp_path / "rejects.csv", threads=2
    )
    reader = pa.RecordBatchReader.from_stream(scan)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for _ in range(2):
            with pytest.raises(pa.ArrowInvalid, match="Note"):
                reader.read_all()


def test_a_pause_in_a_non_blocking_pipe_is_not_its_end():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with open(reading, "rb") as source, open(writing, "wb", buffering=0) as sink:
        sink.write(b"n\n12")
        with pytest.raises(lath.UsageError, match="non-blocking"):
            lath.read(source)


def test_calls_on_several_threads():
    scan = lath.scan(io.BufferedReader(io.BytesIO(LONG)))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda _: pa.table(scan).num_rows, range(6))) == [700_000] * 6


def test_text_stays_text_when_shown():
    table = lath.read({"<b>\x1b[2J": ["<script>\x1b[2J&", "null", None, "\u2028"]})
    assert "\x1b" not in repr(table)
    page = table._repr_html_()
    assert set(re.findall(r"</?(\w+)", page)) == {
        "table",
        "caption",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "i",
        "p",
    }
    assert "&lt;script&gt;" in page
    assert "<td>null</td></tr><tr><td><i>null</i></td>" in page


def test_a_large_table_is_shown_in_part():
    table = lath.read({f"c{i}\x1b": range(1000) for i in range(200)})
    assert "990 more rows\nand 190 more columns" in repr(table)
    assert "\x1b" not in repr(table)
    assert len(repr(table)) < 3000
    assert repr(lath.read({})) == "lath.Table: 0 rows, 0 columns"


def test_the_first_columns_are_shown_whatever_their_names():
    names = [str(number) for number in range(30, 0, -1)]
    assert repr(lath.read({name: [0] for name in names})).splitlines()[1].split() == names[:10]


def test_importing_loads_no_slow_module():
    program = "import io, os, sys; before = set(sys.modules); import lath; print(*set(sys.modules) - before)"
    loaded = subprocess.check_output([sys.executable, "-S", "-c", program], text=True).split()
    assert {name for name in loaded if not name.startswith("lath")} <= {"__future__", "atexit", "errno"}


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_of_the_manual(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    sessions = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(sessions), {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted
    assert not failed
