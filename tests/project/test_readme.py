"""The README's session, run on a terminal as a reader would run it."""

import contextlib
import os
import re
import subprocess
from pathlib import Path

from picture import picture

ROOT = Path(__file__).resolve().parents[2]


def run_on_terminal(command, folder):
    screen, terminal = os.openpty()
    shell = ["bash", "-o", "pipefail", "-c", command]
    environment = os.environ | {"NO_COLOR": "1"}
    with subprocess.Popen(shell, cwd=folder, env=environment, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        # Linux reports the end of a terminal's output as an error.
        with contextlib.suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode().replace("\r\n", "\n")


def test_commands_print_what_is_shown(lath, tmp_path):
    (tmp_path / "build").symlink_to(lath.path.parent)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    sessions = re.findall(
        r"```console\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL
    )
    steps = [step.split("\n", 1) for session in sessions for step in re.split(r"(?m)^\$ ", session)[1:]]
    assert steps
    for command, shown in steps:
        assert run_on_terminal(command, tmp_path) == shown


def test_the_picture_is_what_stats_shows(lath, monkeypatch):
    monkeypatch.chdir(ROOT)
    drawn = picture([str(lath.path), "stats", "examples/exports"])
    remedy = "python3 scripts/picture.py build/lath stats examples/exports > docs/stats.svg"
    assert drawn == Path("docs/stats.svg").read_text(encoding="utf-8"), remedy
