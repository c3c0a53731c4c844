"""The installed libraries, with the examples and the manual's programs built against them."""

import csv
import os
import re
import shutil
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).resolve().parents[2]
STRICT = "-Wall -Wextra -Wpedantic -Werror"
MAX_STRIPPED_BYTES = 1_500_000


def run(command, folder, prefix):
    paths = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
    done = subprocess.run(
        command, shell=True, cwd=folder, env=os.environ | paths, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def prefix(library_path, tmp_path_factory):
    """Installed in a staging folder, so the files must not depend on where they lie."""
    stage = tmp_path_factory.mktemp("installed")
    run(f"DESTDIR={stage} cmake --install {library_path.parent} --prefix /opt/lath", stage, stage)
    return stage / "opt/lath"


@pytest.fixture
def shell(prefix, tmp_path):
    return lambda command: run(command, tmp_path, prefix)


def test_examples_by_cmake(shell, prefix, tmp_path):
    shell(f"cmake -S {ROOT}/examples -B . -G Ninja -DCMAKE_PREFIX_PATH={prefix} -DCMAKE_C_FLAGS='{STRICT}'")
    shell("ninja")
    assert shell("./write_arrays") == "Oslo -3.5\nPune 31.25\n"
    assert pq.read_table(tmp_path / "weather.parquet")["degrees"].to_pylist() == [-3.5, None, 31.25]
    assert shell("./kernels") == "3 valid, bitmap 0x0b\nthe last is 7 cents\n"
    with (ROOT / "examples/rides.csv").open() as file:
        minutes = [int(row["minutes"] or 0) for row in csv.DictReader(file) if row["station"] == "Old Mill"]
    found = shell(f"./read_filtered {ROOT}/examples/rides.csv minutes \"station = 'Old Mill'\"")
    assert minutes
    assert found == f"{len(minutes)} rows, sum {sum(minutes)}\n"


def test_add_subdirectory(shell):
    """Only planned, since a second build of the library takes long."""
    shell(f"cmake -S {ROOT}/examples -B . -G Ninja -DLATH_SOURCE_DIR={ROOT}")
    commands = shell("ninja -t commands write_arrays kernels")
    assert all(
        re.search(rf"-o {program} .*lath/liblath\.{kind}", commands)
        for program, kind in [("write_arrays", "so"), ("kernels", "a")]
    )
    shell("ninja CMakeFiles/kernels.dir/kernels.c.o lath_dispatch")


def test_static_by_pkg_config(shell):
    flags = shell("pkg-config --cflags --libs --static lath").strip().replace("-llath", "-l:liblath.a")
    assert shell(f"cc {ROOT}/examples/write_arrays.c {flags} && ./a.out").startswith("Oslo")


@pytest.mark.parametrize("compiler", ["cc -std=c99", "c++ -std=c++11 -x c++"])
def test_programs_of_the_manual(shell, tmp_path, compiler):
    manual = (ROOT / "docs/c.md").read_text(encoding="utf-8")
    programs = re.findall(r"```c\n(.*?)```\s*```text\n(.*?)```", manual, re.DOTALL)
    assert len(programs) == manual.count("```c\n") > 0
    for program, printed in programs:
        (tmp_path / "main.c").write_text(f"#include <lath/kernels.h>\n{program}")
        assert shell(f"{compiler} {STRICT} main.c $(pkg-config --cflags --libs lath) && ./a.out") == printed


def test_exactly_the_declared_symbols_are_exported(shell, prefix):
    headers = "".join(path.read_text() for path in (prefix / "include/lath").iterdir())
    exported = shell(f"nm --dynamic --defined-only --format=just-symbols {prefix}/lib/liblath.so").split()
    assert sorted(exported) == sorted(re.findall(r"(?m)^LATH_API [^(]*?(lath_\w+)\(", headers))
    linked = shell(f"nm --extern-only --defined-only --format=just-symbols {prefix}/lib/liblath.a").split()
    assert [name for name in linked if not name.startswith("lath_")] == []


def test_soname_and_size(shell, prefix, tmp_path):
    shutil.copy(prefix / "lib/liblath.so", tmp_path)
    assert re.search(r"SONAME +liblath\.so\.\d", shell("strip liblath.so && objdump -p liblath.so"))
    assert (tmp_path / "liblath.so").stat().st_size <= MAX_STRIPPED_BYTES
