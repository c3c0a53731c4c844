"""Times, decimals and float16 as the standard library's objects: exactly, or not at all."""

import functools
import struct
import sys
from collections.abc import Callable
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from decimal import Decimal
from typing import Any

from ._errors import DataError, about_column

_EPOCH = datetime(1970, 1, 1)
_EPOCH_ORDINAL = _EPOCH.toordinal()
_MICROSECONDS_IN = {"s": 10**6, "m": 10**3, "u": 1}


def refine(column: str, arrow_format: str, values: list[Any]) -> None:
    try:
        convert = _converter(arrow_format)
        values[:] = [None if value is None else convert(value) for value in values]
    except (ValueError, OverflowError, LookupError) as fault:
        remedy = "to_arrow and to_pandas keep it"
        raise about_column(DataError, column, f"Python cannot hold a value: {fault}\n  {remedy}") from None


@functools.lru_cache
def _converter(arrow_format: str) -> Callable[[Any], object]:
    if arrow_format == "e":
        return lambda raw: struct.unpack("e", raw)[0]
    if arrow_format.startswith("d:"):
        exponent = -int(arrow_format.split(",")[1])
        # From text, since arithmetic would round to the context's precision.
        return lambda raw: Decimal(f"{int.from_bytes(raw, sys.byteorder, signed=True)}e{exponent}")
    if arrow_format == "tdD":
        return lambda days: date.fromordinal(_EPOCH_ORDINAL + days)
    kind, span, zone_name = arrow_format[1], _span_maker(arrow_format[2]), arrow_format[4:]
    if kind == "D":
        return span
    if kind == "t":
        return lambda ticks: _time_of_day(span(ticks))
    if not zone_name:
        return lambda ticks: _EPOCH + span(ticks)
    epoch, zone = _EPOCH.replace(tzinfo=timezone.utc), _zone(zone_name)
    return lambda ticks: (epoch + span(ticks)).astimezone(zone)


def _span_maker(unit: str) -> Callable[[int], timedelta]:
    if unit == "n":
        return _span_of_nanoseconds
    factor = _MICROSECONDS_IN[unit]
    return lambda ticks: timedelta(0, 0, ticks * factor)


def _span_of_nanoseconds(ticks: int) -> timedelta:
    if ticks % 1000:
        raise ValueError("it has nanoseconds")
    return timedelta(0, 0, ticks // 1000)


def _time_of_day(span: timedelta) -> time:
    if span.days:
        raise ValueError("the time is outside a day")
    return (_EPOCH + span).time()


def _zone(name: str) -> tzinfo | None:
    if name == "UTC":
        return timezone.utc
    if name[0] in "+-":
        return datetime.strptime(name, "%z").tzinfo
    from zoneinfo import ZoneInfo

    return ZoneInfo(name)
