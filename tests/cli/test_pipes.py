import os
import subprocess
from pathlib import Path

import pytest


def test_a_closed_pipe_ends_the_command_quietly(lath, late_text):
    Path("in.csv").write_bytes(late_text)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([lath.path, "cat", "-q", "in.csv"], **pipes) as command:
        assert command.stdout.readline() == b"id,code,filler\n"
        command.stdout.close()
        assert command.stderr.read() == b""
    assert command.returncode == 0


def test_a_large_pipe_is_read_twice_through_a_file_that_is_removed(lath, late_text):
    assert lath("cat", stdin=late_text, env={"TMPDIR": "."}).stdout == late_text
    assert os.listdir() == []
    assert "TMPDIR" in lath("cat", stdin=late_text, env={"TMPDIR": "absent"}, status=1).err


@pytest.mark.parametrize("command", ["check", "schema", "head", "count"])
def test_one_pass_needs_no_temporary_file(lath, late_text, command):
    result = lath(command, stdin=late_text, env={"TMPDIR": "absent"})
    assert result.out == lath(command, stdin=late_text).out


def test_a_redirected_file_is_read_from_its_position_and_never_copied(lath, late_text):
    Path("in.csv").write_bytes(b"skip" + late_text)
    with open("in.csv", "rb", buffering=0) as file:
        file.seek(4)
        shown = subprocess.check_output([lath.path, "cat", "-q"], stdin=file, env={"TMPDIR": "absent"})
    assert shown == late_text


def test_parquet_from_a_pipe(lath, sales_parquet):
    assert lath("cat", stdin=sales_parquet.read_bytes()).out == lath("cat", sales_parquet).out


def test_a_named_pipe_as_input(lath):
    os.mkfifo("pipe")
    with subprocess.Popen([lath.path, "count", "pipe"], stdout=subprocess.PIPE) as command:
        Path("pipe").write_text("a\n1\n2\n")
        assert command.stdout.read() == b"2\n"


def test_non_blocking_pipes(lath, late_text):
    def unblock():
        os.set_blocking(0, False)
        os.set_blocking(1, False)

    assert subprocess.check_output([lath.path, "cat", "-q"], input=late_text, preexec_fn=unblock) == late_text


def test_a_note_never_lands_in_the_output_when_standard_error_is_closed(lath):
    subprocess.run(["sh", "-c", '"$0" cat -o out.csv 2>&- >&-', lath.path], input=b"1\n2\n", check=True)
    assert Path("out.csv").read_text() == "column1\n1\n2\n"


def test_a_row_of_totals_in_a_long_pipe(lath):
    text = "name,n\n" + "x,1\n" * 300_000 + "Total,300000\n"
    assert "totals" in lath("check", stdin=text).err
    assert lath("count", stdin=text).out == "300001\n"
    assert "--skip-last 1" in lath("agg", "--sum", "n", stdin=text, status=1).err


@pytest.mark.parametrize(("text_rows", "has_note"), [(20_000, True), (300_000, False)])
def test_a_pipe_and_a_file_agree_on_whether_a_column_is_mostly_numbers(lath, text_rows, has_note):
    text = "a,b\n" + "".join(f"{i},{'w' * (i < text_rows)}{i}\n" for i in range(330_000))
    Path("in.csv").write_text(text)
    for result in lath("check", "in.csv"), lath("check", stdin=text):
        assert ("stays text" in result.err) == has_note
