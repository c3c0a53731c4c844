"""Dicts of NumPy arrays or lists in Arrow's layout. NumPy is needed only for its own arrays."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from types import NoneType
from typing import Any

from . import _lath
from ._errors import DataError, Error, UnsupportedError, UsageError, about_column

# Arrow's format string, a byte for each row that is 0 for a null (or None), and the other buffers.
Values = tuple[str, object, tuple[object, ...]]

_NUMBER_FORMATS = dict(zip("i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split(), "csilCSILefg", strict=True))
_NARROW_SCALARS = {"bool", "bool_", "float16", "float32"}
_COARSE_UNITS = {"Y": "D", "M": "D", "W": "D", "h": "s", "m": "s"}
_FINE_UNITS = {"ps": "ns", "fs": "ns", "as": "ns"}


def as_arrow(arrays: Mapping[Any, Any]) -> tuple[int, tuple[_lath._Column, ...]]:
    columns = tuple(_column(name, values) for name, values in arrays.items())
    rows = len(next(iter(arrays.values()), ()))
    for name, values in arrays.items():
        if len(values) != rows:
            raise about_column(UsageError, name, f"it has {len(values)} rows, but the first has {rows}")
    return rows, columns


def _column(name: object, values: Any) -> _lath._Column:
    if not isinstance(name, str):
        raise TypeError(f"a column's name must be a str, not {name!r}")
    if isinstance(values, list | tuple | range):
        convert = _from_objects
    elif hasattr(values, "__array_interface__"):
        convert = _from_array
    else:
        raise TypeError(f"column {name!r}: expected a NumPy array or a list, not {type(values).__name__}")
    try:
        arrow_format, valid, buffers = convert(values)
    except Error as fault:
        raise about_column(type(fault), name, str(fault)) from None
    except (OverflowError, UnicodeEncodeError) as fault:
        raise about_column(DataError, name, f"a value does not fit: {fault}") from None
    return name, arrow_format, None if valid is None else _lath.pack_booleans(valid), *buffers


def _from_texts(arrow_format: str, texts: Any) -> Values:
    valid, offsets, joined = _lath.pack_texts(tuple(texts))
    return arrow_format, valid, (offsets, joined)


def _is_number(kind: type) -> bool:
    # An array of no dimensions has an index too, but that would ignore its mask.
    return issubclass(kind, float) or (hasattr(kind, "__index__") and not hasattr(kind, "__len__"))


def _from_objects(values: Any) -> Values:
    types = set(map(type, values))
    if narrow := {each for each in types if each.__module__ == "numpy" and each.__name__ in _NARROW_SCALARS}:
        return _from_objects([value.item() if type(value) in narrow else value for value in values])
    has_nulls = NoneType in types
    types.discard(NoneType)
    for text, arrow_format in ((str, "U"), (bytes, "Z")):
        if all(issubclass(each, text) for each in types):
            return _from_texts(arrow_format, values)
    valid = bytes(value is not None for value in values) if has_nulls else None
    filled = [0 if value is None else value for value in values] if has_nulls else values
    if types == {bool}:
        return "b", valid, (_lath.pack_booleans(bytes(filled)),)
    if bool in types or not all(map(_is_number, types)):
        found = " and ".join(sorted(each.__name__ for each in types))
        raise UnsupportedError(
            f"found {found}\n  objects must be all str, all bytes, all bool or all numbers"
        )
    is_float = any(issubclass(each, float) for each in types)
    return "g" if is_float else "l", valid, (_pack_numbers(filled, is_float),)


def _pack_numbers(numbers: Any, is_float: bool) -> bytes:
    packed = array("d" if is_float else "q", numbers)
    if is_float:
        for number, held in zip(numbers, packed, strict=True):
            if not isinstance(number, float) and int(number) != held:
                raise DataError(f"{number} is among floats, but float64 cannot hold it exactly")
    return packed.tobytes()


def _from_array(values: Any) -> Values:
    import numpy

    values = numpy.asanyarray(values)
    kind = values.dtype.kind
    if values.ndim != 1:
        raise UnsupportedError(f"the array has {values.ndim} dimensions, not 1")
    if kind == "O":
        return _from_objects(values.tolist())
    if kind in "UTS":
        return _from_text_array(values)
    if kind not in "biufMm" or values.itemsize > 8:
        raise UnsupportedError(f"there is no type for NumPy's {values.dtype}")
    mask = getattr(values, "mask", numpy.False_)
    native = values.dtype.newbyteorder("=")
    data = numpy.require(values, native, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])
    buffer: object = data
    if kind == "b":
        arrow_format, buffer = "b", _lath.pack_booleans(data)
    elif kind in "Mm":
        mask = mask | numpy.isnat(data)
        arrow_format, buffer = _from_times(data, mask)
    else:
        arrow_format = _NUMBER_FORMATS[f"{kind}{data.itemsize}"]
    return arrow_format, numpy.ascontiguousarray(~mask) if mask.any() else None, (buffer,)


def _from_text_array(values: Any) -> Values:
    missing = getattr(values.dtype, "na_object", None)
    texts = values.tolist()
    if missing is not None and not isinstance(missing, str):
        texts = [text if isinstance(text, str) else None for text in texts]
    return _from_texts("Z" if values.dtype.kind == "S" else "U", texts)


def _from_times(data: Any, mask: Any) -> tuple[str, Any]:
    """Arrow has fewer units than NumPy, whose casts may wrap around or round in silence."""
    import numpy

    kind, (unit, _) = data.dtype.kind, numpy.datetime_data(data.dtype)
    if unit == "generic" or (kind == "m" and unit in "YM"):
        raise UnsupportedError(f"{data.dtype} has no unit of a fixed length")
    unit = (_COARSE_UNITS | _FINE_UNITS).get(unit, unit)
    if kind == "m" and unit == "D":
        unit = "s"
    cast = data.astype(f"{kind}8[{unit}]", copy=False)
    ticks = cast.view(numpy.int64).astype(numpy.int32 if unit == "D" else numpy.int64, copy=False)
    if cast is not data or unit == "D":
        changed = (ticks.astype(cast.dtype).astype(data.dtype) != data) & ~mask
        if changed.any():
            raise DataError(f"{data[changed][0]} does not fit Arrow's {cast.dtype} exactly")
    if unit == "D":
        return "tdD", ticks
    return f"ts{unit[0]}:" if kind == "M" else f"tD{unit[0]}", ticks
