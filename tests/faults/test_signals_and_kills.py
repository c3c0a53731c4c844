"""A signal comes before each system call in turn: the target is the old one or the whole new one."""

import signal

import pytest
from fault_trial import SYSTEM, moments, visible

JOBS = ["second pass", "gzip to zstd", "spooled pipe", "rejects", "partitions", "late partitions"]


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("replaces", [False, True])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_target_is_old_or_new(prepare, job, replaces, number):
    trial = prepare(job, threads=2, replaces=replaces)
    # Only a kill can leave a draft, and only one of a folder or of a replacement.
    seen = visible if number == signal.SIGKILL and (replaces or "partitions" in job) else dict
    count = trial.count(SYSTEM)
    for at in {*moments(count, 4), count - 2, count - 3}:
        outcome = trial.run(calls=SYSTEM, at=at, signal=number)
        assert outcome.status == (-number if at <= len(outcome.calls) else 0), outcome
        assert trial.is_untouched(outcome, seen) or seen(outcome.files) == trial.good.files, outcome
        assert not outcome.temporary_files, outcome


@pytest.mark.parametrize("job", ["csv to parquet", "partitions"])
def test_what_a_kill_leaves_is_not_read_as_data(lath, prepare, job):
    trial = prepare(job)
    trial.old = trial.good.files
    outcome = trial.run(calls="renameat renameat2", at=1, signal=signal.SIGKILL, no_tmpfile=True)
    assert outcome.files != visible(outcome.files) == trial.old
    assert lath("count", trial.folder / "out").out == "150\n"


def test_a_replacement_reaches_the_disk_before_it_takes_its_place(prepare):
    calls = "write fsync syncfs renameat renameat2"
    assert prepare("csv to parquet").run(calls=calls).calls[-3:] == ["write", "fsync", "renameat"]
    assert prepare("partitions").run(calls=calls).calls[-3:] == ["write", "syncfs", "renameat2"]


@pytest.mark.parametrize("job", ["csv to parquet", "partitions"])
def test_a_new_target_is_not_waited_for(prepare, job):
    assert prepare(job, replaces=False).run(calls="fsync syncfs").calls == []
