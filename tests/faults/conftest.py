import itertools

import pytest
from fault_jobs import JOBS, make_inputs
from fault_trial import Trial


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    make_inputs(folder)
    return folder


@pytest.fixture
def prepare(lath, inputs, tmp_path):
    """Makes a trial of a job, given by its name or as a line."""
    folders = (tmp_path / f"trial{number}" for number in itertools.count())

    def prepare_one(job, inputs=inputs, **options):
        return Trial(lath.path.parent, inputs, next(folders), JOBS.get(job, job), **options)

    return prepare_one
