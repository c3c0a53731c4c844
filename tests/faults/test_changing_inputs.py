"""The command is stopped before each read in turn, and its input is changed meanwhile."""

import gzip
import io
import os
import signal

import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from fault_jobs import late_text
from fault_trial import moments

OLD = late_text(6000, filler=200)
NEW = OLD.replace(b"x", b"y")


def as_parquet(text):
    out = io.BytesIO()
    options = {"compression": "none", "use_dictionary": False, "row_group_size": 2000}
    pq.write_table(pyarrow.csv.read_csv(io.BytesIO(text)), out, **options)
    return out.getvalue()


FORMATS = {
    "csv": lambda text: text,
    "gzip": lambda text: gzip.compress(text, 0, mtime=0),
    "parquet": as_parquet,
}


def overwrite(path, new):
    with path.open("r+b") as file:
        file.write(new)


def shrink(path, new):
    os.truncate(path, len(new) // 2)


def replace(path, new):
    path.with_name("other").write_bytes(new)
    path.with_name("other").replace(path)


@pytest.mark.parametrize("change", [overwrite, shrink, replace])
@pytest.mark.parametrize(
    ("kind", "job"),
    [
        *((kind, "lath convert in/a -o out/t.csv") for kind in FORMATS),
        *((kind, "lath convert in/a in/b -o out/t.csv") for kind in ["csv", "parquet"]),
        ("parquet", "lath cat in/a in/b -n 5000 -o out/t.csv"),
        ("csv", "lath agg in/a --by filler --count -o out/t.csv"),
        ("csv", "caller descriptor stream convert in/a out/t.csv"),
    ],
)
def test_the_result_is_of_the_old_version_or_an_error(prepare, tmp_path, kind, job, change):
    old, new = FORMATS[kind](OLD), FORMATS[kind](NEW)
    path = tmp_path / "inputs" / "a"
    path.parent.mkdir()
    path.with_name("b").write_bytes(old)
    path.write_bytes(old)
    trial = prepare(job, inputs=path.parent)
    for at in moments(trial.count("pread"), 4):
        path.write_bytes(old)
        os.utime(path, (0, 0))  # so that the test does not depend on how finely the clock ticks
        outcome = trial.run(
            calls="pread", at=at, signal=signal.SIGSTOP, when_stopped=lambda: change(path, new)
        )
        trial.check(outcome, "in/a.*(changed|shrank) while")
        # A file that is open is not touched by another that takes its name.
        if "in/b" not in job:
            assert (outcome.status == 0) == (change is replace), outcome
