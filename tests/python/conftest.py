"""Lets the tests, and the interpreters that they start, import the package of the build tree."""

import os
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
BUILD = Path(os.environ.get("LATH_COMMAND", TESTS.parent / "build" / "lath")).resolve().parent

sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = f"{BUILD / 'python'}:{TESTS}"
