"""Runs the command with caps on its address space and its processor time."""

import os
import resource
import subprocess

import pytest

GIB = 1 << 30
CPU_SECONDS = 10


@pytest.fixture
def capped(lath, tmp_path):
    """Runs in `tmp_path`. A command that passes a cap is killed, or says "out of memory"."""
    program = lath.path.read_bytes()
    if b"__asan_init" in program or b"__tsan_init" in program:
        caps = {resource.RLIMIT_CPU: 10 * CPU_SECONDS}  # a sanitizer is slow, and maps terabytes
    else:
        caps = {resource.RLIMIT_CPU: CPU_SECONDS, resource.RLIMIT_AS: GIB}

    def run(*args, status=0):
        done = subprocess.run(
            [lath.path, *map(str, args)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            preexec_fn=lambda: [resource.setrlimit(kind, (cap, cap)) for kind, cap in caps.items()],
            env=os.environ | {"MALLOC_ARENA_MAX": "1"},  # each further arena takes 64 MiB of address space
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run
