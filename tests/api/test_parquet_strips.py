"""Parquet read into a table, which takes it a column at a time."""

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from binding import LathError

ROWS = 5003


def mixed_table():
    """Neighbours differ in width, nesting and nulls, since one reader passes from each to the next."""
    rng = np.random.default_rng(1)
    numbers = rng.integers(0, 3000, ROWS)
    kinds = [
        pa.array(numbers),
        pa.array(numbers.astype(str)),
        pa.array(numbers % 100, pa.int8()),
        pa.array([[n] * (n % 3) for n in numbers]),
        pa.array(numbers % 3 == 0),
        pa.array(numbers.astype("S4"), pa.binary()),
        pa.array([{"a": n, "b": str(n)} for n in numbers]),
        pa.nulls(ROWS),
        pa.array(numbers, pa.int32()).cast(pa.decimal128(12, 2)),
        pa.array(rng.random(ROWS, "f4")),
        pa.array([rng.bytes(16) for _ in numbers], pa.binary(16)),
    ]
    holes = pa.array(np.arange(ROWS), mask=rng.random(ROWS) < 0.3)
    columns = kinds + [kinds[i].take(holes) for i in rng.permutation(len(kinds))]
    return pa.table({f"c{i}": column for i, column in enumerate(columns)})


@pytest.mark.parametrize("piece_bytes", [0, 3000, 200_000])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dictionary_pagesize_limit": 2000, "max_rows_per_page": 700, "write_batch_size": 100},
        {"use_dictionary": False, "data_page_version": "2.0", "row_group_size": 1100, "compression": "none"},
    ],
    ids=["defaults", "falling-back", "plain"],
)
def test_any_cut_gives_the_same_table(library, tmp_path, monkeypatch, piece_bytes, options):
    monkeypatch.setenv("LATH_TEST_PIECE_BYTES", str(piece_bytes))
    pq.write_table(mixed_table(), path := tmp_path / "in.parquet", **options)
    expected = pq.read_table(path)
    found = pa.table(library.job(path, threads=3).read())
    found.validate(full=True)
    assert found == expected
    assert pa.table(library.job(path, columns="c6,c1,c0").read()) == expected.select(["c6", "c1", "c0"])


def test_a_folder_of_files_that_differ(library, tmp_path):
    """Large files come in strips unless they lack an inner column, and small ones do not."""
    parts = []
    for key, (rows, columns, kind) in enumerate(
        [(300_000, "abc", "i8"), (9, "abc", "i8"), (140_000, "ab", "i4"), (140_000, "ac", "i8")]
    ):
        numbers = np.arange(rows, dtype=kind)
        part = pa.table({"a": numbers, "b": numbers / 2, "c": pa.array(numbers % 7).cast("string")})
        (folder := tmp_path / f"key={key}").mkdir()
        pq.write_table(part := part.select(list(columns)), folder / "in.parquet")
        parts.append(part.append_column("key", [np.full(rows, key)]))
    expected = pa.concat_tables(parts, promote_options="permissive")
    assert pa.table(library.job(tmp_path, threads=3).read()) == expected


def test_text_that_outgrows_a_block(library, tmp_path):
    """Without statistics nothing tells that the dictionary stands for 280 MB."""
    rows = np.arange(7001)
    words = pa.DictionaryArray.from_arrays(rows.astype("i4") % 3, [letter * 40_000 for letter in "abc"])
    table = pa.table({"before": pa.array(rows, mask=rows % 5 == 0), "words": words, "after": rows % 3 == 0})
    duckdb.from_arrow(table).write_parquet(str(path := tmp_path / "in.parquet"))
    found = pa.table(library.job(path).read())
    assert found["words"].num_chunks > 1
    assert found.drop_columns("words") == table.drop_columns("words")
    assert found["words"].dictionary_encode().combine_chunks() == words


def test_a_fault_in_a_late_strip(library, tmp_path, small_pieces):
    bad = pa.array([b"\xff" if row == 4000 else b"a" for row in range(ROWS)]).view(pa.string())
    pq.write_table(mixed_table().append_column("bad", bad), path := tmp_path / "in.parquet")
    with pytest.raises(LathError, match=r'column "bad".*not valid UTF-8'):
        library.job(path, threads=3).read()
