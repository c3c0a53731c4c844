from __future__ import annotations

from . import _lath
from ._errors import UnsupportedError, UsageError, about_column
from ._job import make_job

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    import numpy.typing
    import pandas
    import polars
    import pyarrow


class Table:
    """Rows in memory, in Arrow's layout. A table never changes.

    pyarrow, Polars and DuckDB take it without a copy, any number of times, and what they hold stays valid
    after the table is gone.
    """

    __slots__ = ("_handle",)

    def __init__(self, handle: _lath.Table) -> None:
        self._handle = handle

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return self._handle.shape()

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return [name for name, _ in self._handle.columns()]

    @property
    def schema(self) -> dict[str, str]:
        """The type of each column, as `lath schema` names it."""
        schema = {}
        for name, type_name in self._handle.columns():
            if name in schema:
                raise about_column(UnsupportedError, name, "a dict cannot hold two columns of one name")
            schema[name] = type_name
        return schema

    def __len__(self) -> int:
        return self.shape[0]

    def head(self, rows: int = 10) -> Table:
        """A copy of the first rows."""
        return Table(make_job("convert", self, {"limit": rows}).read())

    def to_pydict(self) -> dict[str, list[Any]]:
        """A list of Python objects for each column, with None for a null.

        Raises DataError for a value that `datetime` cannot hold exactly, such as one with nanoseconds.
        """
        from ._objects import refine

        names = self.schema
        return dict(zip(names, self._handle.objects(tuple(range(len(names))), refine), strict=True))

    def to_numpy(self) -> dict[str, numpy.typing.NDArray[Any]]:
        """A new array for each column: a masked one if it has nulls, so that integers stay integers.

        Strings, decimals and nested values are the objects of `to_pydict`.
        """
        from ._numpy import to_arrays

        return to_arrays(self._handle, self.schema)

    def to_arrow(self) -> pyarrow.Table:
        """A pyarrow table that shares the memory."""
        import pyarrow

        return pyarrow.table(self)

    def to_pandas(self) -> pandas.DataFrame:
        """A data frame of `ArrowDtype` columns, which keep every value. Needs pyarrow."""
        import pandas

        # pyarrow finds a column's type by its name, so the names must differ meanwhile.
        table = self.to_arrow().rename_columns([str(position) for position in range(self.shape[1])])
        # The metadata that pandas leaves in a file may describe columns that were since dropped or changed.
        frame: pandas.DataFrame = table.to_pandas(types_mapper=pandas.ArrowDtype, ignore_metadata=True)
        frame.columns = pandas.Index(self.columns)
        return frame

    def to_polars(self) -> polars.DataFrame:
        """A Polars data frame. Raises an error for a value that Polars cannot hold."""
        import polars

        from ._polars import check_values

        check_values(self)
        return polars.DataFrame(self)

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        self._check_request(requested_schema)
        return self._handle.export_stream()

    def _check_request(self, schema: object) -> None:
        """The interface lets a producer keep its own types, but asks it to refuse another shape."""
        if schema is not None and (count := _lath.count_fields(schema)) != self.shape[1]:
            raise UsageError(f"there are {self.shape[1]} columns, but the requested schema has {count}")

    def __arrow_c_schema__(self) -> object:
        return self._handle.export_schema()

    def __repr__(self) -> str:
        from ._display import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from ._display import as_html

        return as_html(self)
