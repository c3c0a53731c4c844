"""Finds what Polars would change. It has no unit of seconds, and converts to a finer one without a check."""

import re
from typing import Any

from ._errors import DataError, UnsupportedError, about_column
from ._table import Table

_AT_RISK = re.compile(r"\[s[],]|time\[|decimal\((39|[4-7]\d),")
_MOST_SECONDS = (2**63 - 1) // 1000
_TICKS_IN_DAY = {"tts": 86_400, "ttm": 86_400 * 10**3, "ttu": 86_400 * 10**6, "ttn": 86_400 * 10**9}


def check_values(table: Table) -> None:
    for index, (name, type_name) in enumerate(table._handle.columns()):
        risks = _AT_RISK.findall(type_name)
        if any(risks):
            raise about_column(UnsupportedError, name, "Polars has no decimals of more than 38 digits")
        if risks:
            table._handle.objects((index,), _check_ticks)
    if decimals := tuple(i for i, (_, name) in enumerate(table._handle.columns()) if "decimal(" in name):
        table.head(1)._handle.objects(decimals, _check_width)


def _check_width(column: str, arrow_format: str, _values: list[Any]) -> None:
    """A type's name does not tell how wide a decimal of few digits is."""
    if arrow_format.endswith(",256"):
        raise about_column(UnsupportedError, column, "Polars has no decimals of 256 bits")


def _check_ticks(column: str, arrow_format: str, ticks: list[Any]) -> None:
    if arrow_format in _TICKS_IN_DAY:
        least, most = 0, _TICKS_IN_DAY[arrow_format] - 1
    elif arrow_format.startswith(("tss", "tDs")):
        least, most = -_MOST_SECONDS, _MOST_SECONDS
    else:
        return
    if min(filter(None, ticks), default=0) < least or max(filter(None, ticks), default=0) > most:
        raise about_column(DataError, column, "a time is beyond the range of Polars")
