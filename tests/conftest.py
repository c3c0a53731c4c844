"""Fixtures for the end-to-end tests, which run the built command."""

import functools
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent
COMMAND = Path(os.environ.get("LATH_COMMAND", ROOT / "build" / "lath")).resolve()
TIMEOUT_SECONDS = 120

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@dataclass(frozen=True)
class Result:
    stdout: bytes
    stderr: bytes

    @property
    def out(self):
        return self.stdout.decode()

    @property
    def err(self):
        return self.stderr.decode()


class Lath:
    """Runs the command and checks its exit status: `lath("count", "-", stdin="a\\n1\\n").out`."""

    path = COMMAND

    def __call__(self, *args, stdin=b"", env=None, status=0, cwd=None):
        done = subprocess.run(
            [self.path, *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            env=os.environ | (env or {}),
            cwd=cwd,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
        assert done.returncode == status, done.stderr.decode(errors="replace")
        return Result(done.stdout, done.stderr)


@functools.cache
def supported_isas():
    def is_used(name):
        done = subprocess.run(
            [COMMAND, "--version"], env=os.environ | {"LATH_ISA": name}, capture_output=True
        )
        return done.returncode == 0 and name.encode() in done.stdout

    found = [name for name in ("portable", "neon", "avx2", "avx512") if is_used(name)]
    assert "portable" in found
    return found


def pytest_generate_tests(metafunc):
    """A test with an `isa` argument runs once for each instruction set of this machine."""
    if "isa" in metafunc.fixturenames:
        metafunc.parametrize("isa", supported_isas())


@pytest.fixture(scope="session")
def lath():
    return Lath()


@pytest.fixture(scope="session")
def isas():
    """The values of LATH_ISA that this machine can run."""
    return supported_isas()


@pytest.fixture(scope="session")
def shared_data():
    """The folder of other people's files, which CONTRIBUTING.md describes."""
    folder = os.environ.get("LATH_TEST_DATA")
    if not folder:
        pytest.skip("LATH_TEST_DATA is not set")
    assert Path(folder).is_dir(), f"LATH_TEST_DATA names no folder: {folder}"
    return Path(folder).resolve()
