"""Reading CSV through lath, for the tests of this folder."""

import datetime as dt
import math
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

TINY = {"LATH_TEST_SLICE_BYTES": "16", "LATH_TEST_PIECE_BYTES": "37"}


def read(lath, folder, source, *args, env=None, piped=False):
    """Returns the table that lath makes of a path, text or bytes, and what it printed on standard error."""
    if isinstance(source, str | bytes):
        (folder / "in.csv").write_bytes(source.encode() if isinstance(source, str) else source)
        source = folder / "in.csv"
    out = folder / "out.parquet"
    out.unlink(missing_ok=True)
    stdin = source.read_bytes() if piped else b""
    result = lath("convert", "-" if piped else source, "-o", out, *args, env=env, stdin=stdin)
    return pq.ParquetFile(out).read(use_threads=False), result.err


def kind(arrow_type):
    if pa.types.is_timestamp(arrow_type):
        return "timestamp_utc" if arrow_type.tz else "timestamp"
    kinds = {
        "decimal": pa.types.is_decimal,
        "date": pa.types.is_date,
        "time": pa.types.is_time,
        "float64": pa.types.is_float64,
    }
    return next((name for name, test in kinds.items() if test(arrow_type)), str(arrow_type))


def exactly(value):
    """A form in which NaN equals itself, the zeros differ, and 1 is neither 1.0 nor True."""
    if isinstance(value, float):
        return "nan" if math.isnan(value) else value.hex()
    if isinstance(value, dt.datetime | Decimal):
        return type(value).__name__, value, getattr(value, "tzinfo", None) is None
    return type(value).__name__, value


def same_values(got, want):
    return [exactly(value) for value in got] == [exactly(value) for value in want]
