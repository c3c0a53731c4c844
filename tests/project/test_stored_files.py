"""What each release wrote of TABLE must open, whole. `python test_stored_files.py LATH` adds a release's."""

import datetime as dt
import io
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

STORED = Path(__file__).with_name("stored")
ROWS = range(200)
TABLE = pa.table(
    {
        "id": [10**12 + 3 * i for i in ROWS],
        "zip": [f"{i % 3:05}" for i in ROWS],
        "note": [[None, "", 'a "b",\nc', "東京"][i % 4] for i in ROWS],
        "paid": [None if i % 5 == 0 else i % 2 == 0 for i in ROWS],
        "share": [i / 8 for i in ROWS],
        "price": pa.array([Decimal(i) / 4 for i in ROWS], pa.decimal128(9, 2)),
        "day": [dt.date(2024, 1, 1) + dt.timedelta(i) for i in ROWS],
        "at": pa.array(ROWS, pa.timestamp("ns", "UTC")),
        "raw": [bytes([i]) for i in ROWS],
        "points": [[{"x": i}] * (i % 3) for i in ROWS],
    }
)


@pytest.mark.parametrize("release", [folder.name for folder in sorted(STORED.iterdir())])
@pytest.mark.parametrize("source", ["table.parquet", "table.csv.zst --schema schema.csv"])
def test_it_has_the_same_types_and_values(lath, release, source):
    written = lath("cat", *source.split(), "--format", "parquet", cwd=STORED / release).stdout
    assert pq.read_table(io.BytesIO(written)).equals(TABLE)


def store(command):
    folder = STORED / subprocess.check_output([command, "--version"], text=True).split()[1]
    folder.mkdir()
    source = io.BytesIO()
    pq.write_table(TABLE, source)
    for verb, name in [("convert", "table.parquet"), ("convert", "table.csv.zst"), ("schema", "schema.csv")]:
        subprocess.run([command, verb, "-o", folder / name], input=source.getvalue(), check=True)


if __name__ == "__main__":
    store(sys.argv[1])
