"""Keyword arguments as the command line's text. The library's table says which options exist."""

from __future__ import annotations

import os

from . import _lath
from ._errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any

    from ._types import Option

    # The arguments of `Job.set`: a flag's name, or an option's name and value.
    Setting = tuple[str] | tuple[str, bytes]

_TABLE = _lath.options()
_VALUE_NAMES = {name: value_name for name, value_name, _ in _TABLE}
_REPEATING = {name for name, _, help_text in _TABLE if help_text.endswith("can repeat")}


def settings_of(options: Mapping[str, Option]) -> Iterator[Setting]:
    for keyword, value in options.items():
        name = keyword.replace("_", "-")
        if name not in _VALUE_NAMES:
            yield (name,)  # for the library's error, which suggests a near name
        elif value is None:
            continue
        elif _VALUE_NAMES[name] is None:
            yield from _flag(name, value)
        else:
            yield from ((name, text) for text in _spell(name, value))


def _flag(name: str, value: object) -> Iterator[Setting]:
    if not isinstance(value, bool):
        raise TypeError(f"{_keyword(name)} takes True or False, not {value!r}")
    if value:
        yield (name,)
    elif f"no-{name}" in _VALUE_NAMES:
        yield (f"no-{name}",)


def _spell(name: str, value: Any) -> list[bytes]:
    """The value of each time that the option would be given on the command line."""
    if isinstance(value, str | os.PathLike) or not hasattr(value, "__iter__"):
        return [_word(name, value)]
    value_name = _VALUE_NAMES[name] or ""
    if hasattr(value, "keys") and "=" in value_name:
        return [_word(name, column) + b"=" + _word(name, setting) for column, setting in value.items()]
    if isinstance(value, bytes) or hasattr(value, "keys") or not (name in _REPEATING or value_name == "COLS"):
        raise TypeError(f"{_keyword(name)} takes {value_name}, not a {type(value).__name__}")
    words = [_word(name, item) for item in value]
    return words if name in _REPEATING else [_join_columns(name, words)]


def _join_columns(name: str, columns: list[bytes]) -> bytes:
    if not columns:
        raise UsageError(f"{_keyword(name)}: the list is empty\n  pass None to leave the option out")
    if len(columns) > 1 and any(b"," in column for column in columns):
        raise UsageError(
            f"{_keyword(name)}: a name in a list cannot hold a comma\n  give its position, from 1"
        )
    return b",".join(columns)


def _word(name: str, value: Any) -> bytes:
    if _VALUE_NAMES[name] == "FILE":
        return os.fsencode(value)
    if isinstance(value, str):
        return value.encode()
    if hasattr(value, "__index__") and not isinstance(value, bool):
        return b"%d" % value
    raise TypeError(f"{_keyword(name)} takes text or a whole number, not {value!r}")


def _keyword(name: str) -> str:
    return name.replace("-", "_")
