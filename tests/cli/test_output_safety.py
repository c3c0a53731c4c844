"""-o replaces its target whole or not at all, and treats special files as Unix tools do."""

import os
import resource
import stat
import subprocess
from pathlib import Path

import pytest

TEXT = "a\n1\n"


@pytest.fixture
def old():
    path = Path("out.csv")
    path.write_text("old")
    return path


def test_a_fault_leaves_the_old_file_and_nothing_else(lath, old, late_text):
    lath("convert", "-o", old, stdin=late_text + b"1,2,3,4\n", status=1)
    assert old.read_text() == "old"
    assert os.listdir() == [old.name]


def test_a_kill_leaves_the_old_file_and_nothing_else(lath, old, late_text):
    with subprocess.Popen([lath.path, "convert", "-o", old], stdin=subprocess.PIPE) as command:
        command.stdin.write(late_text)
        command.stdin.flush()
        command.kill()
    assert old.read_text() == "old"
    assert os.listdir() == [old.name]


def test_a_write_that_fails_leaves_the_old_file(lath, old):
    done = subprocess.run(
        [lath.path, "convert", "-o", old],
        input=b"a\n" + b"1\n" * 5000,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, old.read_text()) == (1, "old")
    assert b"out.csv: cannot write" in done.stderr


def test_a_full_device_and_a_missing_folder_are_reported(lath):
    assert "No space left" in lath("cat", "-o", "/dev/full", stdin=TEXT, status=1).err
    assert "absent/out.csv: cannot create" in lath("cat", "-o", "absent/out.csv", stdin=TEXT, status=1).err


def test_a_replaced_file_keeps_its_permissions(lath, old):
    old.chmod(0o640)
    lath("cat", "-o", old, stdin=TEXT)
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == (TEXT, 0o640)


def test_a_new_file_follows_the_umask(lath):
    subprocess.run([lath.path, "cat", "-o", "new.csv"], input=TEXT.encode(), umask=0o027, check=True)
    assert stat.S_IMODE(os.stat("new.csv").st_mode) == 0o640


@pytest.mark.parametrize("target", ["out.csv", "absent.csv"])
def test_a_symbolic_link_is_followed(lath, old, target):
    link = Path("links/link.csv")
    link.parent.mkdir()
    link.symlink_to(f"../{target}")
    lath("cat", "-o", link, stdin=TEXT)
    assert link.is_symlink()
    assert Path(target).read_text() == TEXT


def test_a_loop_of_links_is_reported(lath):
    Path("loop.csv").symlink_to("loop.csv")
    assert "symbolic links" in lath("cat", "-o", "loop.csv", stdin=TEXT, status=1).err


def test_dev_stdout_is_standard_output(lath, old):
    assert lath("cat", "-o", "/dev/stdout", stdin=TEXT).out == TEXT
    with old.open("a") as appended:
        subprocess.run(
            [lath.path, "cat", "-o", "/dev/stdout"], input=TEXT.encode(), stdout=appended, check=True
        )
    assert old.read_text() == "old" + TEXT


def test_a_named_pipe_stays_one(lath, sales_csv):
    os.mkfifo("pipe")
    with subprocess.Popen([lath.path, "cat", sales_csv, "-o", "pipe"]):
        assert Path("pipe").read_text() == sales_csv.read_text()
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    "command",
    [
        "sales.csv -o ./sales.csv",
        "sales.csv -o soft.csv",
        "sales.csv -o hard.csv",
        "-o sales.csv < sales.csv",
        "sales.csv >> sales.csv",
        "--schema sales.csv -o sales.csv < /dev/null",
    ],
)
def test_an_input_is_never_the_target(lath, sales_csv, command):
    before = sales_csv.read_text()
    os.symlink(sales_csv, "soft.csv")
    os.link(sales_csv, "hard.csv")
    done = subprocess.run(["sh", "-c", f'"$0" cat {command}', lath.path], capture_output=True)
    assert (done.returncode, sales_csv.read_text()) == (2, before)
    assert b"also an input" in done.stderr
