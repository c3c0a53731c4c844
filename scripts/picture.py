"""Draws what a command shows on a terminal of 80 columns as SVG.

usage: python3 scripts/picture.py build/lath stats examples/exports > docs/stats.svg
"""

import contextlib
import fcntl
import os
import re
import shlex
import struct
import subprocess
import sys
import termios
from html import escape
from pathlib import Path

COLUMNS, CELL_WIDTH, LINE_HEIGHT, MARGIN = 80, 8, 18, 16
BLOCKS_FROM_BELOW, BLOCKS_FROM_LEFT = "▁▂▃▄▅▆▇█", "▏▎▍▌▋▊▉"
STYLE = (
    "text { font: 13.3px ui-monospace, Menlo, 'DejaVu Sans Mono', monospace; fill: #e6edf3 } "
    "rect { fill: #58a6ff } .screen { fill: #0d1117 } .s1 { font-weight: bold } .s2 { opacity: 0.6 }"
)


def run_on_terminal(command: list[str]) -> str:
    screen, terminal = os.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, COLUMNS, 0, 0))
    with subprocess.Popen(command, stdout=terminal, env={"TERM": "xterm"}) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux reports the end of a terminal's output
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    if process.returncode:
        sys.exit(process.returncode)
    return shown.decode()


def draw_word(word: str, x: int, bottom: int, style: str) -> str:
    """Blocks are rectangles and each word has its own place, so the picture is aligned in any font."""
    if word not in BLOCKS_FROM_BELOW + BLOCKS_FROM_LEFT:
        return f'<text x="{x}" y="{bottom - 4}" class="s{style}">{escape(word, quote=False)}</text>'
    width = BLOCKS_FROM_LEFT.find(word) + 1 or CELL_WIDTH
    height = 2 * (BLOCKS_FROM_BELOW.find(word) + 1 or 8)
    return f'<rect x="{x}" y="{bottom - height}" width="{width}" height="{height}"/>'


def draw_line(line: str, bottom: int) -> str:
    shapes, column, style = [], 0, "0"
    for code, word in re.findall(r"\x1b\[([\d;]*)m|( |[▁-▏]|[^ ▁-▏\x1b]+)", line):
        style = style if word else code
        if word.strip():
            shapes.append(draw_word(word, MARGIN + column * CELL_WIDTH, bottom, style))
        column += len(word)
    return "".join(shapes)


def picture(command: list[str]) -> str:
    lines = [f"$ {shlex.join([Path(command[0]).name, *command[1:]])}", *run_on_terminal(command).splitlines()]
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, len(lines) * LINE_HEIGHT + 2 * MARGIN
    rows = [draw_line(line, MARGIN + number * LINE_HEIGHT) for number, line in enumerate(lines, 1)]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}">',
            f"<style>{STYLE}</style>",
            f'<rect class="screen" width="{width}" height="{height}" rx="8"/>',
            *rows,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    sys.stdout.buffer.write(picture(sys.argv[1:]).encode())
