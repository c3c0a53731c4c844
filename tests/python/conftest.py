"""Lets the tests, and the interpreters that they start, import the package of the build tree."""

import os
import sys
from pathlib import Path

BUILD = Path(os.environ.get("LATH_COMMAND", Path(__file__).parents[2] / "build" / "lath")).resolve().parent

sys.path.insert(0, str(BUILD / "python"))
os.environ["PYTHONPATH"] = str(BUILD / "python")
