"""Arrow data as lath's JSON Lines should show it, parsed so that no digit or repeated key is lost."""

import json
import math
from decimal import Decimal

import numpy as np
import pyarrow as pa


def parse_lines(output):
    return [json.loads(line, parse_float=Decimal, object_pairs_hook=tuple) for line in output.splitlines()]


def rows_of(table):
    columns = [[value for chunk in column.chunks for value in values_of(chunk)] for column in table.columns]
    return [tuple(zip(table.column_names, row, strict=True)) for row in zip(*columns, strict=True)]


def values_of(array):
    if isinstance(array.type, pa.BaseExtensionType):
        array = array.storage
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    values = nested_values(array) if array.type.num_fields else flat_values(array)
    return [
        value if valid else None for value, valid in zip(values, array.is_valid().to_pylist(), strict=True)
    ]


def nested_values(array):
    if pa.types.is_struct(array.type):
        children = [array.field(i) for i in range(array.type.num_fields)]
        return rows_of(pa.table(children, names=[field.name for field in array.type]))
    elements, offsets = values_of(array.values), array.offsets.to_pylist()
    lists = [elements[offsets[i] : offsets[i + 1]] for i in range(len(array))]
    if not pa.types.is_map(array.type):
        return lists
    if pa.types.is_string(array.type.key_type):
        return [tuple((key, value) for (_, key), (_, value) in entries) for entries in lists]
    return lists


def flat_values(array):
    kind = array.type
    if pa.types.is_floating(kind):
        return [float_value(number) for number in array.to_numpy(zero_copy_only=False)]
    if pa.types.is_temporal(kind):
        ticks = array.view(pa.int32() if kind.bit_width == 32 else pa.int64()).fill_null(0).to_pylist()
        return [temporal_text(kind, tick) for tick in ticks]
    return [binary_text(value) if isinstance(value, bytes) else value for value in array.to_pylist()]


def float_value(number):
    if math.isfinite(number):
        return Decimal(str(number))
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def temporal_text(kind, ticks):
    if pa.types.is_date(kind):
        return str(np.datetime64(ticks, "D"))
    text = str(np.datetime64(ticks, kind.unit)).rstrip("0").rstrip(".")
    text = "+" + text if text[:5].isdigit() else text
    return text.split("T")[1] if pa.types.is_time(kind) else text.replace("T", " ") + "Z" * bool(kind.tz)


def binary_text(data):
    return "".join(chr(byte) if 32 <= byte < 127 and byte != 92 else f"\\x{byte:02x}" for byte in data)
