"""A table's first rows at the prompt and in a notebook. The library spells the values."""

from __future__ import annotations

import html
import io
import json
from typing import TYPE_CHECKING

from ._job import run_into

if TYPE_CHECKING:
    from ._table import Table

_ROWS = 10
_TEXT_COLUMNS, _HTML_COLUMNS = 10, 40
_CELL_CHARACTERS = 60


def as_text(table: Table) -> str:
    body = _first_rows(table, "table", _TEXT_COLUMNS).rstrip("\n")
    return "\n".join(filter(None, [f"lath.Table: {_size(table)}", body, _rest(table, _TEXT_COLUMNS)]))


def as_html(table: Table) -> str:
    names, types = ([column[i] for column in table._handle.columns()[:_HTML_COLUMNS]] for i in (0, 1))
    body = "".join(
        _row("td", _cells(line)) for line in _first_rows(table, "jsonl", _HTML_COLUMNS).split("\n") if line
    )
    return (
        f"<table><caption>{_size(table)}</caption><thead>{_row('th', names)}{_row('td', types)}</thead>"
        f"<tbody>{body}</tbody></table><p>{html.escape(_rest(table, _HTML_COLUMNS))}</p>"
    )


def _first_rows(table: Table, format_name: str, most_columns: int) -> str:
    if not table.columns:
        return ""
    columns = _first_positions(table.columns, most_columns) if len(table.columns) > most_columns else None
    text = io.BytesIO()
    run_into(
        text, "convert", table, {"format": format_name, "limit": _ROWS, "columns": columns, "quiet": True}
    )
    return text.getvalue().decode(errors="replace")


def _first_positions(names: list[str], count: int) -> list[str]:
    """A name wins over a position, so these have more digits than any name."""
    digits = 1 + max((len(name) for name in names if name.isdigit()), default=0)
    return [str(position).zfill(digits) for position in range(1, count + 1)]


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _size(table: Table) -> str:
    return f"{_count(len(table), 'row')}, {_count(len(table.columns), 'column')}"


def _rest(table: Table, most_columns: int) -> str:
    rows, columns = len(table) - _ROWS, table._handle.columns()[most_columns:]
    lines = [f"and {_count(rows, 'more row')}"] if rows > 0 else []
    if columns:
        shown = ", ".join(
            _cut(f"{name!r} {ascii(type_name)[1:-1]}") for name, type_name in columns[:_HTML_COLUMNS]
        )
        lines.append(
            f"and {_count(len(columns), 'more column')}: {shown}{', …' * (len(columns) > _HTML_COLUMNS)}"
        )
    return "\n".join(lines)


def _cells(line: str) -> list[str | None]:
    """The values of a JSON object, with numbers and nested values as they are spelled."""
    decoder, cells, end = json.JSONDecoder(), [], 0
    while line[end] != "}":
        start = decoder.raw_decode(line, end + 1)[1] + len(":")
        value, end = decoder.raw_decode(line, start)
        cells.append(value if value is None or isinstance(value, str) else line[start:end])
    return cells


def _cut(text: str) -> str:
    return text if len(text) <= _CELL_CHARACTERS else text[: _CELL_CHARACTERS - 1] + "…"


def _row(tag: str, cells: list[str] | list[str | None]) -> str:
    contents = ("<i>null</i>" if cell is None else html.escape(_cut(cell)) for cell in cells)
    return "<tr>" + "".join(f"<{tag}>{content}</{tag}>" for content in contents) + "</tr>"
