"""A small Parquet writer that follows the specification only as far as it is told to.

A Thrift struct is a dict from field id to value; None leaves a field out.
"""

import struct
import zlib
from dataclasses import dataclass, field

BOOLEAN, INT32, INT64, INT96, FLOAT, DOUBLE, BYTE_ARRAY, FIXED = range(8)
REQUIRED, OPTIONAL, REPEATED = range(3)
PLAIN, _, PLAIN_DICTIONARY, RLE, BIT_PACKED, DELTA, DELTA_LENGTH, DELTA_BYTES, INDICES, SPLIT, ALP = range(11)
UNCOMPRESSED, SNAPPY, GZIP, LZO, BROTLI, LZ4, ZSTD, LZ4_RAW = range(8)
UTF8, MAP, MAP_KEY_VALUE, LIST, ENUM, DECIMAL = range(6)


class I64(int):
    pass


@dataclass
class Raw:
    """A Thrift value that is already encoded."""

    wire: int
    data: bytes


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def zigzag(number):
    return varint(2 * number if number >= 0 else -2 * number - 1)


def thrift(value):
    if isinstance(value, Raw):
        return value
    if isinstance(value, bool):
        return Raw(1 if value else 2, b"")
    if isinstance(value, int):
        return Raw(6 if isinstance(value, I64) else 5, zigzag(value))
    if isinstance(value, str | bytes):
        data = value.encode() if isinstance(value, str) else value
        return Raw(8, varint(len(data)) + data)
    if isinstance(value, list):
        items = [thrift(item) for item in value]
        header = bytes([0xF0 | (items[0].wire if items else 0)]) + varint(len(items))
        return Raw(9, header + b"".join(item.data for item in items))
    members = [(number, thrift(member)) for number, member in value.items() if member is not None]
    return Raw(12, b"".join(bytes([m.wire]) + zigzag(number) + m.data for number, m in members) + b"\0")


def pack(values, width):
    number = sum(value << i * width for i, value in enumerate(values))
    return number.to_bytes((len(values) * width + 7) // 8, "little")


def packed_run(values, width, padding=0):
    values = [*values, *[padding] * (-len(values) % 8)]
    return varint(len(values) // 8 * 2 + 1) + pack(values, width)


def repeated_run(value, count, width):
    return varint(count * 2) + value.to_bytes((width + 7) // 8, "little")


def sized(data):
    return struct.pack("<I", len(data)) + data


def levels(values, width=1):
    """For a V1 page."""
    return sized(packed_run(values, width))


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def texts(*values):
    return b"".join(sized(value) for value in values)


def delta(values, block=128, miniblocks=4, unused_width=0, pad=True):
    """DELTA_BINARY_PACKED, without wrapping. Padding bits are ones."""
    out = varint(block) + varint(miniblocks) + varint(len(values)) + zigzag(values[0] if values else 0)
    steps, size = [values[i + 1] - values[i] for i in range(len(values) - 1)], block // miniblocks
    for start in range(0, len(steps), block):
        least = min(steps[start : start + block])
        rest = [step - least for step in steps[start : start + block]]
        parts = [rest[at : at + size] for at in range(0, len(rest), size)]
        widths = [max(part).bit_length() for part in parts]
        out += zigzag(least) + bytes(widths + [unused_width] * (miniblocks - len(parts)))
        for part, width in zip(parts, widths, strict=True):
            out += pack(part + [2**width - 1] * (size - len(part)) * pad, width)
    return out


def prefixed(*pairs):
    """DELTA_BYTE_ARRAY, from prefix lengths and suffixes."""
    prefixes, suffixes = zip(*pairs, strict=True)
    return delta(prefixes) + delta([len(suffix) for suffix in suffixes]) + b"".join(suffixes)


@dataclass
class Page:
    header: dict
    body: bytes
    entries: int = 0

    def __bytes__(self):
        return thrift(self.header).data + self.body


def any_page(kind, body, details, entries=0, stored=None, header=None):
    """`stored` is the body once compressed; `header` overrides fields."""
    stored = body if stored is None else stored
    checksum = struct.unpack("<i", struct.pack("<I", zlib.crc32(stored)))[0]
    return Page(
        {1: kind, 2: len(body), 3: len(stored), 4: checksum} | details | (header or {}), stored, entries
    )


def page(entries, body, encoding=PLAIN, level_encoding=RLE, statistics=None, **options):
    details = {1: entries, 2: encoding, 3: level_encoding, 4: level_encoding, 5: statistics}
    return any_page(0, body, {5: details}, entries, **options)


def page_v2(entries, values, encoding=PLAIN, repetition=b"", definition=b"", stored=None, details=None):
    """Its counts of nulls and rows are not right, and need not be."""
    details = {1: entries, 2: 0, 3: entries, 4: encoding, 5: len(definition), 6: len(repetition)} | (
        details or {}
    )
    both = repetition + definition
    return any_page(3, both + values, {8: details}, entries, both + (values if stored is None else stored))


def dictionary_page(entries, body, encoding=PLAIN, **options):
    return any_page(2, body, {7: {1: entries, 2: encoding}}, **options)


def leaf(name="x", physical=INT32, repetition=REQUIRED, converted=None, logical=None, length=None, more=None):
    return [{1: physical, 2: length, 3: repetition, 4: name, 6: converted, 10: logical} | (more or {})]


def group(name, repetition, *children, converted=None, logical=None):
    element = {3: repetition, 4: name, 5: len(children), 6: converted, 10: logical}
    return [element, *(descendant for child in children for descendant in child)]


@dataclass
class Chunk:
    """`meta` overrides fields of the ColumnMetaData, and `outer` of the ColumnChunk."""

    pages: list
    codec: int = UNCOMPRESSED
    meta: dict = field(default_factory=dict)
    outer: dict = field(default_factory=dict)


def parquet_file(fields, row_groups, footer=None):
    """A row group is its number of rows, then a Chunk or a list of pages for each leaf."""
    schema = group("root", None, *fields)
    types = [element[1] for element in schema if 1 in element]
    data, groups = bytearray(b"PAR1"), []
    for rows, *chunks in row_groups:
        columns = []
        for physical, given in zip(types, chunks, strict=False):
            chunk = given if isinstance(given, Chunk) else Chunk(given)
            body = b"".join(map(bytes, chunk.pages))
            entries, size = I64(sum(each.entries for each in chunk.pages)), I64(len(body))
            meta = {
                1: physical,
                2: [],
                3: [],
                4: chunk.codec,
                5: entries,
                6: size,
                7: size,
                9: I64(len(data)),
            }
            columns.append({2: I64(0), 3: meta | chunk.meta} | chunk.outer)
            data += body
        groups.append({1: columns, 2: I64(0), 3: I64(rows)})
    total = I64(sum(rows for rows, *_ in row_groups))
    metadata = thrift({1: 1, 2: schema, 3: total, 4: groups} | (footer or {})).data
    return bytes(data) + metadata + struct.pack("<I", len(metadata)) + b"PAR1"


def one_column(schema, *pages, rows=None, footer=None, **chunk):
    rows = sum(each.entries for each in pages) if rows is None else rows
    return parquet_file([schema], [(rows, Chunk(list(pages), **chunk))], footer)
