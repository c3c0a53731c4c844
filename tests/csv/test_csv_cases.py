"""Each folder of cases/ has an input, or a script that writes one, and its model-labelled result."""

import json
import runpy
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from csv_oracle import TINY, kind, read, same_values

CASES = sorted((Path(__file__).parent / "cases").iterdir())


def input_of(case, folder, monkeypatch):
    if not (case / "make.py").exists():
        return next(case.glob("input.*"))
    monkeypatch.setattr(sys, "argv", ["make.py", str(folder / "made.csv")])
    runpy.run_path(str(case / "make.py"))
    return folder / "made.csv"


def check_column(column, rows, wanted):
    got = column.take(pa.array(rows, pa.int64()))
    if pa.types.is_temporal(column.type):
        assert got.combine_chunks() == pa.array(wanted, pa.string()).cast(column.type)
        return
    make = {"float64": float, "decimal": Decimal}.get(kind(column.type), lambda value: value)
    assert same_values(got.to_pylist(), [None if value is None else make(value) for value in wanted])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(lath, isas, case, tmp_path, monkeypatch):
    want = json.loads((case / "case.json").read_text())
    source = input_of(case, tmp_path, monkeypatch)
    small_cuts = (
        TINY
        if source.stat().st_size < 10_000
        else {"LATH_TEST_SLICE_BYTES": "1000", "LATH_TEST_PIECE_BYTES": "30011"}
    )
    ways = [(isa, piped, threads) for isa in isas for piped in (False, True) for threads in (1, 3)]
    for isa, piped, threads in ways:
        args = [*want.get("args", []), "-j", threads]
        env = {"LATH_ISA": isa} | (small_cuts if threads > 1 else {})
        if "error" in want:
            stdin = source.read_bytes() if piped else b""
            failed = lath(
                "convert",
                "-" if piped else source,
                "-o",
                tmp_path / "no.parquet",
                *args,
                env=env,
                stdin=stdin,
                status=1,
            )
            assert all(words in failed.err for words in want["error"]), failed.err
            assert not (tmp_path / "no.parquet").exists()
            continue
        table, notes = read(lath, tmp_path, source, *args, env=env, piped=piped)
        assert [[field.name, kind(field.type)] for field in table.schema] == want["columns"]
        assert table.num_rows == want["row_count"]
        assert all(words in notes for words in want.get("note", [])), notes
        for i in range(0, table.num_columns, 1 + table.num_columns // 50):
            check_column(
                table.column(i), [int(row) for row in want["rows"]], [row[i] for row in want["rows"].values()]
            )
