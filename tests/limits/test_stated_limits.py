"""Each stated limit: just inside it works, and just past it is refused."""

import base64

import pyarrow as pa
import pytest

from parquet.handmade import REPEATED, REQUIRED, group, leaf, parquet_file

COLUMNS, DEPTH, ROW = 100_000, 100, 256 << 20


def write_long_row(path, start, size):
    """`start` is continued by `size` letters."""
    step = 1 << 22
    parts = [start, b"x" * (size % step), b"x" * step, b"\n"]
    first, rest, full, end = (pa.compress(part, "zstd", asbytes=True) for part in parts)
    path.write_bytes(first + rest + full * (size // step) + end)
    return path


def test_the_longest_row(capped, tmp_path):
    path = write_long_row(tmp_path / "in.zst", b"a,b\n1,2\n3,", ROW - 3)
    assert capped("cat", path, "-c", "a", "-j", 1) == "a\n1\n3\n"


@pytest.mark.parametrize(
    ("start", "size"), [(b"a,b\n1,2\n3,", ROW - 2), (b"", 40 * ROW), (b'a,b\n1,"', 40 * ROW)]
)
def test_a_longer_row(capped, tmp_path, start, size):
    assert "256 MiB" in capped("check", write_long_row(tmp_path / "in.zst", start, size), "-j", 1, status=1)


def test_too_many_columns(capped, tmp_path):
    names = [f"c{i}" for i in range(COLUMNS + 1)]
    (tmp_path / "in.csv").write_text(",".join(names) + "\n")
    (tmp_path / "in.parquet").write_bytes(parquet_file([group("s", REQUIRED, *map(leaf, names))], []))
    (tmp_path / "a.csv").write_text(",".join(names[1:]) + "\n")
    (tmp_path / "b.csv").write_text("c0,c1\n")
    for inputs in [["in.csv"], ["in.parquet"], ["a.csv", "b.csv", "--header"]]:
        assert "100001 columns are more than the limit of 100000" in capped("cat", *inputs, status=1)


NESTINGS = {
    "list": ("list<", ">", "[", "]"),
    "struct": ("struct<a:", ">", '{"a":', "}"),
    "map": ("map<string,", ">", '{"k":', "}"),
}


@pytest.mark.parametrize("kind", NESTINGS)
def test_nested_types(capped, tmp_path, kind):
    before, after, opening, closing = NESTINGS[kind]
    value = opening * DEPTH + "7" + closing * DEPTH
    (tmp_path / "in.csv").write_text('x,y\n"' + value.replace('"', '""') + '",1\n')
    name = before * DEPTH + "int64" + after * DEPTH
    capped("convert", "in.csv", "--type", f"x={name}", "-o", "out.parquet")
    assert capped("cat", "out.parquet", "--format", "jsonl") == '{"x":' + value + ',"y":1}\n'
    assert "more than 100 deep" in capped("cat", "in.csv", "--type", f"x={before}{name}{after}", status=2)


def test_a_cell_is_no_deeper_than_its_type(capped, tmp_path):
    (tmp_path / "in.csv").write_text("x,y\n" + "[" * 1_000_000 + ",1\n")
    assert 'line 2, column "x"' in capped("check", "in.csv", "--type", "x=list<list<int64>>", status=1)


@pytest.mark.parametrize(("repetition", "depth"), [(REQUIRED, DEPTH + 1), (REPEATED, 51), (REQUIRED, 5000)])
def test_a_deep_parquet_schema(capped, tmp_path, repetition, depth):
    (tmp_path / "in.parquet").write_bytes(parquet_file([group("g", repetition, [])[:1] * depth + leaf()], []))
    assert "more than 100 deep" in capped("schema", "in.parquet", status=1)


def test_a_stored_arrow_schema_that_is_too_deep_is_ignored(capped, tmp_path):
    kind = pa.int64()
    for _ in range(1000):
        kind = pa.struct([("a", kind)])
    stored = base64.b64encode(pa.schema([("x", kind)]).serialize().to_pybytes())
    footer = {5: [{1: "ARROW:schema", 2: stored}]}
    (tmp_path / "in.parquet").write_bytes(parquet_file([leaf()], [], footer))
    assert "x,int32" in capped("schema", "in.parquet")


@pytest.mark.parametrize(("before", "after"), [("(", ")"), ("not ", "")])
def test_nested_expressions(capped, tmp_path, before, after):
    (tmp_path / "in.csv").write_text("a\n1\n2\n")
    where = before * DEPTH + "a = 2" + after * DEPTH
    assert capped("cat", "in.csv", "--where", where) == "a\n2\n"
    assert "more than 100 deep" in capped("cat", "in.csv", "--where", before + where + after, status=2)


def test_endless_rows_of_no_columns(capped, tmp_path):
    (tmp_path / "in.parquet").write_bytes(parquet_file([], [(2**60,)]))
    assert "has no columns" in capped("check", "in.parquet", status=1)
