"""Odd files that must read, and bad ones that must be refused with their cause."""

import gzip
import json
import random
import struct
from decimal import Decimal

import pyarrow as pa
import pytest

from parquet import handmade as pq
from parquet.handmade import (
    BYTE_ARRAY,
    I64,
    INT32,
    OPTIONAL,
    REPEATED,
    REQUIRED,
    Raw,
    delta,
    dictionary_page,
    group,
    ints,
    leaf,
    levels,
    one_column,
    packed_run,
    page,
    page_v2,
    parquet_file,
    repeated_run,
    texts,
)

INT = leaf()
MAYBE_INT = leaf(repetition=OPTIONAL)
INTS = leaf(repetition=REPEATED)
TEXT = leaf(physical=BYTE_ARRAY, converted=pq.UTF8)
ONE_TWO = page(2, ints(1, 2))
DICTIONARY = dictionary_page(3, ints(10, 20, 30))


def indices(count, runs, width=2):
    return page(count, bytes([width]) + runs, pq.INDICES)


def nested_page(repetition, definition, values, width=1):
    return page(len(repetition), levels(repetition) + levels(definition, width) + values)


def compressed(codec, stored, body=ONE_TWO.body):
    return one_column(INT, page(len(body) // 4, body, stored=stored), codec=codec)


def squeeze(codec, data):
    return pa.compress(data, codec, asbytes=True)


def hadoop_group(*parts):
    blocks = [squeeze("lz4_raw", part) for part in parts]
    return struct.pack(">I", sum(map(len, parts))) + b"".join(struct.pack(">I", len(b)) + b for b in blocks)


def decimal(physical, precision, scale=None, length=None):
    return leaf(physical=physical, converted=pq.DECIMAL, length=length, more={7: scale, 8: precision})


def int96(*days_and_nanoseconds):
    body = b"".join(
        struct.pack("<qi", nanoseconds, 2440588 + day) for day, nanoseconds in days_and_nanoseconds
    )
    return page(len(days_and_nanoseconds), body)


def alp(kind, count, *vectors, mode=0):
    """A vector of eight is (exponent, factor, integers, exceptions by position)."""
    bodies = []
    for exponent, factor, integers, exceptions in vectors:
        base, width = min(integers), (max(integers) - min(integers)).bit_length()
        header = struct.pack(
            "<BBH" + {"f": "i", "d": "q"}[kind] + "B", exponent, factor, len(exceptions), base, width
        )
        patches = struct.pack(
            f"<{len(exceptions)}H{len(exceptions)}{kind}", *exceptions, *exceptions.values()
        )
        bodies.append(header + pq.pack([integer - base for integer in integers], width) + patches)
    offsets = [4 * len(bodies) + sum(map(len, bodies[:i])) for i in range(len(bodies))]
    body = struct.pack("<BBBi", mode, 0, 3, count) + ints(*offsets) + b"".join(bodies)
    return one_column(leaf(physical={"f": pq.FLOAT, "d": pq.DOUBLE}[kind]), page(count, body, pq.ALP))


def legacy_list(repeated, *chunks):
    return parquet_file([group("x", REQUIRED, repeated, converted=pq.LIST)], [(1, *chunks)])


def map_of(key_repetition, keys, converted=pq.MAP):
    entries = group("map", REPEATED, leaf("k", repetition=key_repetition), leaf("v"))
    return parquet_file([group("x", REQUIRED, entries, converted=converted)], [(1, [keys], LIST_OF_ONE_TWO)])


LIST_OF_ONE_TWO = [nested_page([0, 1], [1, 1], ints(1, 2))]
SNAPPY_OF_SAME_SIZE = b"\x0c\x1cabcdabcd\x01\x04"  # eight literal bytes, and a copy of four
SQUARES = [i * i * (-1) ** i for i in range(700)]
UNKNOWN_FIELDS = {
    40: Raw(9, b"\x31\x01\x00\x02"),
    41: Raw(11, b"\x01\x85\x01k\x02"),
    42: {1: [{2: "deep"}], 2: Raw(7, bytes(8)), 3: Raw(13, bytes(16)), 4: Raw(3, b"\x80"), 5: True},
}

# Each is a file and the values of its column "x".
READABLE = {
    # The footer
    "unknown fields": (one_column(INT, ONE_TWO, footer=UNKNOWN_FIELDS, meta=UNKNOWN_FIELDS), [1, 2]),
    "known fields of another type": (one_column(INT, ONE_TWO, meta={15: [{1: 1}], 13: ["a"], 12: 7}), [1, 2]),
    "unknown logical type and order": (
        one_column(leaf(logical={99: {1: "new"}}), ONE_TWO, footer={1: 2, 7: [{9: {}}]}),
        [1, 2],
    ),
    "converted type beside an unknown logical one": (
        one_column(leaf(converted=pq.DECIMAL, logical={99: {}}, more={7: 1, 8: 2}), ONE_TWO),
        [Decimal("0.1"), Decimal("0.2")],
    ),
    "converted type beside an empty logical one": (
        one_column(leaf(converted=13, logical={}), page(1, ints(-1))),
        [2**32 - 1],
    ),
    "key without a value": (one_column(INT, ONE_TWO, footer={5: [{1: "key"}]}), [1, 2]),
    "file claims no rows": (one_column(INT, ONE_TWO, footer={3: I64(0)}), [1, 2]),
    "no row groups": (parquet_file([INT], []), []),
    "empty row group": (parquet_file([INT], [(0, []), (2, [ONE_TWO]), (0, [])]), [1, 2]),
    "dictionary offset of zero": (
        one_column(INT, DICTIONARY, indices(2, repeated_run(1, 2, 2)), meta={11: I64(0)}),
        [20, 20],
    ),
    "data offset inside the dictionary": (
        one_column(INT, DICTIONARY, indices(1, repeated_run(2, 1, 2)), meta={9: I64(9), 11: I64(4)}),
        [30],
    ),
    "chunk size too small": (
        one_column(INT, ONE_TWO, ONE_TWO, meta={7: I64(3)}, outer={2: I64(-1)}),
        [1, 2, 1, 2],
    ),
    "leaf with zero children": (one_column(leaf(more={5: 0}), ONE_TWO), [1, 2]),
    # Pages
    "huge page header": (one_column(INT, ONE_TWO, page(1, ints(3), statistics={5: bytes(2**21)})), [1, 2, 3]),
    "more than 32767 pages": (one_column(INT, *[page(1, ints(7))] * 33_000), [7] * 33_000),
    "index, unknown and empty pages": (
        one_column(INT, pq.any_page(1, b"abc", {}), page(0, b""), pq.any_page(77, b"de", {}), ONE_TWO),
        [1, 2],
    ),
    "absent levels with an encoding": (one_column(INT, page(1, ints(7), level_encoding=pq.BIT_PACKED)), [7]),
    "V2 levels of a required column": (
        one_column(INT, page_v2(1, ints(7), repetition=b"\2", definition=b"\2")),
        [7],
    ),
    "V2 is compressed unless it says no": (
        one_column(
            INT,
            page_v2(1, ints(1), stored=squeeze("zstd", ints(1))),
            page_v2(1, ints(2), details={7: False}),
            codec=pq.ZSTD,
        ),
        [1, 2],
    ),
    "V2 says no, but has two sizes": (
        one_column(
            INT, page_v2(1, ints(1), stored=squeeze("snappy", ints(1)), details={7: False}), codec=pq.SNAPPY
        ),
        [1],
    ),
    "V2 of parquet-cpp is compressed to any size": (
        one_column(
            INT,
            page_v2(3, b"abcdabcdabcd", stored=SNAPPY_OF_SAME_SIZE, details={7: False}),
            codec=pq.SNAPPY,
            footer={6: "parquet-cpp version 1.5.1-SNAPSHOT"},
        ),
        [0x64636261] * 3,
    ),
    "V2 nulls with no stream": (
        one_column(MAYBE_INT, page_v2(2, b"", definition=repeated_run(0, 2, 1)), codec=pq.SNAPPY),
        [None, None],
    ),
    "empty dictionary and no index width": (
        one_column(MAYBE_INT, dictionary_page(0, b""), page(2, levels([0, 0]), pq.INDICES)),
        [None, None],
    ),
    "dictionary, other encodings, dictionary": (
        one_column(
            TEXT,
            dictionary_page(2, texts(b"a", b"b"), pq.PLAIN_DICTIONARY),
            page(2, b"\1" + packed_run([1, 0], 1), pq.PLAIN_DICTIONARY),
            page(1, texts(b"c")),
            page(1, delta([1]) + b"d", pq.DELTA_LENGTH),
            indices(1, repeated_run(1, 1, 2)),
        ),
        list("bacdb"),
    ),
    "Hadoop LZ4 with two blocks in a group": (
        compressed(pq.LZ4, hadoop_group(ints(1), ints(2)) + hadoop_group(ints(3)), ints(1, 2, 3)),
        [1, 2, 3],
    ),
    "LZ4 frame": (compressed(pq.LZ4, squeeze("lz4", ints(1, 2))), [1, 2]),
    "bare LZ4 block": (compressed(pq.LZ4, squeeze("lz4_raw", ints(1, 2))), [1, 2]),
    "gzip members": (
        compressed(pq.GZIP, gzip.compress(ints(1), mtime=0) + gzip.compress(ints(2), mtime=0)),
        [1, 2],
    ),
    "empty gzip member and zeros at the end": (
        compressed(pq.GZIP, gzip.compress(ints(1, 2), mtime=0) + gzip.compress(b"", mtime=0) + bytes(3)),
        [1, 2],
    ),
    "zstd frames": (compressed(pq.ZSTD, squeeze("zstd", ints(1)) + squeeze("zstd", ints(2))), [1, 2]),
    # Encodings
    "longest run": (one_column(INT, DICTIONARY, indices(2, repeated_run(1, 2**31 - 1, 2))), [20, 20]),
    "last run cut short": (
        one_column(INT, DICTIONARY, indices(3, b"\x09" + pq.pack([2, 1, 0], 2))),
        [30, 20, 10],
    ),
    "empty runs and trailing bytes": (
        one_column(INT, DICTIONARY, indices(1, b"\0\0\1" + repeated_run(2, 1, 2) + b"\xff\xff")),
        [30],
    ),
    "index widths 0 and 32": (
        one_column(INT, DICTIONARY, indices(2, b"\3", 0), indices(2, packed_run([2, 1], 32, 2**32 - 1), 32)),
        [10, 10, 30, 20],
    ),
    "RLE booleans in V2": (
        one_column(leaf(physical=pq.BOOLEAN), page_v2(3, levels([1, 0, 1]), pq.RLE)),
        [True, False, True],
    ),
    "dictionary of booleans": (
        one_column(leaf(physical=pq.BOOLEAN), dictionary_page(2, b"\1"), indices(2, packed_run([1, 0], 2))),
        [False, True],
    ),
    "BIT_PACKED levels": (
        one_column(
            group("x", OPTIONAL, leaf("y", repetition=OPTIONAL)),
            page(9, bytes([0b10010000, 0b00000010, 0b01000000]) + ints(1, 2), level_encoding=pq.BIT_PACKED),
        ),
        [{"y": 1}, {"y": None}, *[None] * 5, {"y": 2}, {"y": None}],
    ),
    "delta shapes and garbage padding": (
        one_column(
            INT,
            page(700, delta(SQUARES, 2048, 8, unused_width=255), pq.DELTA),
            page(700, delta(SQUARES, 128, 2, pad=False), pq.DELTA),
            page(1, delta([5]), pq.DELTA),
        ),
        [*SQUARES, *SQUARES, 5],
    ),
    "delta pages of nulls": (
        one_column(MAYBE_INT, page(1, levels([0]), pq.DELTA), page(1, levels([0]) + delta([]), pq.DELTA)),
        [None, None],
    ),
    "INT32 deltas of 33 bits": (
        one_column(INT, page(3, delta([2**31 - 1, -(2**31), 2**31 - 1]), pq.DELTA)),
        [2**31 - 1, -(2**31), 2**31 - 1],
    ),
    "text after a padded miniblock": (
        one_column(TEXT, page(3, delta([1, 3, 0], unused_width=9) + b"abcd", pq.DELTA_LENGTH)),
        ["a", "bcd", ""],
    ),
    "ALP doubles": (
        alp("d", 10, (14, 12, [*range(-3, 5)], {7: 1e300}), (0, 0, [-(2**62), 2**62], {})),
        [Decimal(repr(x)) for x in [*(i * 1e12 * 1e-14 for i in range(-3, 4)), 1e300, -(2.0**62), 2.0**62]],
    ),
    "ALP floats": (alp("f", 3, (1, 0, [15, 15, 15], {1: float("nan")})), [1.5, "NaN", 1.5]),
    # Types
    "logical type beats converted": (
        one_column(leaf(converted=13, logical={6: {}}), page(1, ints(1))),
        ["1970-01-02"],
    ),
    "old timestamp is UTC": (
        one_column(leaf(physical=pq.INT64, converted=9), page(1, ints(1, 0))),
        ["1970-01-01 00:00:00.001Z"],
    ),
    "annotation of another physical type": (one_column(leaf(converted=pq.UTF8), ONE_TWO), [1, 2]),
    "bare bytes are binary": (
        one_column(leaf(physical=BYTE_ARRAY), page(1, texts("é".encode()))),
        ["\\xc3\\xa9"],
    ),
    "unsigned": (one_column(leaf(converted=13), page(1, ints(-1))), [2**32 - 1]),
    "decimals of any length": (
        one_column(
            decimal(BYTE_ARRAY, 2, 2), page(3, texts(b"\xff", b"\xff" * 40 + b"\xfe", bytes(20) + b"\x63"))
        ),
        [Decimal("-0.01"), Decimal("-0.02"), Decimal("0.99")],
    ),
    "decimal without a scale": (one_column(decimal(INT32, 9), page(1, ints(-5))), [-5]),
    "always null over bytes": (
        one_column(leaf(physical=BYTE_ARRAY, repetition=OPTIONAL, logical={11: {}}), page(1, levels([0]))),
        [None],
    ),
    "UUID": (
        one_column(leaf(physical=pq.FIXED, length=16, logical={14: {}}), page(1, bytes(range(16)))),
        ["00010203-0405-0607-0809-0a0b0c0d0e0f"],
    ),
    "INT96 keeps nanoseconds": (
        one_column(leaf(physical=pq.INT96), int96((0, 1))),
        ["1970-01-01 00:00:00.000000001"],
    ),
    "INT96 turns to microseconds": (
        parquet_file([leaf(physical=pq.INT96)], [(1, [int96((1, 1000))]), (1, [int96((-719162, 0))])]),
        ["1970-01-02 00:00:00.000001", "0001-01-01 00:00:00"],
    ),
    "variant is a struct": (
        one_column(group("x", REQUIRED, leaf("v"), logical={16: {}}), page(1, ints(1))),
        [{"v": 1}],
    ),
    # Nesting
    "list of a repeated primitive": (legacy_list(INTS, LIST_OF_ONE_TWO), [[1, 2]]),
    "list of a group with two fields": (
        legacy_list(group("e", REPEATED, leaf("a"), leaf("b")), LIST_OF_ONE_TWO, LIST_OF_ONE_TWO),
        [[{"a": 1, "b": 1}, {"a": 2, "b": 2}]],
    ),
    "list of a group with a repeated field": (
        legacy_list(
            group("e", REPEATED, INTS), [page(2, levels([0, 2], 2) + levels([2, 2], 2) + ints(1, 2))]
        ),
        [[{"x": [1, 2]}]],
    ),
    "list named array": (legacy_list(group("array", REPEATED, INT), LIST_OF_ONE_TWO), [[{"x": 1}, {"x": 2}]]),
    "list named tuple": (
        legacy_list(group("x_tuple", REPEATED, INT), LIST_OF_ONE_TWO),
        [[{"x": 1}, {"x": 2}]],
    ),
    "list named bag": (legacy_list(group("bag", REPEATED, leaf("array_element")), LIST_OF_ONE_TWO), [[1, 2]]),
    "MAP_KEY_VALUE as a map with optional keys": (
        map_of(OPTIONAL, nested_page([0, 1], [2, 2], ints(7, 8), 2), pq.MAP_KEY_VALUE),
        [[{"key": 7, "value": 1}, {"key": 8, "value": 2}]],
    ),
    "row across three pages": (
        one_column(
            INTS,
            nested_page([0, 0], [0, 1], ints(1)),
            nested_page([1], [1], ints(2)),
            nested_page([1, 0], [1, 1], ints(3, 4)),
            nested_page([1], [1], ints(5)),
            rows=3,
        ),
        [[], [1, 2, 3], [4, 5]],
    ),
}

GOOD = one_column(INT, ONE_TWO)
DEEP = INT
for _ in range(300):
    DEEP = group("g", REQUIRED, DEEP)

# Each is a file and words of its error.
REFUSED = {
    "cut file": (GOOD[:-3], "cut short"),
    "encrypted footer": (b"PARE" + GOOD[4:-4] + b"PARE", "encrypted"),
    "encrypted column": (one_column(INT, ONE_TWO, outer={8: {1: {}}}), "encrypted"),
    "footer longer than the file": (GOOD[:-8] + b"\xff\xff\xff\xffPAR1", "claims 4294967295 bytes"),
    "list longer than the footer": (
        one_column(INT, ONE_TWO, footer={4: Raw(9, b"\xfc" + pq.varint(2**40))}),
        "ends too soon",
    ),
    "bottomless Thrift": (one_column(INT, ONE_TWO, footer={30: Raw(12, b"\x1c" * 100_000)}), "too deeply"),
    "missing field": (one_column(INT, ONE_TWO, meta={4: None}), "ColumnMetaData lacks its field 4"),
    "bottomless schema": (parquet_file([DEEP], []), "nested more than"),
    "schema lacks children": (parquet_file([[{3: REQUIRED, 4: "g", 5: 2}, *INT]], []), "do not add up"),
    "row group lacks a column": (parquet_file([INT, leaf("y")], [(2, [ONE_TWO])]), "has 1 columns"),
    "name is not text": (one_column(leaf(b"\xff\x1b"), ONE_TWO), "not UTF-8"),
    "data in another file": (one_column(INT, ONE_TWO, outer={1: "other.parquet"}), "another file"),
    "chunk beyond the file": (one_column(INT, ONE_TWO, meta={9: I64(10**6)}), "outside the data"),
    "chunk of another type": (one_column(INT, ONE_TWO, meta={1: pq.FLOAT}), "is FLOAT"),
    "values in a row group without rows": (one_column(INT, ONE_TWO, rows=0), "claims no rows"),
    "too few values": (one_column(INT, ONE_TWO, rows=3), "2 values for 3 rows"),
    "pages run out": (one_column(INT, ONE_TWO, rows=2**62, meta={5: I64(2**62)}), "run into the footer"),
    "page beyond the file": (one_column(INT, page(1, ints(1), header={3: 2**31 - 1})), "impossible sizes"),
    "negative page size": (one_column(INT, page(1, ints(1), header={2: -1})), "impossible sizes"),
    "V2 levels beyond the page": (
        one_column(MAYBE_INT, page_v2(1, ints(1), details={5: 9})),
        "impossible sizes",
    ),
    "V1 levels beyond the page": (one_column(MAYBE_INT, page(1, ints(9))), "longer than their page"),
    "wrong checksum": (one_column(INT, page(1, ints(1), header={4: 1})), "checksum"),
    "LZO": (compressed(pq.LZO, b"?"), "codec 3 (lzo)"),
    "wrong expanded size": (compressed(pq.SNAPPY, squeeze("snappy", ints(1))), "does not expand to 8 bytes"),
    "gzip member beyond the size": (
        compressed(pq.GZIP, gzip.compress(ints(1, 2), mtime=0) * 2),
        "does not expand to 8 bytes",
    ),
    "unknown encoding": (one_column(INT, page(1, ints(1), 42)), "encoding 42"),
    "encoding of another type": (
        one_column(TEXT, page(1, delta([1]), pq.DELTA)),
        "not supported for BYTE_ARRAY",
    ),
    "short page": (one_column(INT, page(3, ints(1, 2))), "ends before"),
    "only empty runs": (one_column(INT, DICTIONARY, indices(1, bytes(20))), "ends before"),
    "index past the dictionary": (one_column(INT, DICTIONARY, indices(2, packed_run([0, 3], 2))), "outside"),
    "indices with no dictionary": (one_column(INT, indices(1, repeated_run(0, 1, 2))), "outside"),
    "index width of 33": (one_column(INT, DICTIONARY, indices(1, bytes(9), 33)), "33 bits"),
    "second dictionary": (one_column(INT, DICTIONARY, DICTIONARY, ONE_TWO), "second dictionary"),
    "late dictionary": (one_column(INT, ONE_TWO, DICTIONARY, ONE_TWO), "after its first values"),
    "dictionary larger than its page": (
        one_column(TEXT, dictionary_page(2**30, b"abcd"), page(1, texts(b""))),
        "claims",
    ),
    "text beyond the page": (one_column(TEXT, page(1, ints(-1) + b"a")), "ends before"),
    "delta block of zero": (one_column(INT, page(1, b"\0\4\1\0", pq.DELTA)), "block size"),
    "negative length": (one_column(TEXT, page(2, delta([2, -1]) + b"ab", pq.DELTA_LENGTH)), "negative"),
    "prefix from the page before": (
        one_column(TEXT, *[page(1, pq.prefixed((length, b"a")), pq.DELTA_BYTES) for length in (0, 1)]),
        "prefix is longer",
    ),
    "prefixed value of another length": (
        one_column(
            leaf(physical=pq.FIXED, length=2), page(2, pq.prefixed((0, b"a"), (1, b"bc")), pq.DELTA_BYTES)
        ),
        "in a column of 2",
    ),
    "split streams with spare bytes": (
        one_column(INT, page(1, ints(1, 2), pq.SPLIT)),
        "8 bytes for 1 values",
    ),
    "unknown ALP mode": (alp("d", 1, (0, 0, [1], {}), mode=1), "ALP mode"),
    "ALP exception outside": (alp("d", 1, (0, 0, [1], {1: 0.0})), "outside its vector"),
    "invalid UTF-8": (one_column(TEXT, page(2, texts(b"ok", b"caf\xe9"))), '"caf\\xe9" is not valid UTF-8'),
    "invalid UTF-8 in a dictionary": (
        one_column(TEXT, dictionary_page(1, texts(b"\xff")), indices(1, repeated_run(0, 1, 2))),
        "not valid UTF-8",
    ),
    "character across two strings": (
        one_column(TEXT, page(2, delta([1, 1]) + "é".encode(), pq.DELTA_LENGTH)),
        "not valid UTF-8",
    ),
    "beyond int8": (one_column(leaf(converted=15), page(2, ints(-128, 128))), "128 does not fit int8"),
    "beyond uint16 in a dictionary": (
        one_column(leaf(converted=12), dictionary_page(1, ints(-1)), indices(1, repeated_run(0, 1, 2))),
        "-1 does not fit uint16",
    ),
    "decimal beyond 128 bits": (
        one_column(decimal(pq.FIXED, 38, length=17), page(1, b"\0" + b"\x80" * 16)),
        "is no decimal",
    ),
    "decimal of 77 digits": (parquet_file([decimal(BYTE_ARRAY, 77)], []), "77 digits"),
    "INT96 beyond microseconds": (one_column(leaf(physical=pq.INT96), int96((2**30, 0))), "beyond the range"),
    "INT96 both far and fine": (one_column(leaf(physical=pq.INT96), int96((10**6, 1))), "--int96-micros"),
    "level above the maximum": (
        one_column(group("g", OPTIONAL, MAYBE_INT), page(1, levels([3], 2) + ints(1))),
        "maximum of 2",
    ),
    "null map key": (map_of(OPTIONAL, nested_page([0, 1], [2, 1], ints(7), 2)), "null key"),
    "siblings disagree": (map_of(REQUIRED, nested_page([0], [1], ints(7))), "not as long"),
    "element of an empty list": (
        one_column(INTS, nested_page([0, 1], [0, 1], ints(1)), rows=1),
        "null or empty",
    ),
    "chunk starts inside a row": (
        one_column(INTS, nested_page([1, 0], [1, 1], ints(1, 2)), rows=1),
        "middle of a row",
    ),
    "too many rows": (one_column(INTS, nested_page([0, 0], [1, 1], ints(1, 2)), rows=1), "more rows"),
    "too few rows": (one_column(INTS, *LIST_OF_ONE_TWO, rows=2), "fewer rows"),
}


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "odd.parquet").write_bytes(data)
        return tmp_path / "odd.parquet"

    return save


def column_x(result):
    return [json.loads(line, parse_float=Decimal)["x"] for line in result.stdout.splitlines()]


@pytest.mark.parametrize("name", READABLE)
def test_readable(lath, saved, name):
    data, expected = READABLE[name]
    assert column_x(lath("cat", saved(data), "--format", "jsonl")) == expected
    row_by_row = lath("cat", saved(data), "--format", "jsonl", "-j", 3, env={"LATH_TEST_PIECE_BYTES": "1"})
    assert column_x(row_by_row) == expected


@pytest.mark.parametrize("name", REFUSED)
def test_refused(lath, saved, name):
    data, words = REFUSED[name]
    message = lath("check", saved(data), status=1).err
    assert "odd.parquet" in message
    assert words in message


def test_spare_bytes_in_split_streams_are_found_before_the_first_value(lath, saved):
    path = saved(one_column(INT, page(9000, bytes(4 * 9001), pq.SPLIT)))
    assert "36004 bytes for 9000 values" in lath("head", path, "-n", 1, status=1).err


def test_a_bad_column_fails_only_those_who_read_it(lath, saved):
    bad = pq.Chunk([ONE_TWO], codec=99)
    fields = [INT, group("a.b", REQUIRED, leaf("X"))]
    path = saved(parquet_file(fields, [(2, [ONE_TWO], [ONE_TWO]), (2, [ONE_TWO], bad)]))
    assert lath("cat", path, "-c", "x").out == "x\n1\n2\n1\n2\n"
    assert lath("count", path).out == "4\n"
    assert 'odd.parquet, row group 1, column "a.b.X": codec 99' in lath("check", path, status=1).err


def test_names_that_repeat_are_matched_by_position(lath, saved):
    path = saved(parquet_file([INT, INT, leaf("X")], [(1, *([page(1, ints(i))] for i in range(3)))]))
    assert lath("cat", path).out == "x,x,X\n0,1,2\n"


def test_more_than_32767_row_groups_from_a_pipe(lath):
    data = parquet_file([INT], [(2, [ONE_TWO])] * 33_000)
    assert lath("cat", "-", stdin=data).out == "x\n" + "1\n2\n" * 33_000


def test_old_parquet_mr_carries_prefixes_across_pages(lath, saved):
    first, later = (page(1, pq.prefixed(pair), pq.DELTA_BYTES) for pair in [(0, b"abc"), (2, b"d")])
    path = saved(one_column(TEXT, first, *[later] * 3000, footer={6: "parquet-mr version 1.7.0 (build 1)"}))
    found = lath("cat", path, "--format", "jsonl", "-j", 4, env={"LATH_TEST_PIECE_BYTES": "100"})
    assert column_x(found) == ["abc"] + ["abd"] * 3000


@pytest.mark.parametrize("version", [1, 2])
def test_workers_pass_rows_that_span_pages(lath, saved, version):
    rng = random.Random(version)
    lists = [[row] * rng.choice([1, 1, 2, 30]) for row in range(3000)]
    entries = [(int(i > 0), value) for values in lists for i, value in enumerate(values)]
    pages = []
    for at in range(0, len(entries), 11):
        starts, values = zip(*entries[at : at + 11], strict=True)
        full = [1] * len(values)
        v2 = page_v2(len(values), ints(*values), pq.PLAIN, packed_run(starts, 1), packed_run(full, 1))
        pages.append(v2 if version == 2 else nested_page(starts, full, ints(*values)))
    path = saved(one_column(INTS, *pages, rows=len(lists)))
    assert (
        column_x(lath("cat", path, "--format", "jsonl", "-j", 4, env={"LATH_TEST_PIECE_BYTES": "300"}))
        == lists
    )


def test_far_int96_in_every_way_out(lath, saved, tmp_path):
    fields = [leaf("far", pq.INT96), leaf("fine", pq.INT96)]
    path = saved(parquet_file(fields, [(2, [int96((0, 0), (2932896, 0))], [int96((0, 1), (0, 0))])]))
    epoch = "1970-01-01 00:00:00"
    expected = f"far,fine\n{epoch},{epoch}.000000001\n9999-12-31 00:00:00,{epoch}\n"
    assert lath("cat", path).out == lath("head", path).out == expected
    assert lath("head", path, "-n", 1).out.splitlines() == expected.splitlines()[:2]
    lath("convert", path, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == expected
    assert lath("cat", path, "--int96-micros").out == expected.replace(".000000001", "")


def long_strings(rows, size):
    """Lists of one string each, of which the footer does not tell how far they expand."""
    runs = pq.sized(repeated_run(0, rows, 1)) + pq.sized(repeated_run(1, rows, 1))
    strings = page(rows, runs + b"\1" + packed_run([row % 3 // 2 for row in range(rows)], 1), pq.INDICES)
    fields = [leaf("n"), leaf("x", BYTE_ARRAY, REPEATED, pq.UTF8)]
    entries = dictionary_page(2, texts(b"a" * size, b"b"))
    return parquet_file(fields, [(rows, [page(rows, ints(*range(rows)))], [entries, strings])])


def test_a_dictionary_that_expands_past_two_gibibytes(lath, saved):
    lath("check", saved(long_strings(4096, 800_000)))


def test_a_batch_that_overflows_is_read_again_in_parts(lath, saved):
    lines = lath("cat", saved(long_strings(1000, 15_000)), "--format", "jsonl").stdout.splitlines()
    expected = ({"n": row, "x": ["b" if row % 3 == 2 else "a" * 15_000]} for row in range(1000))
    assert all(json.loads(line) == row for line, row in zip(lines, expected, strict=True))


def test_a_row_of_two_billion_elements_is_refused(lath, saved):
    count = 2**31 - 1
    repetition = pq.sized(repeated_run(0, 1, 1) + repeated_run(1, count - 1, 1))
    body = repetition + pq.sized(repeated_run(1, count, 1)) + b"\0" + repeated_run(0, count, 0)
    path = saved(one_column(INTS, DICTIONARY, page(count, body, pq.INDICES), rows=1))
    assert "more than 2 GiB" in lath("check", path, status=1).err


def test_keys_that_leave_their_dictionary_within_a_batch(lath, saved):
    path = saved(one_column(INT, DICTIONARY, indices(3, packed_run([2, 0, 2], 2)), page(2, ints(30, 5))))
    assert lath("agg", path, "--by", "x", "--count").out == "x,count\n5,1\n10,1\n30,3\n"
