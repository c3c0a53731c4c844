"""Columns as NumPy arrays."""

from typing import Any

import numpy
from numpy.typing import NDArray

from . import _lath
from ._errors import DataError, about_column
from ._objects import refine

_TIME_KINDS = {"timestamp": "M", "duration": "m", "time": "m"}


def to_arrays(table: _lath.Table, schema: dict[str, str]) -> dict[str, NDArray[Any]]:
    layouts = [_layout(type_name) for type_name in schema.values()]
    others = tuple(index for index, layout in enumerate(layouts) if not layout)
    lists = iter(table.objects(others, refine))
    return {
        name: _from_values(table, name, *layout) if layout else _from_objects(next(lists))
        for name, layout in zip(schema, layouts, strict=True)
    }


def _layout(type_name: str) -> tuple[str, str] | None:
    """The NumPy types of the values as stored and as given, or None for objects."""
    if type_name.startswith(("bool", "int", "uint", "float")):
        return type_name, type_name
    if type_name == "date":
        return "int32", "M8[D]"
    kind, _, details = type_name.partition("[")
    if kind not in _TIME_KINDS:
        return None
    unit = details.rstrip("]").partition(",")[0]
    given = f"{_TIME_KINDS[kind]}8[{unit}]"
    return "int32" if kind == "time" and unit in ("s", "ms") else given, given


def _from_values(table: _lath.Table, name: str, stored: str, given: str) -> NDArray[Any]:
    rows = table.shape()[0]
    values, valid = numpy.empty(rows, stored), numpy.empty(rows, bool)
    table.copy_column(name, stored == "bool", values.itemsize, values, valid)
    if values.dtype.kind in "Mm" and numpy.isnat(values).any():
        raise about_column(DataError, name, "NumPy would take the least 64-bit time for NaT")
    return _masked(values.astype(given, copy=False), valid)


def _from_objects(objects: list[Any]) -> NDArray[Any]:
    valid = numpy.fromiter((each is not None for each in objects), bool, len(objects))
    return _masked(numpy.fromiter(objects, object, len(objects)), valid)


def _masked(values: NDArray[Any], valid: NDArray[Any]) -> NDArray[Any]:
    return values if valid.all() else numpy.ma.MaskedArray(values, ~valid)
