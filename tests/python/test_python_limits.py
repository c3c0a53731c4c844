"""The limits, where Arrow data enters and leaves the library. tests/limits/ has those of files."""

import pyarrow as pa
import pytest

import lath


def nested_table(depth):
    column = pa.array([7])
    for _ in range(depth):
        column = pa.ListArray.from_arrays([0, 1], column)
    return pa.table({"x": column})


def test_nesting(tmp_path):
    lath.write(nested_table(100), tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_text() == '{"x":' + "[" * 100 + "7" + "]" * 100 + "}\n"
    for depth in [101, 500]:
        with pytest.raises(lath.Error, match="more than 100 deep"):
            lath.read(nested_table(depth))


def test_columns():
    table = pa.table([pa.array([1])] * 100_001, names=[f"c{i}" for i in range(100_001)])
    with pytest.raises(lath.Error, match="limit of 100000"):
        lath.read(table)
    assert pa.table(lath.read(table.remove_column(0))).shape == (1, 100_000)


def test_batches_count_until_they_are_released():
    text = b"n\n" + b"1\n" * 30_000_000
    options = {"memory": "160M", "threads": 1}
    with pytest.raises(MemoryError, match="--memory"):
        lath.read(text, **options)
    assert sum(map(len, lath.scan(text, **options))) == 30_000_000
    with pytest.raises(MemoryError, match="--memory"):
        list(lath.scan(text, **options))
