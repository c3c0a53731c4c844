"""Inputs and a terminal for the tests of the commands. Each test runs in a folder of its own."""

import contextlib
import fcntl
import os
import pty
import struct
import subprocess
import termios
from pathlib import Path
from types import SimpleNamespace

import pyarrow.csv
import pyarrow.parquet as pq
import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def sales_csv():
    path = Path("sales.csv")
    path.write_text("id,City,price\n1,Oslo,2.50\n2,Rome,4.25\n3,Oslo,\n4,Lima,1.00\n")
    return path


@pytest.fixture
def sales_parquet(sales_csv):
    path = Path("sales.parquet")
    pq.write_table(pyarrow.csv.read_csv(sales_csv), path, row_group_size=3)
    return path


@pytest.fixture(params=["sales_csv", "sales_parquet"])
def sales(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def late_text():
    """12 MB, more than a sample or a pipe's memory holds; only the last row shows that `code` is text."""
    rows = "".join(f"{i},{i % 7},{'x' * 110}\n" for i in range(100_000))
    return f"id,code,filler\n{rows}100000,A1,x\n".encode()


@pytest.fixture
def open_terminal():
    """Makes terminals of a given width. The test closes `device`, and reads what was shown from `screen`."""
    with contextlib.ExitStack() as screens:

        def open_one(width):
            screen, device = pty.openpty()
            screens.callback(os.close, screen)
            fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
            return SimpleNamespace(screen=screen, device=device)

        yield open_one


@pytest.fixture
def on_terminal(lath, open_terminal):
    """Runs the command with a terminal as its standard output, and returns what that shows."""

    def run(*args, status=0, env=None, width=100, with_errors=False):
        terminal = open_terminal(width)
        command = subprocess.Popen(
            [lath.path, *args],
            stdout=terminal.device,
            stderr=terminal.device if with_errors else None,
            env={"TERM": "dumb"} | (env or {}),
        )
        os.close(terminal.device)
        shown = b""
        with contextlib.suppress(OSError):  # EIO once the command has gone
            while chunk := os.read(terminal.screen, 65536):
                shown += chunk
        assert command.wait() == status
        return shown.decode().replace("\r\n", "\n")

    return run
