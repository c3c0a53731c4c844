"""tail gives the end of what cat gives."""

import csv
import io
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SMALL_PIECES = {"LATH_TEST_PIECE_BYTES": "20000"}
ROWS = 12_000


def parse(result):
    return list(csv.reader(io.StringIO(result.out)))


@pytest.fixture(params=["csv", "parquet"])
def notes(request):
    """Each quoted cell holds lines that would pass for rows."""
    texts = [f'{i},x\n{i + 1},"y"\n' if i % 3 else None for i in range(ROWS)]
    if request.param == "parquet":
        lists = [[{"n": i}] * (i % 3) if i % 5 else None for i in range(ROWS)]
        table = pa.table(
            {"id": range(ROWS), "text": texts, "lists": lists, "odd": [i % 2 == 1 for i in range(ROWS)]}
        )
        pq.write_table(table, "notes", row_group_size=5000)
    else:
        with open("notes", "w", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    return "notes"


@pytest.mark.parametrize("where", [(), ("--where", "id < 9000 and text is null")], ids=["all", "some"])
def test_any_number_of_rows(lath, notes, where):
    header, *rows = parse(lath("cat", notes, *where))
    assert parse(lath("tail", notes, *where)) == [header, *rows[-10:]]
    for count in (0, 1, 2000, 2001, 4097, ROWS - 1, ROWS, 10**18):
        found = parse(lath("tail", notes, "-n", count, "-j", 3, *where, env=SMALL_PIECES))
        assert found == [header, *rows[max(len(rows) - count, 0) :]], count


def test_types_come_from_all_rows_of_a_pipe(lath, late_text):
    result = lath("tail", "-n", 2, "-c", "code", "--format", "jsonl", stdin=late_text)
    assert result.out == '{"code":"4"}\n{"code":"A1"}\n'


def test_only_the_last_row_groups_are_read(lath):
    pq.write_table(pa.table({"n": range(300)}), "in.parquet", row_group_size=100)
    whole = Path("in.parquet").read_bytes()
    start = pq.read_metadata("in.parquet").row_group(1).column(0).dictionary_page_offset
    Path("in.parquet").write_bytes(b"PAR1" + bytes(start - 4) + whole[start:])
    lath("tail", "in.parquet", "-n", 200, "-o", "out.parquet")
    assert pq.read_table("out.parquet")["n"].to_pylist() == list(range(100, 300))
    assert "row group 0" in lath("tail", "in.parquet", "-n", 201, status=1).err


@pytest.mark.parametrize("text", ["", "a,b\n"])
def test_no_rows(lath, text):
    assert lath("tail", stdin=text).out == text
