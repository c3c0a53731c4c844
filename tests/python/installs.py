"""`make test-wheel`: one build from a git URL, installed as pip leaves it and as auditwheel repairs it."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow.parquet
import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = "CMakeLists.txt LICENSE README.md pyproject.toml cli cmake include python src".split()
CODECS = "zstd snappy lz4 brotlidec brotlienc xxhash deflate isal".split()
MAX_BYTES = 5_000_000
PROGRAM = """
import lath
lath.convert("rides.csv", "by_python.parquet")
assert lath.read({"n": [1, None]}).to_pydict() == {"n": [1, None]}
print(lath.__file__, open("/proc/self/maps").read())
"""


def run(*words, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """The repository is a copy, so that changes count before they are committed."""
    repository, dist = tmp_path_factory.mktemp("repository"), tmp_path_factory.mktemp("dist")
    run("cp", "--recursive", *SOURCES, repository, cwd=ROOT)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m test"):
        run("git", *command.split(), cwd=repository)
    run("make", "wheel", f"WHEEL_SOURCE=git+{repository.as_uri()}", f"DIST={dist}", cwd=ROOT)
    return dist


def test_contents(dist):
    (wheel,) = dist.glob("*.whl")
    assert "-cp310-abi3-manylinux" in wheel.name
    assert wheel.stat().st_size < MAX_BYTES
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        metadata = archive.read(next(name for name in names if name.endswith("/METADATA"))).decode()
    assert {"lath/py.typed", "lath/_lath.pyi", "lath/_lath.abi3.so"} <= set(names)
    assert all("extra ==" in line for line in metadata.splitlines() if line.startswith("Requires-Dist:"))


@pytest.mark.parametrize("folder", [".", "unrepaired"])
def test_in_a_new_environment(dist, tmp_path, folder):
    (wheel,) = (dist / folder).glob("*.whl")
    programs = tmp_path / "environment" / "bin"
    run(sys.executable, "-m", "venv", "--without-pip", "environment", cwd=tmp_path)
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        programs / "python",
        "install",
        "--no-index",
        wheel,
        cwd=tmp_path,
    )
    shutil.copy(ROOT / "examples" / "rides.csv", tmp_path)

    module, *loaded = run(programs / "python", "-c", PROGRAM, cwd=tmp_path).split()
    run(programs / "lath", "convert", "rides.csv", "-o", "by_command.parquet", cwd=tmp_path)

    assert Path(module).is_relative_to(tmp_path)
    assert pyarrow.parquet.read_table(tmp_path / "by_python.parquet").shape == (24, 7)
    assert (tmp_path / "by_python.parquet").read_bytes() == (tmp_path / "by_command.parquet").read_bytes()
    bundled = [codec for codec in CODECS if any(f"lath.libs/lib{codec}-" in path for path in loaded)]
    assert bundled == (CODECS if folder == "." else [])
