import pyarrow.parquet as pq


def test_prints_the_bare_number(lath, on_terminal, sales):
    assert lath("count", sales).out == on_terminal("count", sales) == "4\n"


def test_counts_rows_and_not_lines(lath):
    text = "a,b\n" + '1,"x\ny"\n' * 1000
    assert lath("count", "-j", 4, stdin=text, env={"LATH_TEST_PIECE_BYTES": "100"}).out == "1000\n"


def test_is_a_table_in_a_stated_format(lath, sales):
    assert lath("count", sales, "--format", "csv").out == "count\n4\n"
    lath("count", sales, "-o", "count.parquet")
    assert pq.read_table("count.parquet").to_pydict() == {"count": [4]}


def test_reads_only_the_footer_of_parquet(lath, sales_parquet):
    with sales_parquet.open("r+b") as file:
        file.seek(4)
        file.write(bytes(40))
    assert lath("count", sales_parquet).out == "4\n"


def test_a_malformed_row_is_a_fault(lath):
    result = lath("count", stdin="a,b\n1,2\n3,4\n5,6,7\n", status=1)
    assert "line 4" in result.err
    assert result.out == ""
