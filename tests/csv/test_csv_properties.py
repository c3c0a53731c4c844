"""Random tables in random dialects, cut into tiny slices and pieces."""

import datetime as dt
import random
import struct
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from csv_oracle import read, same_values

AWKWARD = [
    "a",
    "b",
    "é",
    "漢",
    "🙂",
    " ",
    ",",
    ";",
    "\t",
    "|",
    '"',
    "'",
    "\n",
    "\r",
    "\r\n",
    "\\",
    "#",
    "\\N",
    "NA",
    "1",
]


def any_text(rng):
    return "".join(rng.choices(AWKWARD, k=rng.choice([0, 1, 2, 5, 30])))


def any_double(rng):
    return rng.choice(
        [round(rng.uniform(-99, 99), 2), rng.gauss(0, 1), struct.unpack("d", rng.randbytes(8))[0]]
    )


def any_moment(rng):
    return dt.datetime(1700, 1, 1) + dt.timedelta(days=rng.randrange(200_000), seconds=rng.randrange(86400))


class Dialect:
    def __init__(self, rng):
        self.rng = rng
        self.separator = rng.choice(",;\t|")
        self.line_ends = rng.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\n\n", "\n \r\n"]])
        self.quote_share = rng.choice([0, 0.3, 1])
        self.decimal = "." if self.separator == "," else rng.choice(".,")
        self.date = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"])
        self.clock = rng.choice(["%H:%M:%S", "%I:%M:%S %p"])
        self.escapes = rng.random() < 0.25
        self.comments = rng.random() < 0.25
        self.args = ["--escape", "\\"] * self.escapes + ["--comment", "#"] * self.comments

    def spell(self, value):
        if isinstance(value, float | Decimal):
            return str(value).replace(".", self.decimal)
        if isinstance(value, dt.date):
            return value.strftime(
                f"{self.date} {self.clock}" if isinstance(value, dt.datetime) else self.date
            )
        return str(value)

    def field(self, value):
        if value is None:
            return self.rng.choice(["", "\\N"])
        text = self.spell(value)
        is_safe = text and text[0] not in '"#' and not set(text) & {self.separator, "\n", "\r", "\\"}
        if is_safe and self.rng.random() >= self.quote_share:
            return text
        return (
            '"'
            + (text.replace("\\", "\\\\").replace('"', '\\"') if self.escapes else text.replace('"', '""'))
            + '"'
        )

    def line(self, values):
        comment = '# a 5" note, "open\\\n' if self.comments and self.rng.random() < 0.2 else ""
        return comment + self.separator.join(map(self.field, values)) + self.rng.choice(self.line_ends)


# A value that settles the column's type, and a maker of the others.
COLUMNS = [
    (True, lambda rng: rng.random() < 0.5),
    (0, lambda rng: rng.randint(-(2 ** rng.randrange(64)), 2 ** rng.randrange(63))),
    (0.5, any_double),
    (
        Decimal("12345678901234567.89"),
        lambda rng: Decimal(rng.randint(-(10**20), 10**20) // 10 ** rng.randrange(20)) / 100,
    ),
    (dt.date(2020, 1, 31), lambda rng: any_moment(rng).date()),
    (dt.datetime(2020, 1, 31, 1), any_moment),
    ("text", any_text),
    ("text", any_text),
]


def tiny_cuts(rng, isas):
    return {
        "LATH_TEST_SLICE_BYTES": str(rng.choice([1, 7, 64, 300])),
        "LATH_TEST_PIECE_BYTES": str(rng.randint(5, 400)),
        "LATH_ISA": rng.choice(isas),
    }


@pytest.mark.parametrize("seed", range(150))
def test_reads_what_was_written_in_any_dialect(lath, isas, tmp_path, seed):
    rng = random.Random(seed)
    dialect, count = Dialect(rng), rng.choice([1, 3, 20, 90])
    want = {"id": list(range(count))}
    for i, (settling, make) in enumerate(rng.choices(COLUMNS, k=rng.randint(1, 6))):
        values = [None if rng.random() < 0.15 else make(rng) for _ in range(count)]
        values[rng.randrange(count)] = settling
        want[f"c{i}"] = values
    text = "".join(dialect.line(row) for row in [list(want), *zip(*want.values(), strict=True)])

    table, notes = read(
        lath,
        tmp_path,
        text,
        *dialect.args,
        "-j",
        rng.choice([1, 2, 5]),
        env=tiny_cuts(rng, isas),
        piped=rng.random() < 0.5,
    )
    assert table.column_names == list(want)
    for name, values in want.items():
        assert same_values(table[name].to_pylist(), values), name
    assert notes == ""


def from_bits(arrow_type):
    return arrow_type, lambda rng, count: pa.Array.from_buffers(
        arrow_type, count, [None, pa.py_buffer(rng.randbytes(count * arrow_type.byte_width))]
    )


def from_values(arrow_type, make):
    return arrow_type, lambda rng, count: pa.array([make(rng) for _ in range(count)], arrow_type)


def any_decimal(precision, scale):
    return lambda rng: Decimal(
        f"{rng.randrange(1 - 10**precision, 10**precision) // 10 ** rng.randrange(precision)}e-{scale}"
    )


def some(rng, make, null_share=0.2):
    return [None if rng.random() < null_share else make(rng) for _ in range(rng.randrange(4))]


def any_entry(rng):
    return any_text(rng) + "\x01", rng.choice([None, float("-inf"), rng.gauss(0, 1)])


def any_point(rng):
    return {"at": any_moment(rng), 'a:"b",c': rng.choice([None, True]), "d": any_decimal(9, 3)(rng)}


POINT = pa.struct({"at": pa.timestamp("us"), 'a:"b",c': pa.bool_(), "d": pa.decimal128(9, 3)})
POINTS = pa.list_(pa.field("element", POINT))
TYPES = [
    *map(
        from_bits,
        [
            pa.int8(),
            pa.int32(),
            pa.int64(),
            pa.uint8(),
            pa.uint16(),
            pa.uint64(),
            pa.float16(),
            pa.float32(),
            pa.float64(),
        ],
    ),
    *map(
        from_bits,
        [
            pa.date32(),
            pa.timestamp("ms"),
            pa.timestamp("us", "UTC"),
            pa.timestamp("ns"),
            pa.duration("us"),
            pa.binary(3),
        ],
    ),
    from_values(pa.bool_(), lambda rng: rng.random() < 0.5),
    from_values(pa.float64(), lambda rng: round(rng.uniform(1, 999), 3)),
    from_values(pa.time32("ms"), lambda rng: rng.randrange(86_400_000)),
    from_values(pa.time64("ns"), lambda rng: rng.randrange(86_400 * 10**9)),
    from_values(pa.decimal128(9, 3), any_decimal(9, 3)),
    from_values(pa.decimal128(38, 38), any_decimal(38, 38)),
    from_values(pa.decimal256(70, 5), any_decimal(70, 5)),
    from_values(pa.binary(), lambda rng: rng.choice([rng.randbytes(4), any_text(rng).encode()])),
    from_values(pa.null(), lambda rng: None),
    from_values(pa.list_(pa.field("element", pa.string())), lambda rng: some(rng, any_text)),
    from_values(pa.map_(pa.string(), pa.float64()), lambda rng: some(rng, any_entry, null_share=0)),
    from_values(pa.map_(pa.int8(), pa.binary()), lambda rng: [(rng.randrange(9), rng.randbytes(3))]),
    from_values(POINTS, lambda rng: some(rng, any_point)),
    *[from_values(pa.string(), any_text)] * 8,
]


def comparable(column):
    if pa.types.is_temporal(column.type):
        return (
            column.combine_chunks()
            .view(pa.int32() if column.type.byte_width == 4 else pa.int64())
            .to_pylist()
        )
    return (column.cast(pa.float64()) if pa.types.is_floating(column.type) else column).to_pylist()


@pytest.mark.parametrize("seed", range(150))
def test_reads_back_what_it_wrote_given_the_schema(lath, isas, tmp_path, seed):
    rng = random.Random(seed)
    count, null_share = rng.choice([1, 2, 40]), rng.choice([0, 0.2, 0.9])
    columns = {}
    for i, (_, make) in enumerate(rng.choices(TYPES, k=rng.randint(1, 4))):
        kept = pa.array([None if rng.random() < null_share else row for row in range(count)], pa.int64())
        columns[rng.choice([f"c{i}", f"{i}", f"x{any_text(rng)}{i}"])] = make(rng, count).take(kept)
    want, written = pa.table(columns), tmp_path / rng.choice(["written.csv", "written.tsv"])
    pq.write_table(want, tmp_path / "table.parquet")
    lath("schema", tmp_path / "table.parquet", "-o", tmp_path / "schema.csv")
    lath("convert", tmp_path / "table.parquet", "-o", written)

    table, _ = read(lath, tmp_path, written, "--schema", tmp_path / "schema.csv", env=tiny_cuts(rng, isas))
    assert table.schema.names == want.schema.names
    assert table.schema.types == want.schema.types
    for got, wanted in zip(table.columns, want.columns, strict=True):
        assert same_values(comparable(got), comparable(wanted))
