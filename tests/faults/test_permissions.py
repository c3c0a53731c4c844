"""Who may read what lath writes, and what it may write. tests/cli/test_output_safety.py has more."""

import ctypes
import os
import stat
import struct
import subprocess
from pathlib import Path

import pytest
from fault_trial import contents, preloading

ACCESS_LIST, DEFAULT_LIST = "system.posix_acl_access", "system.posix_acl_default"
# Linux's form of user::rw-, user:1234:rw-, group::---, mask::rw-, other::---
ENTRIES = [(0x01, 6, -1), (0x02, 6, 1234), (0x04, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
ONE_GUEST = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in ENTRIES)


def obey_permissions():
    """Takes from root, in the next program, the right to write anywhere. Others have none to lose."""
    drop_from_bounding_set, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)


def give_list(path, name):
    try:
        os.setxattr(path, name, ONE_GUEST)
    except OSError as error:
        pytest.skip(f"no access lists here: {error}")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("old")
    return path


@pytest.mark.parametrize("output", ["old.csv", "new.csv", "new --partition-by city"])
def test_a_read_only_folder(lath, inputs, old, output):
    old.parent.chmod(0o555)
    command = [lath.path, "convert", inputs / "sales.csv", "-o", *output.split()]
    done = subprocess.run(command, cwd=old.parent, capture_output=True, preexec_fn=obey_permissions)
    old.parent.chmod(0o755)
    assert done.returncode == 1
    assert b"cannot create: Permission denied" in done.stderr
    assert contents(old.parent) == {"old.csv": b"old"}


def test_a_read_only_file_is_not_replaced(lath, inputs, old):
    old.chmod(0o444)
    command = [lath.path, "convert", inputs / "sales.csv", "-o", old]
    done = subprocess.run(command, capture_output=True, preexec_fn=obey_permissions)
    assert done.returncode == 1
    assert b"cannot replace: Permission denied" in done.stderr
    assert old.read_text() == "old"


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file away")
def test_a_replacement_keeps_its_owner_and_group(lath, old):
    os.chown(old, 1234, 5678)
    lath("cat", "-o", old, stdin="a\n1\n")
    assert (old.stat().st_uid, old.stat().st_gid) == (1234, 5678)


def test_a_replacement_keeps_its_access_list(lath, old):
    give_list(old, ACCESS_LIST)
    lath("cat", "-o", old, stdin="a\n1\n")
    assert os.getxattr(old, ACCESS_LIST) == ONE_GUEST


def test_a_replacement_does_not_gain_the_access_list_of_its_folder(lath, old):
    old.chmod(0o660)
    give_list(old.parent, DEFAULT_LIST)
    lath("cat", "-o", old, stdin="a\n1\n")
    assert ACCESS_LIST not in os.listxattr(old)
    assert stat.S_IMODE(old.stat().st_mode) == 0o660


@pytest.mark.parametrize("no_tmpfile", [False, True])
def test_a_spooled_pipe_is_private_and_has_no_name(lath, inputs, tmp_path, no_tmpfile):
    env = preloading(lath.path.parent) | {"TMPDIR": str(tmp_path), "FAULT_NO_TMPFILE": str(int(no_tmpfile))}
    with subprocess.Popen([lath.path, "cat"], stdin=subprocess.PIPE, env=env, umask=0) as command:
        try:
            command.stdin.write((inputs / "long.csv").read_bytes() + b"1,2,a,x\n" * 300_000)
            command.stdin.flush()
            held = Path(f"/proc/{command.pid}/fd").iterdir()
            (spool,) = [fd.stat() for fd in held if fd.readlink().is_relative_to(tmp_path)]
        finally:
            command.kill()
    assert (spool.st_nlink, stat.S_IMODE(spool.st_mode)) == (0, 0o600)
    assert not os.listdir(tmp_path)
