"""Random filters give DuckDB's rows, from any file and with or without pruning."""

import random

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from random_filters import COLUMNS, passing_ids, random_filter, random_table

SMALL_PIECES = {"LATH_TEST_PIECE_BYTES": "3000"}


class Oracle:
    """DuckDB on a table in memory. Its optimiser is off, so that no statistics have a say there."""

    def __init__(self, table):
        self.connection = duckdb.connect()
        self.connection.register("given", table)
        self.connection.execute("create table t as from given; pragma disable_optimizer")

    def ids(self, where):
        return [
            row[0]
            for row in self.connection.execute(f"select id from t where {where} order by id").fetchall()
        ]


def write_with_pyarrow(lath, table, path, **options):
    blooms = {name: {"ndv": 100} for name in COLUMNS if name != "flag"}
    options |= {"row_group_size": 500, "write_page_index": True, "bloom_filter_options": blooms}
    pq.write_table(table, path, data_page_size=1, write_batch_size=50, **options)


def write_plainly_with_pyarrow(lath, table, path):
    write_with_pyarrow(
        lath, table, path, use_dictionary=False, store_decimal_as_integer=True, data_page_version="2.0"
    )


def write_with_duckdb(lath, table, path):
    duckdb.from_arrow(table).write_parquet(str(path), row_group_size=2048)


def write_with_polars(lath, table, path):
    pl.from_arrow(table).write_parquet(path, row_group_size=300, data_page_size=256)


def write_with_lath(lath, table, path):
    pq.write_table(table, path.with_suffix(".first"))
    blooms = ",".join(name for name in COLUMNS if name != "flag")
    lath("convert", path.with_suffix(".first"), "-o", path, "--row-group-rows", 100, "--bloom", blooms)


@pytest.mark.parametrize(
    "write",
    [write_with_pyarrow, write_plainly_with_pyarrow, write_with_duckdb, write_with_polars, write_with_lath],
)
def test_pruning_never_changes_the_rows(lath, tmp_path, isas, write):
    rng = random.Random(write.__name__)
    table, path = random_table(rng, 4200), tmp_path / "t.parquet"
    write(lath, table, path)
    oracle = Oracle(table)
    for _ in range(120):
        where = random_filter(rng)
        expected, env = oracle.ids(where), {"LATH_ISA": rng.choice(isas)}
        assert passing_ids(lath, path, where, "--no-pruning", env=env) == expected, where
        assert passing_ids(lath, path, where, env=env) == expected, where


def write_csv(lath, table, folder):
    """Returns the file and the options that state those types that CSV cannot tell."""
    pq.write_table(table, folder / "t.parquet")
    lath("convert", folder / "t.parquet", "-o", folder / "t.csv")
    stated = {"f32": "float32", "money": "decimal(9,2)", "huge": "decimal(30,4)", "u64": "uint64"}
    return folder / "t.csv", [f"--type={name}={kind}" for name, kind in stated.items()]


def test_csv_gives_the_same_rows_with_cells_as_spelled(lath, tmp_path, isas):
    rng = random.Random(1)
    table = random_table(rng, 1500)
    path, types = write_csv(lath, table, tmp_path)
    header, *lines = path.read_text().splitlines()
    oracle = Oracle(table)
    for _ in range(120):
        where, limit = random_filter(rng), rng.choice([None, None, 1, 70])
        env = {"LATH_ISA": rng.choice(isas)} | rng.choice([{}, SMALL_PIECES])
        found = lath("cat", path, *types, "--where", where, *(["-n", limit] if limit else []), env=env)
        expected = oracle.ids(where)
        assert found.out.splitlines() == [header, *(lines[i] for i in expected[:limit])], where
        assert int(lath("count", path, *types, "--where", where, env=env).out) == len(expected), where


def test_tables_without_rows_or_values(lath, tmp_path):
    rng = random.Random(2)
    empty = random_table(rng, 0)
    nulls = pa.table({"id": range(70)} | {name: pa.nulls(70, kind) for name, (kind, *_) in COLUMNS.items()})
    for table in (empty, nulls):
        path, types = write_csv(lath, table, tmp_path)
        oracle = Oracle(table)
        for _ in range(25):
            where = random_filter(rng)
            assert passing_ids(lath, path, where, *types) == oracle.ids(where), where
            for options in ([], ["--no-pruning"]):
                assert passing_ids(lath, path.with_suffix(".parquet"), where, *options) == oracle.ids(
                    where
                ), where


@pytest.mark.parametrize("dictionary", [True, False])
def test_every_kind_of_column_keeps_its_rows(lath, tmp_path, dictionary):
    rng = random.Random(3)
    rows = 3000

    def maybe(make):
        return None if rng.random() < 0.2 else make()

    def words():
        return [maybe(lambda: "w" * rng.choice([0, 1, 50])) for _ in range(rng.randrange(4))]

    table = random_table(rng, rows).drop_columns(["f32", "f64"])
    for name, kind, make in [
        ("lists", pa.list_(pa.list_(pa.string())), lambda: [maybe(words) for _ in range(rng.randrange(3))]),
        (
            "pair",
            pa.struct({"a": pa.bool_(), "b": pa.list_(pa.string())}),
            lambda: {"a": True, "b": maybe(words)},
        ),
        (
            "map",
            pa.map_(pa.int32(), pa.int8()),
            lambda: [(key, maybe(int)) for key in range(rng.randrange(3))],
        ),
        ("fixed", pa.binary(3), lambda: rng.randbytes(3)),
        ("nothing", pa.null(), lambda: None),
        ("draw", pa.int64(), lambda: rng.randrange(1000)),
    ]:
        table = table.append_column(name, pa.array([maybe(make) for _ in range(rows)], kind))
    path, out = tmp_path / "t.parquet", tmp_path / "out.parquet"
    pq.write_table(table, path, row_group_size=1100, data_page_size=200, use_dictionary=dictionary)
    table = pq.read_table(path)
    oracle = Oracle(table.select(["id", "draw", "pair", "lists"]))
    for where in (
        "draw < 3",
        "draw < 100",
        "draw > 200",
        "id >= 0",
        "id < 0",
        "pair is null or lists is null",
    ):
        ids = oracle.ids(where)
        for limit in (rows, 0, 5, 1200):
            lath(
                "convert",
                path,
                "-o",
                out,
                "--where",
                where,
                "-n",
                limit,
                env={"LATH_TEST_PIECE_BYTES": "90000"},
            )
            assert pq.read_table(out).equals(table.take(pa.array(ids[:limit], pa.int64()))), (where, limit)


def test_a_folder_gives_the_same_rows(lath, tmp_path):
    """One file lacks a column, one has its columns in another order, and one has a wider type."""
    rng = random.Random(4)
    table = random_table(rng, 900)
    parts = [table.slice(start, 300) for start in (0, 300, 600)]
    parts[0] = parts[0].drop_columns(["rate"])
    parts[1] = parts[1].select(parts[1].column_names[::-1])
    parts[2] = parts[2].set_column(1, "i8", parts[2]["i8"].cast(pa.int64()))
    for number, part in enumerate(parts):
        pq.write_table(part, tmp_path / f"{number}.parquet", row_group_size=100)
    oracle = Oracle(pa.concat_tables(parts, promote_options="permissive"))
    for _ in range(80):
        where, limit = random_filter(rng), rng.choice([900, 7])
        assert passing_ids(lath, tmp_path, where, "-n", limit) == oracle.ids(where)[:limit], where
