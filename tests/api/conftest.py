"""The shared library beside the command, loaded through ctypes."""

from pathlib import Path

import pytest

from binding import Library


@pytest.fixture(scope="session")
def library_path(lath):
    path = lath.path.with_name("liblath.so")
    if b"__asan_init" in path.read_bytes() and "asan" not in Path("/proc/self/maps").read_text():
        pytest.skip("a sanitized library runs only in a sanitized program, as in the C tests")
    return path


@pytest.fixture(scope="session")
def library(library_path):
    return Library(library_path)


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setenv("LATH_TEST_PIECE_BYTES", "2000")
