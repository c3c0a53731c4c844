"""Checks that each folder includes only folders below it, and that intrinsics stay in src/kernels/isa."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the bottom up. Folders of one layer do not include each other.
LAYERS = [["base"], ["kernels"], ["column"], ["text"], ["csv", "parquet", "query"], ["pipeline"], ["api"]]
HEIGHTS = {folder: height for height, layer in enumerate(LAYERS) for folder in layer}
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+?)[>"]')
INTRINSICS = re.compile(r"\w*intrin\.h|arm_\w+\.h")


def is_allowed(path: Path, header: Path, quoted: bool) -> bool:
    """`path` is relative to the project's root, and `header` is as the directive spells it."""
    if ".." in header.parts:
        return False
    if INTRINSICS.fullmatch(header.name):
        return path.is_relative_to("src/kernels/isa")
    included = header.parts[0]
    if included not in HEIGHTS:
        return not quoted or len(header.parts) == 1 or included == "lath"
    if path.parts[0] != "src":
        return False
    folder = path.parts[1]
    return included == folder or HEIGHTS[included] < HEIGHTS.get(folder, 0)


def faults(root: Path) -> Iterator[str]:
    for top in ("cli", "include", "python", "src"):
        for file in sorted((root / top).rglob("*.[ch]")):
            path = file.relative_to(root)
            for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
                found = INCLUDE.match(line)
                if found and not is_allowed(path, Path(found[2]), quoted=found[1] == '"'):
                    yield f"{path}:{number}: may not include {found[2]}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(__file__).resolve().parent.parent)) or None)
