"""lath's Python package, with the functions that a peer has. The setting is the build folder."""

import compileall
import importlib
import sys
from pathlib import Path
from typing import Any

from task import Task


def compile_package(build: Path) -> None:
    """As pip does when it installs."""
    compileall.compile_dir(build / "python" / "lath", quiet=True)


def import_package(build: Path, name: str = "lath") -> Any:  # noqa: ANN401
    sys.path.insert(0, str(build / "python"))
    return importlib.import_module(name)


def run(task: Task, setting: str) -> None:
    lath = import_package(Path(setting))
    if task.work.query:
        lath.write(lath.aggregate(task.source.path, **task.lath_options), task.output)
    else:
        lath.convert(task.source.path, task.output, **task.lath_options)
