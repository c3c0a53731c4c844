def test_a_sound_file_gives_no_output(lath, sales):
    result = lath("check", sales)
    assert (result.out, result.err) == ("", "")


def test_names_the_first_fault_whatever_the_threads(lath):
    text = "a,b\n" + "1,2\n" * 500 + "3\n" + "1,2\n4,5,6\n" * 100
    for threads in (1, 8):
        result = lath("check", "-j", threads, stdin=text, env={"LATH_TEST_PIECE_BYTES": "64"}, status=1)
        assert "line 502" in result.err


def test_checks_stated_types(lath, sales_csv):
    assert "Oslo" in lath("check", sales_csv, "--type", "city=int", status=1).err


def test_decodes_the_pages_of_parquet(lath, sales_parquet):
    with sales_parquet.open("r+b") as file:
        file.seek(4)
        file.write(bytes(40))
    assert "sales.parquet" in lath("check", sales_parquet, status=1).err
    lath("check", sales_parquet, "-c", "price")
