"""The benchmarks' input files, made on first use and kept."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import shapes
from contestants import remove
from forms import RESPELLINGS, WRITERS
from tables import PLAIN, TABLES
from task import Source

QUICK_DIVISOR = 20


@dataclass(frozen=True)
class Inputs:
    folder: Path
    divisor: int = 1  # of every table's usual number of rows

    def get(self, table: str, form: str = "csv") -> Source:
        """`form` is csv, or a key of RESPELLINGS or of WRITERS. A table of `shapes` has only one."""
        if table in shapes.SHAPES:
            return Source(
                self.cached(f"{table}.parquet", partial(shapes.write, table, self.divisor)), {}, PLAIN
            )
        recipe = TABLES[table]
        clean = recipe.describe(
            self.cached(f"{table}.csv", partial(recipe.write, recipe.rows // self.divisor))
        )
        if form == "csv":
            return clean
        if spelling := RESPELLINGS.get(form):
            path = self.cached(f"{table}.{form}.csv", partial(spelling.write, clean))
            return Source(path, clean.types | spelling.types, spelling.dialect)
        path = self.cached(f"{table}.{form}", partial(WRITERS[form], clean))
        return replace(clean, path=path / f"*.{form.removeprefix('files-')}" if path.is_dir() else path)

    def cached(self, name: str, write: Callable[[Path], object]) -> Path:
        prefix = {1: "", QUICK_DIVISOR: "quick-"}.get(self.divisor, f"1-in-{self.divisor}-")
        path = self.folder / f"{prefix}{name}"
        if not path.exists():
            print(f"Writing {path}", file=sys.stderr)
            unfinished = path.with_name(f"{path.name}.unfinished")
            path.parent.mkdir(exist_ok=True)
            remove(unfinished)
            write(unfinished)
            unfinished.rename(path)
            os.sync()  # or the kernel would write it to disk while a job is timed
        return path
