"""Each call to the system fails in turn: a clear error, no leak, and the old output untouched."""

import errno
import os
import resource
import subprocess

import pytest
from fault_jobs import JOBS
from fault_trial import MEMORY, OPENS, READS, WRITES, contents, moments

FAILURES = {
    "memory": (MEMORY, errno.ENOMEM, "out of memory|cannot allocate memory|cannot start a thread"),
    "read": (READS, errno.EIO, "input/output error"),
    "write": (WRITES, errno.ENOSPC, "no space left on device"),
    "open": (OPENS, errno.EMFILE, "too many open files"),
}
SMALL_PIECES = {"LATH_TEST_PIECE_BYTES": "2000"}
PARALLEL_JOBS = [
    "piped parquet",
    "wide",
    "csv to parquet",
    "zstd to gzip",
    "filter",
    "hive",
    "partitions",
    "stats",
    "agg",
    "stream",
]


def fail_in_turn(trial, failure, most, **fault):
    calls, code, reason = FAILURES[failure]
    for at in moments(trial.count(calls), most):
        trial.check(trial.run(calls=calls, at=at, errno=code, **fault), reason)


@pytest.mark.parametrize("job", JOBS)
def test_one_call_fails(prepare, job):
    trial = prepare(job)
    for failure in FAILURES:
        fail_in_turn(trial, failure, 12 if failure == "memory" else 3)


@pytest.mark.parametrize("job", JOBS)
def test_all_calls_fail_from_one_on(prepare, job):
    trial = prepare(job, replaces=False)
    for failure in FAILURES:
        fail_in_turn(trial, failure, 2, lasts=True)


@pytest.mark.parametrize("job", PARALLEL_JOBS)
def test_one_call_fails_among_threads(prepare, job):
    trial = prepare(job, threads=3, env=SMALL_PIECES)
    for failure in FAILURES:
        fail_in_turn(trial, failure, 5)


@pytest.mark.parametrize("failure", ["write", "open"])
def test_a_file_system_without_unnamed_files(prepare, failure):
    fail_in_turn(prepare("rejects"), failure, 20, no_tmpfile=True)


def test_a_large_buffer_cannot_be_mapped_or_grown(prepare):
    trial = prepare("lath tail in/long.csv -n 9000 --where 'id > 0' -o out/t.parquet")
    struck = trial.run(calls="mmap mremap").calls
    if not struck:
        pytest.skip("the sanitizers' build maps nothing")
    assert set(struck) == {"mmap", "mremap"}
    for at in moments(len(struck), 8):
        outcome = trial.run(calls="mmap mremap", at=at, errno=errno.ENOMEM)
        assert outcome.status == 1
        trial.check(outcome, "out of memory")


@pytest.mark.parametrize("job", JOBS)
def test_short_and_interrupted_reads_and_writes_change_nothing(prepare, job):
    trial = prepare(job)
    outcome = trial.run(stutters=True)
    assert outcome.status == 0, outcome
    assert trial.is_whole(outcome), outcome


@pytest.mark.parametrize("job", PARALLEL_JOBS)
def test_other_threads_do_the_work_of_one_that_cannot_start(prepare, job):
    trial = prepare(job, threads=3, env=SMALL_PIECES)
    for at in (1, 2, 3):
        outcome = trial.run(calls="pthread_create", at=at, errno=errno.EAGAIN, lasts=True)
        assert outcome.calls
        assert outcome.status == (job == "stream" and at == 1), outcome
        trial.check(outcome, "cannot start a thread")


@pytest.mark.parametrize("output", ["out/t.parquet", "out/t --partition-by city,paid"])
def test_too_few_descriptors(lath, inputs, tmp_path, output):
    def convert(limit):
        return subprocess.run(
            [lath.path, "convert", inputs / "hive", "-j2", "-o", *output.split()],
            cwd=tmp_path,
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit)),
        )

    os.mkdir(tmp_path / "out")
    assert convert(16).returncode == 0
    whole = contents(tmp_path / "out")
    runs = [convert(limit) for limit in range(4, 12)]
    assert runs[0].returncode == 1
    assert all(run.returncode == 0 or b"Too many open files" in run.stderr for run in runs)
    assert contents(tmp_path / "out") == whole
