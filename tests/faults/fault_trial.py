"""Runs a job with shim.c preloaded, and judges what it left."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass

MEMORY = "malloc calloc realloc aligned_alloc mmap mremap newlocale iconv_open"
READS = "read pread fstat readdir"
WRITES = "write pwrite fallocate ftruncate fsync syncfs close mkdir mkdtemp linkat rename renameat renameat2"
OPENS = "open fdopendir mkostemp"
SYSTEM = f"{READS} {WRITES} {OPENS} unlink unlinkat pthread_create"

NO_LEAKS = "blocks=0 mapped_bytes=0 descriptors=0 threads=0"
EVERY_MOMENT = bool(os.environ.get("LATH_TEST_EVERY_FAULT"))
TIMEOUT_SECONDS = 120


def moments(count, most, first=1):
    """The numbers of the calls to strike: all in `make test-faults`, else `most` that end at the last."""
    step = 1 if EVERY_MOMENT else max(1, -(-count // most))
    return range(count, first - 1, -step)


def preloading(build):
    options = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return os.environ | {"LD_PRELOAD": str(build / "tests/libfault_shim.so"), "ASAN_OPTIONS": options}


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


def visible(files):
    return {name: data for name, data in files.items() if not name.startswith(".")}


@dataclass
class Outcome:
    fault: dict
    status: int
    stdout: bytes
    stderr: str
    calls: list
    leaks: str
    files: dict  # below out/
    temporary_files: list

    def __repr__(self):
        struck = self.calls[self.fault.get("at", 0) - 1 :][:1]
        return repr((self.fault, struck, self.status, self.stderr, self.leaks, sorted(self.files)))


class Trial:
    """`good` is the outcome without a fault, and `old` what lies below out/ before each run."""

    def __init__(self, build, inputs, folder, line, threads=1, replaces=True, env=None):
        self.build, self.folder, self.env = build, folder, env or {}
        line, _, piped = line.partition(" < ")
        # Some of those that it loads an encoding or a locale with.
        self.glibc_keeps_blocks = re.search(" (--)?encoding", line) or "LOCPATH" in self.env
        program, *arguments = shlex.split(line)
        if program == "lath":
            self.command = [build / "lath", *arguments, *([] if "meta" in arguments else [f"-j{threads}"])]
        else:
            self.command = [build / "tests/fault_caller", *arguments, f"threads={threads}"]
        (folder / "tmp").mkdir(parents=True)
        (folder / "in").symlink_to(inputs)
        self.stdin = (folder / piped).read_bytes() if piped else b""
        self.old = {}
        self.good = self.run()
        assert (self.good.status, self.good.leaks) == (0, NO_LEAKS), self.good
        if replaces:
            self.old = {name: data and b"old" for name, data in self.good.files.items()}

    def _restore(self):
        out = self.folder / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()
        for name, data in sorted(self.old.items()):
            (out / name).mkdir() if data is None else (out / name).write_bytes(data)

    def run(self, when_stopped=None, **fault):
        """The arguments are the shim's settings. `when_stopped` is called once SIGSTOP has struck."""
        self._restore()
        settings = {
            f"FAULT_{name.upper()}": f" {value if name == 'calls' else int(value)} "
            for name, value in fault.items()
        }
        env = (
            preloading(self.build)
            | {"LC_ALL": "C", "TMPDIR": "tmp", "FAULT_LOG": "log"}
            | self.env
            | settings
        )
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(self.command, cwd=self.folder, env=env, **pipes) as process:
            try:
                if when_stopped:
                    os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                    when_stopped()
                    process.send_signal(signal.SIGCONT)
                stdout, stderr = process.communicate(self.stdin, TIMEOUT_SECONDS)
            finally:
                process.kill()
        calls, _, leaks = (self.folder / "log").read_text().partition("\n")
        if self.glibc_keeps_blocks:
            leaks = re.sub(r"blocks=\d+", "blocks=0", leaks)
        return Outcome(
            fault,
            process.returncode,
            stdout,
            stderr.decode(errors="replace"),
            calls.split(),
            leaks,
            contents(self.folder / "out"),
            os.listdir(self.folder / "tmp"),
        )

    def count(self, calls, **fault):
        return len(self.run(calls=calls, **fault).calls)

    def is_whole(self, outcome, seen=dict):
        good = self.good
        return (seen(outcome.files), outcome.stdout, outcome.stderr) == (good.files, good.stdout, good.stderr)

    def is_untouched(self, outcome, seen=dict):
        """The file of rejected rows appears just before the table, so it may be new when that is not."""
        files = seen(outcome.files)
        rejects = {name: data for name, data in self.good.files.items() if name == "rejects.csv"}
        return files in (self.old, self.old | rejects)

    def check(self, outcome, reason):
        """The job either did without the call, or named the `reason` and changed nothing."""
        # Taking a draft folder away needs descriptors and memory too, so a hidden one may stay.
        strikes_cleaning = outcome.fault.get("lasts") or outcome.status == 0
        seen = visible if strikes_cleaning and "t" in self.good.files else dict
        assert (outcome.leaks, outcome.temporary_files) == (NO_LEAKS, []), outcome
        if outcome.status == 0:
            assert self.is_whole(outcome, seen), outcome
        else:
            assert outcome.status == 1, outcome
            assert re.search(reason, outcome.stderr.lower()), outcome
            assert self.is_untouched(outcome, seen), outcome
