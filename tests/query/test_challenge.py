"""`--format 1brc`, the output of the One Billion Row Challenge."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

QUERY = ["--by", "1", "--min", "2", "--mean", "2", "--max", "2", "--format", "1brc"]


def test_the_samples_match_from_csv_and_from_parquet(lath, shared_data, tmp_path):
    samples = sorted((shared_data / "1brc").glob("measurements-*.txt"))
    assert len(samples) == 12
    for sample in samples:
        lath("convert", sample, "-o", tmp_path / "sample.parquet")
        for source in (sample, tmp_path / "sample.parquet"):
            assert lath("agg", source, *QUERY).stdout == sample.with_suffix(".out").read_bytes(), sample.name


@pytest.mark.parametrize(
    ("values", "figures"),
    [
        ("25.4 25.5", "25.4/25.5/25.5"),
        ("-25.4 -25.5", "-25.5/-25.4/-25.4"),
        ("-0.1 0.0", "-0.1/0.0/0.0"),
        ("-0.0", "0.0/0.0/0.0"),
        ("-0.051 0.35", "-0.1/0.1/0.4"),
        ("-100 7", "-100.0/-46.5/7.0"),
        ("-1e-30 0.04999999999999999", "0.0/0.0/0.0"),
        ("-0.25000000000000000000 0.24999999999999999999", "-0.2/0.0/0.2"),
    ],
)
def test_ties_round_upward_from_the_exact_value(lath, values, figures):
    text = "name;value\n" + "".join(f"a;{value}\n" for value in values.split())
    assert lath("agg", *QUERY, stdin=text).out == f"{{a={figures}}}\n"


@pytest.mark.parametrize("keys", [["z", "zz", "é", "\U0001f600", "\uffee"], ["10", "9"]])
def test_keys_sort_as_utf16_text(lath, keys):
    text = "name;value\n" + "".join(f"{key};1.0\n" for key in reversed(keys))
    assert (
        lath("agg", *QUERY, stdin=text).out == "{" + ", ".join(f"{key}=1.0/1.0/1.0" for key in keys) + "}\n"
    )


def test_no_rows(lath, tmp_path):
    pq.write_table(pa.table({"k": ["a"], "v": [1.0]}).slice(0, 0), tmp_path / "in.parquet")
    assert lath("agg", tmp_path / "in.parquet", *QUERY).out == "{}\n"


@pytest.mark.parametrize(
    ("row", "words"), [(";1.0", "null key"), ("b;", "only nulls"), ("b;NaN", "NaN"), ("b;1e30", "18 digits")]
)
def test_what_the_format_cannot_write_is_an_error(lath, row, words):
    result = lath("agg", *QUERY, stdin=f"name;value\na;1.5\n{row}\n", status=1)
    assert words in result.err
    assert not result.out


@pytest.mark.parametrize("query", ["--by 1 --min 2 --max 2", "--by 1 --min 1 --mean 2 --max 2", "--count"])
def test_other_queries_are_refused(lath, query):
    assert (
        "needs one key" in lath("agg", *query.split(), "--format", "1brc", stdin="k;v\na;1\n", status=2).err
    )
