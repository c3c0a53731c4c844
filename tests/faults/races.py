"""For `make test-threads`: every job under ThreadSanitizer, whole and with a call failing or a signal."""

import errno
import signal

import pytest
from fault_jobs import JOBS
from fault_trial import READS, SYSTEM, WRITES, moments


def small_pieces(job):
    is_long = "late" in JOBS[job] or "long" in JOBS[job]
    return {"LATH_TEST_PIECE_BYTES": "100000" if is_long else "300"}


@pytest.mark.parametrize("job", JOBS)
def test_any_number_of_threads_gives_the_same_bytes(prepare, job):
    alone = prepare(job, env=small_pieces(job))
    for threads in (2, 3, 8, 64):
        assert alone.is_whole(prepare(job, threads=threads, env=small_pieces(job)).good), threads


@pytest.mark.parametrize("job", JOBS)
def test_threads_stop_after_a_failure_or_a_signal(prepare, job):
    trial = prepare(job, threads=4, env=small_pieces(job))
    calls = f"{READS} {WRITES}"
    for at in moments(trial.count(calls), 4):
        trial.check(trial.run(calls=calls, at=at, errno=errno.EIO), "input/output error")
    for at in moments(trial.count(SYSTEM), 3):
        outcome = trial.run(calls=SYSTEM, at=at, signal=signal.SIGINT)
        assert outcome.status in (0, -signal.SIGINT), outcome
        assert "Sanitizer" not in outcome.stderr, outcome
