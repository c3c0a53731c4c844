import pyarrow.parquet as pq
import pytest


def test_aggregates_come_in_the_order_asked(lath, sales):
    result = lath("agg", sales, "--max", "id,price", "--by", "city", "--count", "--min", "id")
    assert result.out.splitlines() == [
        "City,max_id,max_price,count,min_id",
        "Lima,4,1.0,1,4",
        "Oslo,3,2.5,2,1",
        "Rome,2,4.25,1,2",
    ]


def test_no_keys_give_one_row(lath, sales):
    assert lath("agg", sales, "--count", "--sum", "id", "--mean", "id").out.split()[1:] == ["4,10,2.5"]
    assert lath("agg", "--count").out == "count\n0\n"


def test_keys_alone_give_the_distinct_values(lath, sales):
    assert lath("agg", sales, "--by", "city").out.split() == ["City", "Lima", "Oslo", "Rome"]


def test_columns_and_limit_apply_to_the_result(lath, sales):
    lath("agg", sales, "--by", "city", "--count", "-c", "count,city", "-n", 2, "-o", "out.parquet")
    assert pq.read_table("out.parquet").to_pydict() == {"count": [1, 2], "City": ["Lima", "Oslo"]}


def test_the_format_of_the_challenge(lath):
    options = "--by 1 --min 2 --mean 2 --max 2 --format 1brc"
    result = lath("agg", *options.split(), stdin="b;1.0\na;-2.5\nb;3.0\n")
    assert result.out == "{a=-2.5/-2.5/-2.5, b=1.0/2.0/3.0}\n"


def test_starts_over_when_the_last_row_changes_a_key(lath, late_text):
    rows = lath("agg", "--by", "code", "--count", stdin=late_text).out.split()[1:]
    assert rows == [f"{code},{len(range(code, 100_000, 7))}" for code in range(7)] + ["A1,1"]


def test_sums_a_column_that_the_sample_saw_empty(lath):
    text = "name,n\n" + f"{'x' * 100},\n" * 30_000 + "y,5\n"
    assert lath("agg", "--sum", "n", stdin=text).out == "sum_n\n5\n"


def test_summing_text_names_the_cell_at_fault(lath, late_text):
    assert "A1" in lath("agg", "-q", "--sum", "code", stdin=late_text, status=2).err


@pytest.mark.parametrize(
    "options", ["", "--by town --count", "--count --format 1brc", "--by 1 --count --format 1brc -n 1"]
)
def test_wrong_usage(lath, sales_csv, options):
    assert lath("agg", sales_csv, *options.split(), status=2).out == ""
