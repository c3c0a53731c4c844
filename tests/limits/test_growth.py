"""Inputs so large in one direction that quadratic work would pass the cap on processor time."""

import itertools

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from parquet import handmade

NAMES = [f"c{i}" for i in range(100_000)]


@pytest.fixture
def wide(tmp_path):
    """Each cell is its column's number."""
    for file, names in [("in.csv", NAMES), ("reversed.csv", NAMES[::-1])]:
        (tmp_path / file).write_text(",".join(names) + "\n" + ",".join(name[1:] for name in names) + "\n")
    return (tmp_path / "in.csv").read_text()


def test_the_most_columns_through_parquet(capped, wide):
    capped("convert", "in.csv", "-o", "out.parquet", "-j", 1)
    assert capped("cat", "out.parquet", "-j", 1) == wide


def test_a_schema_file_in_another_order(capped, tmp_path, wide):
    (tmp_path / "schema.csv").write_text("name,type\n" + "".join(f"{name},string\n" for name in NAMES[::-1]))
    found = capped("cat", "in.csv", "reversed.csv", "--schema", "schema.csv", "-j", 1)
    assert found == wide + wide.splitlines(keepends=True)[1]


@pytest.mark.usefixtures("wide")
def test_many_names_in_options(capped):
    chosen = NAMES[:-15_000:-1]
    where = " and ".join(f"{name}>0" for name in chosen[:9000])
    found = capped("cat", "in.csv", "-c", ",".join(chosen).upper(), "--where", where, "-j", 1)
    assert found.splitlines() == [",".join(chosen), ",".join(name[1:] for name in chosen)]


def test_struct_members_in_another_order(capped, tmp_path):
    names = NAMES[:30_000]
    for file, order in [("a.parquet", names), ("b.parquet", names[::-1])]:
        chunks = [[handmade.page(1, handmade.ints(int(name[1:])))] for name in order]
        schema = handmade.group("s", handmade.REQUIRED, *map(handmade.leaf, order))
        (tmp_path / file).write_bytes(handmade.parquet_file([schema], [(1, *chunks)]))
    row = '{"s":{' + ",".join(f'"{name}":{name[1:]}' for name in names) + "}}\n"
    assert capped("cat", "a.parquet", "b.parquet", "--format", "jsonl", "-j", 1) == 2 * row


def test_json_members_in_another_order(capped, tmp_path):
    names = NAMES[:60_000]
    kind = "struct<" + ",".join(f"{name}:int32" for name in names) + ">"
    (tmp_path / "schema.csv").write_text(f'name,type\ns,"{kind}"\n')

    def cell(order):
        return '"{' + ",".join(f'""{name}"":{name[1:]}' for name in order) + '}"\n'

    (tmp_path / "in.csv").write_text("s\n" + cell(names[::-1]) * 4)
    found = capped("cat", "in.csv", "--schema", "schema.csv", "--format", "jsonl", "-j", 1)
    assert found == 4 * ('{"s":{' + ",".join(f'"{name}":{name[1:]}' for name in names) + "}}\n")


def test_thousands_of_keys(capped, tmp_path):
    keys, groups = 10_000, 30
    (tmp_path / "in.csv").write_text("k\n" + "".join(f"{i}\n" for i in range(groups)))
    lines = capped("agg", "in.csv", "--by", ",".join("k" * keys), "-j", 1).splitlines()
    assert lines[0].split(",") == ["k", *(f"k_{i}" for i in range(2, keys + 1))]
    assert lines[1:] == [",".join([str(i)] * keys) for i in range(groups)]


def test_a_million_pages(capped, tmp_path):
    pages = 1_000_000
    data = bytes(handmade.page(1, handmade.ints(3))) * pages
    footer = handmade.one_column(
        handmade.leaf(), meta={5: handmade.I64(pages), 7: handmade.I64(len(data))}, rows=pages
    )
    (tmp_path / "in.parquet").write_bytes(footer[:4] + data + footer[4:])
    assert capped("agg", "in.parquet", "--sum", "x", "-j", 2) == "sum_x\n3000000\n"


def colliding_integers(count):
    """The fixed hash of kernels/keys.c starts from the sum of a word's halves times these weights, of which
    only the two halves' XOR is kept. Words that give one XOR are found by solving for their halves."""
    low_weight, high_weight = 0x8AED2A6B, 0xB7E15163
    inverse = pow(low_weight, -1, high_weight)
    for half in range(1 << 30, (1 << 30) + 100 * count):
        total = half << 32 | half
        low = total * inverse % high_weight
        high = (total - low * low_weight) // high_weight
        if 0 <= high < 1 << 32:
            yield high << 32 | low


def colliding_texts(count):
    """It adds a text's two words, the second turned by 29 bits; here they always have the same sum."""
    for i in range(count):
        high = i << 8 | 15
        low = -(high << 29) % 2**64
        yield low.to_bytes(8, "little") + i.to_bytes(7, "little")


KEYS = {
    "integers that collide": lambda n: pa.array(itertools.islice(colliding_integers(n), n), pa.uint64()).view(
        pa.int64()
    ),
    "texts that collide": lambda n: pa.array(colliding_texts(n), pa.binary()),
    "a shared prefix": lambda n: pa.array(f"{'p' * 80}{i}" for i in range(n)),
}


@pytest.mark.parametrize("kind", KEYS)
def test_awkward_keys(capped, tmp_path, kind):
    keys = KEYS[kind](200_000)
    pq.write_table(
        pa.table({"k": pa.concat_arrays([keys, keys])}), tmp_path / "in.parquet", use_dictionary=False
    )
    capped("agg", "in.parquet", "--by", "k", "--count", "-o", "out.parquet", "-j", 2)
    found = pq.read_table(tmp_path / "out.parquet")
    assert found["k"].to_pylist() == sorted(keys.to_pylist())
    assert found["count"].unique().to_pylist() == [2]


def test_a_pattern_of_many_wildcards(capped, tmp_path):
    (tmp_path / "in.csv").write_text("t,n\n" + f"{'a' * 100_000},1\n" * 20 + f"{'a' * 100_000}b,2\n")
    assert capped("cat", "in.csv", "-c", "n", "--where", f"t like '{'%a_' * 10_000}%b'") == "n\n2\n"


@pytest.mark.parametrize(
    "part", ["a" + "_" * 20_000 + "b", "a_" * 10_000 + "b", "a" * 20_000 + "ba"], ids=len
)
def test_a_pattern_that_nearly_fits_everywhere(capped, tmp_path, part):
    text = "a" * 1_000_000
    (tmp_path / "in.csv").write_text(f"t,n\n{text},1\n{text}ba,2\n")
    assert capped("cat", "in.csv", "-c", "n", "--where", f"t like '%{part}%'") == "n\n2\n"


def test_a_long_list(capped, tmp_path):
    (tmp_path / "in.csv").write_text("n\n" + "".join(f"{i}\n" for i in range(1_000_000)))
    listed = ",".join(map(str, range(0, 1_000_000, 64)))
    assert capped("count", "in.csv", "--where", f"n in ({listed})").split()[-1] == "15625"
