"""The inputs that fuzzing starts from, made by the generators of the tests and the benchmarks.

A function yields the seeds of the target of its name, in the form that targets/NAME.c draws them.
"""

import base64
import random
import struct
import subprocess
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import test_csv_types

import datasets
from filter import random_filters
from parquet import handmade, test_read_quirks
from parquet.dissect import Dissected
from parquet.test_read_peers import random_array, random_field, write_randomly

CASES = Path(__file__).resolve().parent.parent / "tests" / "csv" / "cases"
MAX_BYTES = 4096

# Some cells for each type of targets/cells.c, in its order.
TYPED_CELLS = [
    "0|-7|123456789012345678|12345678|+3|1,250,000",
    "1.5|-0.001|12345678.9012345|0.30000000000000004|1e-05|NaN",
    "1.5|-20.25|1234567890123.4567",
    "1.5|73000000000000000011.0123456789",
    "2019-06-23|1999-12-31|23 Jun 2019|23/06/2019",
    "09:05:00|23:59:59.5|1:02 PM",
    "2019-06-23 10:00:00|2020-02-29T23:59:59.123456|June 23rd, 2019 1:02 PM",
    "2019-06-23T10:00:00.123456789Z|2019-06-23T10:00:00-03:30|Sun, 23 Jun 2019 10:00:00 UTC",
    "true|FALSE|0|1",
    "-128|127|2.0",
    "18446744073709551615|007",
    "0.1|16777217|3.4028235e38",
    "0.1|65504|6e-8",
    "1.5|-" + "9" * 67,
    "09:05:00|23:59:59",
    "-0001-12-31 10:00:00|+10000-01-01 00:00:00",
    "-36:00:00.5|1:00:00",
    r"PK\x03\x04|\x5c",
    "123e4567-e89b-12d3-a456-426614174000|0123456789abcdef",
    '[[1.5,null],[],["NaN"]]|[null]',
    r'{"a\u00e9\ud83d\ude00\n":["2024-01-31"],"b":null}|{}',
    r'[{"key":1,"value":"\\x00"}]|[]',
    '{"a":1,"b":["x",""],"c":{"d":true}}|{"c":null}',
]

# Each kind of hint that ARROW:schema can give.
HINTED = {
    "zoned": pa.array([1], pa.timestamp("s", "Europe/Oslo")),
    "span": pa.array([1], pa.duration("ms")),
    "clock": pa.array([1], pa.time32("s")),
    "word": pa.array(["a"]).dictionary_encode(),
    "money": pa.array([Decimal(1)], pa.decimal256(9, 2)),
    "pair": pa.array([[b"a", b"b"]], pa.list_(pa.large_binary(), 2)),
    "map": pa.array(
        [[("k", {"day": 0})]],
        pa.map_(pa.string(), pa.struct([pa.field("day", pa.date64(), metadata={"a": "b"})])),
    ),
}


class Seeds:
    def __init__(self, command: Path, fixtures: Path) -> None:
        self.command, self.fixtures, self.scratch = command, fixtures, fixtures / "scratch"
        self.rng = random.Random(0)

    def lath(self, *arguments: str | Path) -> bytes:
        return subprocess.run([self.command, *arguments], capture_output=True, check=True).stdout

    def csv_files(self) -> Iterator[bytes]:
        yield from (path.read_bytes() for path in sorted(CASES.glob("*/input.*")))
        for separator, _, cells in test_csv_types.TYPED:
            yield test_csv_types.csv_of(separator, list(cells) * 3).encode()
        for name in ("weather", "trips", "signals"):
            datasets.write(name, 12, self.scratch)
            yield self.scratch.read_bytes()

    def random_file(self, depths: list[int], rows: int, **layout: object) -> Any:  # noqa: ANN401
        schema = pa.schema([random_field(self.rng, f"c{i}", depth) for i, depth in enumerate(depths)])
        table = pa.table([random_array(self.rng, field, rows) for field in schema], schema=schema)
        plain = {"compression": "none", "write_page_checksum": False}
        write_randomly(self.rng, table, self.scratch, **plain | layout)
        return Dissected(self.scratch)

    def csv(self) -> Iterator[bytes]:
        for file in self.csv_files():
            yield self.rng.randbytes(2) + bytes(3) + file

    def values(self) -> Iterator[bytes]:
        cells = [cell for _, _, typed in test_csv_types.TYPED for cell in typed]
        cells += [odd for _, _, odd in test_csv_types.TEXT] + "|".join(TYPED_CELLS).split("|")
        for cell in [*cells, r'"\ud83d\ude00\n"']:
            yield bytes([self.rng.randrange(2)]) + cell.encode()

    def cells(self) -> Iterator[bytes]:
        for index, cells in enumerate(TYPED_CELLS):
            yield bytes([index, 2]) + cells.replace("|", "\n").encode()
            for cell in cells.split("|"):
                yield bytes([index, 0]) + f"{cell}\n".encode() * 10

    def parquet_files(self) -> Iterator[bytes]:
        yield from (data for data, _ in test_read_quirks.READABLE.values())
        for index in range(100):
            int96 = (
                {"use_deprecated_int96_timestamps": True, "column_encoding": None} if index % 5 == 0 else {}
            )
            yield self.random_file([0, index % 3], 9, row_group_size=self.rng.choice([5, 9]), **int96).data
        for column in ("i32", "f64", "word"):
            pq.write_table(random_filters.random_table(self.rng, 9).select([column]), self.scratch)
            yield self.lath("cat", self.scratch, "--format", "parquet", "--bloom", column)

    def footer(self) -> Iterator[bytes]:
        for data in self.parquet_files():
            start = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
            yield self.rng.randbytes(2) + struct.pack("<H", (start - 4) % 65536) + data[4:-8]

    def pages(self) -> Iterator[bytes]:
        for index in range(300):
            file = self.random_file([index % 2 * 2], self.rng.choice([3, 40, 200]))
            yield self.rng.randbytes(2) + describe_first_chunk(file)
        for name, (data, _) in test_read_quirks.READABLE.items():
            if any(word in name for word in ("ALP", "INT96", "delta", "BIT_PACKED")):
                self.scratch.write_bytes(data)
                yield bytes(2) + describe_first_chunk(Dissected(self.scratch))

    def arrow_schema(self) -> Iterator[bytes]:
        table = pa.table(HINTED)
        pq.write_table(table, self.fixtures / "hinted.parquet", store_schema=False, compression="none")
        for schema in [
            table.schema.with_metadata({"a": "b"}),
            *(pa.schema([field]) for field in table.schema),
        ]:
            message = schema.serialize().to_pybytes()
            yield from (b"\0" + message, b"\1" + message, b"\2" + base64.b64encode(message))

    def filter(self) -> Iterator[bytes]:
        table = random_filters.random_table(self.rng, 300)
        paging = {"data_page_size": 1, "write_batch_size": 50, "write_page_index": True}
        pq.write_table(table, self.fixtures / "filtered.parquet", 150, compression="none", **paging)
        for _ in range(200):
            yield self.rng.randbytes(1) + random_filters.random_filter(self.rng, 1).encode()

    def schema_file(self) -> Iterator[bytes]:
        for index in range(16):
            self.random_file([0, index % 4], 2)
            yield b"\0".join(
                self.lath(command, self.scratch, "--format", "csv") for command in ("schema", "cat")
            )
        yield b"name,type,spelling\na,date,dmy\nb,double,decimal comma\n\0a;b\n1/2/2024;1,5\n"

    def instruction_sets(self) -> Iterator[bytes]:
        for index, file in enumerate(self.csv_files()):
            yield bytes([index % 3]) + self.rng.randbytes(index % 3) + bytes(3) + file
        for cells in TYPED_CELLS[:4]:
            yield b"\3\4" + (cells.replace("|", "\n") + "\n").encode() * 4
        for width in range(1, 33):
            numbers = [self.rng.getrandbits(width) for _ in range(160)]
            yield b"\4\1\x3f\0\0" + handmade.delta([number << width - 1 >> 1 for number in numbers])
            runs = handmade.packed_run(numbers, width) + handmade.repeated_run(1, 999, width)
            yield bytes([5, width, 63, 255, 255]) + runs
        yield b"\6" + "aé漢😀".encode() * 20

    def round_trip(self) -> Iterator[bytes]:
        for _ in range(200):
            yield self.rng.randbytes(60)

    groups = round_trip


def describe_page(header: dict[int, Any], body: bytes) -> bytes:
    details = header.get(5) or header.get(7) or header[8]
    encoding, repetition, definition = (4, 6, 5) if 8 in header else (2, 4, 3)
    levels = details.get(repetition, 0) % 256, details.get(definition, 0) % 256
    return struct.pack("<BBHBBH", header[1], details[encoding], details[1], *levels, len(body)) + body


def describe_first_chunk(file: Any) -> bytes:  # noqa: ANN401
    elements = file.footer[2][1:]
    depth = next(i for i, element in enumerate(elements) if 1 in element)
    leaf = elements[depth]
    column = [depth, *(element[3] for element in elements[: depth + 1])]
    column += [leaf[1], leaf.get(2, 0), leaf.get(6, 255), leaf.get(8, 0)]
    pages = [describe_page(page.header, page.body) for page in file.pages(file.chunk())]
    return struct.pack("<H", file.footer[3]) + bytes(column) + b"".join(pages)


def write_seeds(targets: list[str], command: Path, folder: Path) -> None:
    """Fills seeds/TARGET and fixtures/ in `folder`."""
    (folder / "fixtures").mkdir(exist_ok=True)
    for target in targets:
        make: Callable[[], Iterator[bytes]] = getattr(Seeds(command, folder / "fixtures"), target)
        (folder / "seeds" / target).mkdir(parents=True, exist_ok=True)
        for index, seed in enumerate(make()):
            (folder / "seeds" / target / str(index)).write_bytes(seed[:MAX_BYTES])
