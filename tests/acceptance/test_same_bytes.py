"""Output does not depend on the number of threads, the instruction set or whether the input is a pipe."""

import hashlib

import pytest

import datasets

# Enough rows for each table to be cut into several pieces, and a key and a column to aggregate.
TABLES = {
    "weather": (3_000_000, "1", "2"),
    "weather10k": (2_000_000, "1", "2"),
    "trips": (500_000, "pickup", "total"),
    "reviews": (250_000, "product", "stars"),
    "signals": (250_000, "clock", "ch3"),
    "wide": (8000, "f1", "f0"),
}


@pytest.mark.parametrize("name", TABLES)
def test_same_bytes(lath, isas, name, tmp_path):
    rows, key, column = TABLES[name]
    source, parquet = tmp_path / "table.csv", tmp_path / "table.parquet"
    datasets.write(name, rows, source)
    aggregates = ["--count", "--sum", column, "--min", column, "--mean", column]
    jobs = [
        (["convert", source], parquet),
        (["convert", parquet], tmp_path / "back.csv"),
        (["agg", source, "--by", key, *aggregates], tmp_path / "groups.csv"),
        (["agg", parquet, *aggregates], tmp_path / "totals.csv"),
    ]
    settings = [(isa, 2) for isa in isas] + [(isas[-1], threads) for threads in (1, 3, 8)]
    for arguments, output in jobs:
        digests = {}
        for isa, threads in settings:
            output.unlink(missing_ok=True)
            lath(*arguments, "-o", output, "-j", threads, env={"LATH_ISA": isa})
            digests[isa, threads] = hashlib.sha256(output.read_bytes()).hexdigest()
        assert len(set(digests.values())) == 1, (arguments, digests)


@pytest.mark.parametrize(
    "job",
    ["stats -o out.csv", "cat -o out.csv.gz", "head -n 100000 -o out.jsonl.zst", "convert -o out.parquet"],
)
def test_a_pipe_gives_the_bytes_of_a_file(lath, job, tmp_path):
    source = tmp_path / "table.csv"
    datasets.write("trips", 110_000, source)
    *arguments, name = job.split()
    from_file, from_pipe = tmp_path / f"file-{name}", tmp_path / f"pipe-{name}"
    lath(*arguments, from_file, source)
    lath(*arguments, from_pipe, "-j", 3, stdin=source.read_bytes())
    assert from_file.read_bytes() == from_pipe.read_bytes()
