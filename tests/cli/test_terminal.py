"""The progress bar, signals and colour. The tests feed a pipe, and wait for what they expect to see."""

import contextlib
import os
import re
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest

CLEAR = b"\r\x1b[K"
ROWS = b"1,2.5\n" * 200_000
BAR_DELAY_SECONDS = 0.5


class Session:
    """The command reads a pipe, and both of its other streams are one terminal."""

    def __init__(self, lath, terminal, arguments):
        self.screen, self.shown = terminal.screen, b""
        self.process = subprocess.Popen(
            [lath.path, *arguments.split()],
            stdin=subprocess.PIPE,
            stdout=terminal.device,
            stderr=terminal.device,
            bufsize=0,
            env={"TERM": "xterm", "NO_COLOR": "1", "LATH_TEST_PIECE_BYTES": "500000"},
        )
        os.close(terminal.device)
        self.process.stdin.write(b"a,b\n")
        self.feed(8)  # more than it reads before the first pass

    def feed(self, times=1):
        for _ in range(times):
            self.process.stdin.write(ROWS)
        while select.select([self.screen], [], [], 0)[0]:
            self.shown += os.read(self.screen, 65536)

    def feed_until_the_bar_shows(self):
        time.sleep(BAR_DELAY_SECONDS)
        for _ in range(100):
            self.feed()
            if b"B/s" in self.shown:
                return
        pytest.fail("no bar")

    def finish(self, last_rows=b""):
        self.process.stdin.write(last_rows)
        self.process.stdin.close()
        with contextlib.suppress(OSError):  # EIO once the command has gone
            while chunk := os.read(self.screen, 65536):
                self.shown += chunk
        return self.process.wait()


@pytest.fixture
def start(lath, open_terminal):
    return lambda arguments, width=80: Session(lath, open_terminal(width), arguments)


@pytest.mark.parametrize(
    ("last_rows", "status", "next_text"),
    [(b"", 0, rb"\d+\r\n"), (b"Total,9\n", 0, b"lath: note: "), (b"1,2,3\n", 1, b"lath: standard input")],
    ids=["output", "note", "error"],
)
def test_the_bar_is_cleared_before_other_text(start, last_rows, status, next_text):
    session = start("count", width=24)
    session.feed_until_the_bar_shows()
    assert session.finish(last_rows) == status
    bars, after = session.shown.split(CLEAR, 1)
    assert re.fullmatch(rb"(\r[\d.]+ [kMG]B  [^\r\n]*\x1b\[K)+", bars)
    assert max(map(len, bars.replace(b"\x1b[K", b"").split(b"\r"))) < 24
    assert re.match(next_text, after)


def test_quiet_has_no_bar(start):
    session = start("check -q")
    time.sleep(BAR_DELAY_SECONDS)
    session.feed(4)
    assert (session.finish(), session.shown) == (0, b"")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("arguments", ["convert -o old.csv --rejects bad.csv", "count"])
def test_a_signal_leaves_nothing_though_the_input_then_ends(start, arguments, number):
    Path("old.csv").write_text("old")
    session = start(arguments)
    session.process.send_signal(number)
    assert session.finish() == -number
    assert (os.listdir(), Path("old.csv").read_text()) == (["old.csv"], "old")
    assert b"\n" not in session.shown


def test_a_signal_ends_a_job_whose_input_has_stalled_and_clears_the_bar(start):
    session = start("convert -o out.parquet")
    session.feed_until_the_bar_shows()
    session.process.terminate()
    assert session.process.wait(60) == -signal.SIGTERM
    session.finish()
    assert session.shown.endswith(CLEAR)
    assert os.listdir() == []


def test_a_signal_that_is_ignored_stays_so(start):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    session = start("convert -o out.parquet")
    signal.signal(signal.SIGHUP, before)
    session.process.send_signal(signal.SIGHUP)
    assert session.finish() == 0
    assert os.listdir() == ["out.parquet"]


@pytest.mark.parametrize(
    ("arguments", "status"), [("cat sales.csv", 0), ("cat --help", 0), ("cat none.csv", 1)]
)
def test_colour(on_terminal, sales_csv, arguments, status):
    def shown(**env):
        return on_terminal(*arguments.split(), status=status, env=env, with_errors=True)

    plain = shown(TERM="xterm", NO_COLOR="1")
    assert plain == shown(TERM="dumb") == re.sub(r"\x1b\[[\d;]*m", "", shown(TERM="xterm"))
    assert plain != shown(TERM="xterm", NO_COLOR="")


def test_it_does_not_wait_for_rows_from_the_keyboard(lath, open_terminal):
    terminal = open_terminal(80)
    done = subprocess.run([lath.path, "head"], stdin=terminal.device, capture_output=True, timeout=60)
    os.close(terminal.device)
    assert done.returncode == 2
    assert b"no input" in done.stderr


def test_schema_lists_differences_below_its_table(on_terminal):
    Path("a\x1b.csv").write_text("id,price\n1,2\n")
    Path("b.csv").write_text("id,price\n1,2.5\n")
    table, differences = on_terminal("schema", "a\x1b.csv", "b.csv").split("\n\n")
    assert "differences" not in table
    assert differences == 'Column "price" differs:\nint64 in a\\x1b.csv; float64 in b.csv\n'
