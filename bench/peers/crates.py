"""The `arrow` and `parquet` crates, through the program in ../rust."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from contestants import Run, run_program
from task import Task

TYPES = {
    "bool": "Boolean",
    "int64": "Int64",
    "float64": "Float64",
    "date": "Date32",
    "timestamp": "Timestamp(Microsecond, None)",
    "instant": 'Timestamp(Microsecond, Some("+00:00"))',
    "string": "Utf8",
}


def settings(task: Task) -> list[str]:
    """The crates convert single files, and have no query engine."""
    source, work = task.source, task.work
    if not work.keeps_every_row or work.partition_by or source.is_glob or source.is_compressed:
        return []
    return ["default", "no-dictionary"] if work.writes_parquet else ["default"]


@dataclass(frozen=True)
class Crates:
    task: Task
    folder: Path
    setting: str

    @property
    def label(self) -> str:
        locked = (Path(__file__).parents[1] / "rust" / "Cargo.lock").read_text()
        (version,) = re.findall(r'name = "parquet"\nversion = "(.*)"', locked)
        return f"arrow-rs {version} ({self.setting})"

    def run(self, checked: bool = False, limit: float = 0) -> Run:
        task, source = self.task, self.task.source
        flags = {
            "loaded": task.work.from_memory,
            "keep": checked,
            "quoted-newlines": source.dialect.quoted_newlines,
            f"null:{source.dialect.null}": source.dialect.null,
        }
        words = [self.folder / "tables", source.path, task.output, self.setting]
        words += [flag for flag, wanted in flags.items() if wanted]
        words += [f"{name}={TYPES[kind]}" for name, kind in source.types.items()]
        limit = 0 if task.work.in_memory else limit  # it would count the loading or freeing of the table
        run, seconds = run_program(words, task, checked, limit, {"RAYON_NUM_THREADS": str(task.threads)})
        return replace(run, seconds=float(seconds))
