"""Tables from dicts of NumPy arrays or lists. NumPy is needed only for its own arrays."""

from __future__ import annotations

from array import array
from collections.abc import Mapping
from types import NoneType
from typing import TYPE_CHECKING, Any

from . import _lath
from ._errors import DataError, Error, UnsupportedError, about_column

if TYPE_CHECKING:
    # The name of a type, and values as `_lath.build_table` takes them.
    Values = tuple[str, _lath._Fixed | list[Any]]

_COARSE_UNITS = {"Y": "D", "M": "D", "W": "D", "h": "s", "m": "s"}
_FINE_UNITS = {"ps": "ns", "fs": "ns", "as": "ns"}


def build_table(columns: Mapping[Any, Any]) -> _lath.Table:
    return _lath.build_table(_column(name, values) for name, values in columns.items())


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
        return name, *convert(values)
    except Error as fault:
        raise about_column(type(fault), name, str(fault)) from None


def _from_objects(values: Any) -> Values:
    types = set(map(type, values))
    has_nulls = NoneType in types
    types.discard(NoneType)
    for text, type_name in ((str, "string"), (bytes, "binary")):
        if all(issubclass(each, text) for each in types):
            return type_name, list(values)
    valid = bytes(value is not None for value in values) if has_nulls else None
    filled = [0 if value is None else value for value in values] if has_nulls else values
    if types == {bool}:
        return "bool", (1, bytes(filled), valid)
    if bool in types or not all(issubclass(each, float) or hasattr(each, "__index__") for each in types):
        found = " and ".join(sorted(each.__name__ for each in types))
        raise UnsupportedError(
            f"found {found}\n  objects must be all str, all bytes, all bool or all numbers"
        )
    is_float = any(issubclass(each, float) for each in types)
    return "float64" if is_float else "int64", (8, _pack_numbers(filled, is_float), valid)


def _pack_numbers(numbers: Any, is_float: bool) -> bytes:
    try:
        packed = array("d" if is_float else "q", numbers)
    except OverflowError:
        raise DataError("an integer does not fit 64 bits") from None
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
        return _from_text(values)
    if kind not in "biufMm" or values.itemsize > 8:
        raise UnsupportedError(f"there is no type for NumPy's {values.dtype}")
    mask = getattr(values, "mask", numpy.False_)
    data = numpy.ascontiguousarray(values, values.dtype.newbyteorder("="))
    type_name = data.dtype.name
    if kind in "Mm":
        mask = mask | numpy.isnat(data)
        type_name, data = _from_times(data, mask)
    valid = numpy.ascontiguousarray(~mask) if mask.any() else None
    return type_name, (data.itemsize, data, valid)


def _from_text(values: Any) -> Values:
    missing = getattr(values.dtype, "na_object", None)
    texts = (
        values.astype(values.dtype.newbyteorder("=")).tolist()
        if values.dtype.byteorder == ">"
        else values.tolist()
    )
    if missing is not None and not isinstance(missing, str):
        texts = [text if isinstance(text, str) else None for text in texts]
    return "binary" if values.dtype.kind == "S" else "string", texts


def _from_times(data: Any, mask: Any) -> tuple[str, Any]:
    """Arrow has fewer units than NumPy, whose casts wrap around or round in silence."""
    import numpy

    kind, (unit, _) = data.dtype.kind, numpy.datetime_data(data.dtype)
    if unit == "generic" or (kind == "m" and unit in "YM"):
        raise UnsupportedError(f"{data.dtype} has no unit of a fixed length")
    unit = (_COARSE_UNITS | _FINE_UNITS).get(unit, unit)
    if kind == "m" and unit == "D":
        unit = "s"
    cast = data.astype(f"{kind}8[{unit}]", copy=False)
    ticks = cast.view(numpy.int64).astype(numpy.int32 if unit == "D" else numpy.int64, copy=False)
    type_name = "date" if unit == "D" else f"{'timestamp' if kind == 'M' else 'duration'}[{unit}]"
    if cast is not data or unit == "D":
        changed = (ticks.astype(cast.dtype).astype(data.dtype) != data) & ~mask
        if changed.any():
            raise DataError(f"{data[changed][0]} does not fit {type_name} exactly")
    return type_name, ticks
