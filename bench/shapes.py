"""Writes the Parquet tables that no CSV file stands behind."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet
from numpy.random import Generator
from numpy.typing import NDArray

from datasets import words


def sparse(rng: Generator, values: NDArray[Any], null_share: float) -> pa.Array:
    return pa.array(values, mask=rng.random(len(values)) < null_share)


def tags(rng: Generator, n: int, null_share: float = 0) -> pa.Array:
    names = pa.array(words(2000, 2, 4, seed=1).to_list())
    return names.take(sparse(rng, rng.integers(0, len(names), n), null_share))


def lists(rng: Generator, n: int, elements: Callable[[int], pa.Array]) -> pa.Array:
    nulls = rng.random(n) < 0.05
    offsets = np.concatenate([[0], np.cumsum(np.where(nulls, 0, rng.integers(0, 6, n)))]).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, elements(int(offsets[-1])), mask=pa.array(nulls))


def nested(rng: Generator, n: int) -> dict[str, pa.Array]:
    def items(count: int) -> pa.Array:
        return pa.StructArray.from_arrays(
            [tags(rng, count), rng.integers(0, 400, count) / 4], ["tag", "weight"]
        )

    return {
        "ids": lists(rng, n, lambda count: sparse(rng, rng.integers(0, 10**9, count), 0.1)),
        "items": lists(rng, n, items),
        "point": pa.StructArray.from_arrays([rng.integers(0, 100, n), rng.random(n)], ["zone", "share"]),
    }


def nullable(rng: Generator, n: int) -> dict[str, pa.Array]:
    return {
        "id": sparse(rng, rng.integers(0, 10**12, n), 0.2),
        "code": sparse(rng, rng.integers(0, 1000, n, np.int32), 0.5),
        "share": sparse(rng, rng.random(n), 0.05),
        "tag": tags(rng, n, 0.3),
        "flag": sparse(rng, rng.random(n) < 0.5, 0.1),
    }


def delta_strings(rng: Generator, n: int) -> dict[str, pa.Array]:
    numbers = pa.array(np.cumsum(rng.integers(1, 1000, n))).cast(pa.string())
    return {
        "url": pc.binary_join_element_wise("https://example.org/item", numbers, "/"),
        "title": pc.binary_join_element_wise(tags(rng, n), tags(rng, n), " "),
    }


DELTA_ENCODINGS = {"url": "DELTA_BYTE_ARRAY", "title": "DELTA_LENGTH_BYTE_ARRAY"}
SHAPES: dict[str, tuple[int, Callable[[Generator, int], dict[str, pa.Array]], dict[str, Any]]] = {
    "nested": (4_000_000, nested, {}),
    "nullable": (10_000_000, nullable, {}),
    "delta-strings": (
        6_000_000,
        delta_strings,
        {"use_dictionary": False, "column_encoding": DELTA_ENCODINGS},
    ),
}


def write(name: str, divisor: int, path: Path) -> None:
    rows, columns, options = SHAPES[name]
    pa.parquet.write_table(pa.table(columns(np.random.default_rng(1), rows // divisor)), path, **options)
