"""No control character from a name, a value or a file's metadata reaches a terminal raw."""

import re
import shlex
import unicodedata
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

# Escape, bell, backspace, a lone return, delete, the C1 introducer, and marks and overrides of direction.
ODD = "\x1b]\x07\x08\r\x7f\x9b\u202e\u2066\u200f\u061cZ"
COMMANDS = ["cat", "head", "tail", "schema", "stats", "agg --by 1 --min 1 --count"]


@pytest.fixture(autouse=True)
def odd_files(own_folder):
    table = pa.table({f"a{ODD}": [f"v{ODD}", "w"], f"n{ODD}": [1, 2]})
    Path(f"in/k{ODD}=v{ODD}").mkdir(parents=True)
    for stem in [f"f{ODD}", f"in/k{ODD}=v{ODD}/f{ODD}"]:
        pyarrow.csv.write_csv(table, f"{stem}.csv")
    nested = table.append_column("s", pa.array([{f"m{ODD}": ODD}] * 2))
    nested = nested.append_column("t", pa.array([1, 2], pa.timestamp("us", tz=f"z{ODD}")))
    pq.write_table(nested.replace_schema_metadata({f"key{ODD}": ODD}), "odd.parquet")
    data = Path("odd.parquet").read_bytes()
    Path(f"f{ODD}.parquet").write_bytes(data.replace(b"parquet-cpp", b"\x1b[2J\xc2\x9b\xe2\x80\xae\x9b\x07"))
    Path(f"late{ODD}.csv").write_text(f'"n{ODD}",b\n' + "1,2\n" * 200 + f'"v{ODD}",2\n')
    Path(f"ragged{ODD}.csv").write_text(f'a,b\n1,2\n1,2\n"v{ODD}",2,3\n1,2\n')


def assert_safe(shown):
    assert re.search(r"\\(x1b|u001b)", shown)
    assert not {c for c in shown if unicodedata.category(c) in ("Cc", "Cf")} - set("\t\n"), shown


def arguments(line):
    return [word.replace("@", ODD) for word in shlex.split(line)]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("inputs", ["f@.csv", "f@.parquet", "in f@.parquet"])
def test_rows_and_descriptions(on_terminal, command, inputs):
    for form in ["table", "csv", "tsv", "jsonl"]:
        assert_safe(
            on_terminal(*arguments(f"{command} {inputs} --format {form}"), width=900, with_errors=True)
        )


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("meta f@.parquet", 0),
        ("meta f@.parquet --facts", 0),
        ("meta f@.parquet --row-groups --format csv", 0),
        ("agg f@.csv --by 1 --min 2 --mean 2 --max 2 --format 1brc", 0),
        ("schema late@.csv f@.csv", 0),
        ("convert late@.csv -o out.parquet", 0),
        ("count ragged@.csv --rejects /dev/stderr", 0),
        ("count ragged@.csv --rejects r@.csv", 0),
        ("check ragged@.csv", 1),
        ("check late@.csv --type 1=int64", 1),
        ("meta f@.csv", 1),
        ("cat absent@.csv", 1),
        ("cat f@.csv -o absent@/x.csv", 1),
        ("cat f@.csv --schema f@.csv", 2),
        ("cat f@.csv -o out@", 2),
        ("cat f@.csv -o f@.csv", 2),
        ("cat f@.csv -c b@", 2),
        ("cat f@.csv --where 'b@ > 1'", 2),
        ("cat f@.csv --where '\"n@\" > '\\''@'\\'", 2),
        ("cat f@.parquet --where 's > 1 @'", 2),
        ("agg f@.parquet --sum 1", 2),
        ("agg f@.parquet --count --sort @", 2),
        ("agg f@.parquet --sum t --by 1", 2),
        ("agg f@.csv --count --by month(a@)", 2),
        ("convert f@.csv --partition-by 1 -o in", 2),
        *(
            (f"convert f@.csv -o x.parquet --{option} @", 2)
            for option in ["format", "compression", "threads"]
        ),
        *(
            (f"cat f@.csv --{option} a@", 2)
            for option in ["delimiter", "encoding", "type", "memory", "quote"]
        ),
        ("cat --@", 2),
        ("c@", 2),
    ],
)
def test_metadata_notes_and_errors(on_terminal, line, status):
    assert_safe(on_terminal(*arguments(line), status=status, width=900, with_errors=True))


def test_a_pipe_gets_the_values_as_they_are(lath):
    assert f"v{ODD}" in lath("cat", f"f{ODD}.parquet", "-c", "1").out
