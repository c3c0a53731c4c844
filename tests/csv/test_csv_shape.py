"""Separators, headers, titles, empty rows and faults."""

import csv

import pytest
from csv_oracle import TINY, read

CLEAN = {"id": [1, 2], "item": ["rope", "tar"], "qty": [4, 5]}
ROWS = "id,item,qty\n1,rope,4\n2,tar,5\n"


@pytest.mark.parametrize(
    "text",
    [
        *(ROWS.replace(",", separator) for separator in ["\t", ";", "|", ", "]),
        *(ROWS.replace("\n", end) for end in ["\r\n", "\r", "\n\n", "\r\r\n", "\n  \n", ",\n", ",,,\r\n"]),
        ROWS.rstrip(),
        "\ufeff\n\n" + ROWS,
        "sep=:\n" + ROWS.replace(",", ":"),
        '"sep=;"\r\n' + ROWS.replace(",", ";"),
        ' id ,"item", qty\n 1 ,"rope","4"\n"2",tar, 5\n',
        'id, item, qty\n1, "rope", 4\n2, "tar", 5\n',
        'id, item, qty\n1,"rope", 4\n2, tar, 5\n',
    ],
)
def test_reads_like_the_clean_file_and_prints_nothing(lath, tmp_path, text):
    for env in (None, TINY):
        table, notes = read(lath, tmp_path, text, env=env)
        assert (table.to_pydict(), notes) == (CLEAN, "")


@pytest.mark.parametrize(
    "above",
    [
        "Yard stock\n",
        'Stock of 19" racks\nPrinted today\n\n',
        '"Yard" stock\n',
        "Yard stock,,\n,,\n",
        "Exported,2024-01-31,\nBy,yard,\n,,\n",
        "Exported:,2024-01-31,10:00\n\n",
        "a,b\nc,d\ne,f\ng,h\n\n",
        "# run two, cold, wet\n# probe: 12\n",
        "Report; for the yard\n",
    ],
)
def test_skips_lines_above_the_header_with_a_note(lath, tmp_path, above):
    table, notes = read(lath, tmp_path, above + ROWS)
    assert table.to_pydict() == CLEAN
    assert f"skipped {above.count(chr(10))} line" in notes
    assert "--skip" in notes


@pytest.mark.parametrize(
    ("text", "args", "want"),
    [
        (",,x\n1,2,3\n4,5,6\n", [], {"column1": [1, 4], "column2": [2, 5], "x": [3, 6]}),
        (",name\n0,elm\n1,ash\n", [], {"column1": [0, 1], "name": ["elm", "ash"]}),
        ("tree,\nelm,tall\nash,low\n", [], {"tree": ["elm", "ash"], "column2": ["tall", "low"]}),
        ("#id,qty\n1,4\n", [], {"#id": [1], "qty": [4]}),
        ("# made today\n# id,qty\n1,4\n2,5\n", [], {"# id": [1, 2], "qty": [4, 5]}),
        (
            "a,a,a_2,,column4\n1,2,3,4,5\n",
            [],
            {"a": [1], "a_3": [2], "a_2": [3], "column4_2": [4], "column4": [5]},
        ),
        (
            "elm,1985,2001\nash,1990,2005\n",
            [],
            {"column1": ["elm", "ash"], "column2": [1985, 1990], "column3": [2001, 2005]},
        ),
        ("elm,NA\nash,4\n", [], {"column1": ["elm", "ash"], "column2": [None, 4]}),
        ("a,1\nb,2\nc,x\nd,4\n", [], {"column1": list("abcd"), "column2": list("12x4")}),
        ("elm,2024-01-31\n", ["--type", "2=string"], {"column1": ["elm"], "column2": ["2024-01-31"]}),
        ("1,?\n2,3\n", [], {"column1": [1, 2], "column2": ["?", "3"]}),
        ("1,tbd\n2,3\n3,tbd\n4,5\n", [], {"column1": [1, 2, 3, 4], "column2": ["tbd", "3", "tbd", "5"]}),
        ("-,name\n1,elm\n", [], {"-": [1], "name": ["elm"]}),
        ("cost,2024,2023\nrent,50,40\n", [], {"cost": ["rent"], "2024": [50], "2023": [40]}),
        ("1,2\n1,2\n", [], {"column1": [1, 1], "column2": [2, 2]}),
        ("0,1\n1,1\n0,1\n", ["--header"], {"0": [1, 0], "1": [1, 1]}),
        ("word\nelm\nword\n", [], {"word": ["elm", "word"]}),
        ("a,b\n", [], {"a": [], "b": []}),
        ('"1"\n""\n18\n', [], {"1": [None, 18]}),
        ("a:,b\nx,\n,y\nz,w\n", [], {"a:": ["x", None, "z"], "b": [None, "y", "w"]}),
        ('a,b\n"x\n1;2\n3;4\n5;6",7\n', [], {"a": ["x\n1;2\n3;4\n5;6"], "b": [7]}),
        ("c\n\0\n", [], {"c": ["\0"]}),
        ("1,2\n3,4\n", ["--header"], {"1": [3], "2": [4]}),
        ("name\nSmith, Jo\nAl\nBo\n", [], {"name": ["Smith, Jo", "Al", "Bo"]}),
        ("name\nelm\n \nash\n", [], {"name": ["elm", None, "ash"]}),
        ('a,"b;c"\n1,"x;y"\n', [], {"a": [1], "b;c": ["x;y"]}),
        ("a;b\n1,5;2,5\n", [], {"a": [1.5], "b": [2.5]}),
        ("a,b\nx, y\n", [], {"a": ["x"], "b": [" y"]}),
        ("a,b\n1,2\n,,,\n3,4\n", [], {"a": [1, None, 3], "b": [2, None, 4]}),
        ('a,b\n1,2\n"",\n', [], {"a": [1, None], "b": [2, None]}),
        ("a,b\n1,2\n,\n\n", ["--keep-empty-rows"], {"a": [1, None], "b": [2, None]}),
        ("a,b\n1,2\nMade today\nby me\n,\n", ["--skip-last", "2"], {"a": [1], "b": [2]}),
        ("a,b\n'x,''y',\"z\n", ["--quote", "'"], {"a": ["x,'y"], "b": ['"z']}),
        ('a,b\n"x,"\n', ["--quote", "none"], {"a": ['"x'], "b": ['"']}),
        ("a,b\nx\\,y\\\\,C:\\dir\n", ["--escape", "\\"], {"a": ["x,y\\"], "b": ["C:\\dir"]}),
        ('a,b\n#x,y\n"#z","\n#"\n', ["--comment", "#"], {"a": ["#z"], "b": ["\n#"]}),
        ("a b\n1 2\n", ["-d", " "], {"a": [1], "b": [2]}),
        ('Rent,"1,200.00"\nFood,350.10\n', [], {"column1": ["Rent", "Food"], "column2": [1200, 350.1]}),
        ("01234,Boston\n02345,Salem\n", [], {"column1": ["01234", "02345"], "column2": ["Boston", "Salem"]}),
        ('1\t\\N\t""\n2\t\\N\t""\n', [], {"column1": [1, 2], "column2": [None, None], "column3": ["", ""]}),
        ("Mai, 2024\nort;wert\nA;1,5\nB;3,5\n", [], {"ort": ["A", "B"], "wert": [1.5, 3.5]}),
        (
            "n;EUR, netto\nA;1,5\nB;3,5\nAmt, 2024\n",
            ["--skip-last", "1"],
            {"n": ["A", "B"], "EUR, netto": [1.5, 3.5]},
        ),
        ('n\tt\n1\tx\n2\tso, "a"\n3\tso, "b"\n', [], {"n": [1, 2, 3], "t": ["x", 'so, "a"', 'so, "b"']}),
        ("name\nAnn\nBob\nKing, Jr\nDavis, Sr\n", [], {"name": ["Ann", "Bob", "King, Jr", "Davis, Sr"]}),
        ("# by the yard\nvalue\nx\n", [], {"value": ["x"]}),
        ("a,b\r\n1,x\\\r\ny\r\n", ["--escape", "\\"], {"a": [1], "b": ["x\r\ny"]}),
        ("a,b\n1,2\nTotal,2\n# end\n", ["--comment", "#", "--skip-last", "1"], {"a": [1], "b": [2]}),
        ("a,b,c\n1,2,3\n" + ",\n4,5,6\n" * 3, ["-c", "c"], {"c": [3, *[None, 6] * 3]}),
        ("a,b,,,\nA,1,,,\nB,2,,,\nC,tbd,see,it,\n" + "D,3,,,\n" * 9, ["-c", "a"], {"a": [*"ABC", *"D" * 9]}),
    ],
)
def test_shape(lath, tmp_path, text, args, want):
    for piped in (False, True):
        assert (
            read(lath, tmp_path, text, *args, env=TINY if piped else None, piped=piped)[0].to_pydict() == want
        )


@pytest.mark.parametrize("piped", [False, True])
def test_drops_empty_rows_and_columns_only_at_the_very_end(lath, tmp_path, piped):
    row = f"1,{'p' * 1000},,\n"
    text = "a,b,,\n" + row * 1200 + ",,,\n" * 300 + "2,q,x,\n" + ",,,\n\n" * 300
    table, notes = read(lath, tmp_path, text, env={"LATH_TEST_PIECE_BYTES": "700"}, piped=piped)
    assert table.column_names == ["a", "b", "column3"]
    assert table["a"].to_pylist() == [1] * 1200 + [None] * 300 + [2]
    assert notes.count("\n") == 1
    assert "dropped 300 empty rows" in notes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b'a,b\n1,"x\r\ny\rz"\n\n2\n', ['line 6: expected 2 fields, found 1 in "2"', "--rejects"]),
        (b"Title\n1,2\n3,4\n", ["line 2: expected 1 field, found 2", "--skip"]),
        (b"id,v\n1,10\n2,20\n3,30\n\nstat,min,max\nv,10,30\n", ["line 6: expected 2 fields"]),
        (b"name,city\nAl,Rome,x,y\nBo,Oslo,p,q\nCy,Bern,r,s\n", ["line 2: expected 2 fields"]),
        (b"Messung, Mai\nA;1,5\nB;3,5\n", ["line 2", "--skip 1"]),
        (b'"a" "b"\n"1" 2\n', ["line 1", "--delimiter ' '"]),
        (b"Title\n\na\0b,c\n1,2\n", ["a\\x00b", "zero byte"]),
        (b"a,b\n1,2\nMade today\n", ["line 3", "--skip-last 1"]),
        (b'a,b\n1,"x"y\n', ['line 2, column "b"', '"x"y', "--escape", "--quote none"]),
        (b'a,b\n1,2\n3,"x\n4,y\n', ['line 3, column "b"', "never closed", "--quote none"]),
        (b'a,b\n1,"x\ncr\xeape"\n', ['line 3, column "b"', "cr\\xeape", "--encoding"]),
        (b"a,b\n1,\xc3", ["line 2", "--encoding"]),
        (b"caf\xe9,b\n1,2\n", ["line 1, column 1", "--encoding"]),
        ("a,b\n1,2\n".encode("utf-16"), ["line 1", "--encoding"]),
        ("a,b\n1,2\n".encode("utf-16-be"), ["line 1", "--encoding"]),
        (b"a,b\n1,2\n\x1b[2J\n", ["\\x1b[2J"]),
        (b"," * 100_000 + b"a\n", ["100001 columns", "limit"]),
    ],
    ids=lambda x: repr(x)[:30],
)
def test_fault_names_its_place_and_remedy(lath, text, words):
    for env in (None, TINY):
        failed = lath("cat", stdin=text, env=env, status=1)
        assert all(word in failed.err for word in words), failed.err


@pytest.mark.parametrize("first", ["x,1", "1", '1,"a"b', "1,\udcff"])
def test_reports_the_first_of_many_faults_on_any_thread(lath, first):
    good, bad = '1,"a\nb"\n', 'y,1\n1,2,3\n"c"d,1\n'
    text = ("a,b\n" + good * 500 + first + "\n" + (bad + good) * 500).encode(errors="surrogateescape")
    for threads in (1, 8):
        failed = lath("check", "--type", "a=int64", "-j", threads, stdin=text, env=TINY, status=1)
        assert "line 1002" in failed.err


def test_a_wrong_guess_at_a_cut_changes_nothing(lath, tmp_path):
    inner = "7,seven\n" * 5000
    text = "n,text\n" + "".join(f'{n},"{inner}"\n' for n in range(5))
    env = {"LATH_TEST_PIECE_BYTES": "3001"}
    for piped in (False, True):
        table, _ = read(lath, tmp_path, text, "-j", 4, env=env, piped=piped)
        assert table.to_pydict() == {"n": list(range(5)), "text": [inner] * 5}
    assert lath("agg", "--count", "--sum", "n", "-j", 4, stdin=text, env=env).out == "count,sum_n\n5,10\n"


def test_rejects_come_once_each_though_the_file_is_read_twice(lath, tmp_path):
    text = "a,b\n" + f"1,{'p' * 1000}\nshort\n" * 1200 + '2.5,"x\ny"\n1,2,3\n'
    table, notes = read(
        lath, tmp_path, text, "--rejects", tmp_path / "bad.csv", env={"LATH_TEST_PIECE_BYTES": "5000"}
    )
    assert table["a"].to_pylist() == [1] * 1200 + [2.5]
    with open(tmp_path / "bad.csv", newline="") as file:
        rejects = [(int(row["line"]), row["row"]) for row in csv.DictReader(file)]
    assert rejects == [*((line, "short") for line in range(3, 2402, 2)), (2404, "1,2,3")]
    assert "1201" in notes


@pytest.mark.parametrize("label", ["Total", '"Grand total:"', "SUM", "Summe"])
def test_a_row_of_totals_stops_a_summary(lath, label):
    text = f"item,qty,cost\nrope,4,1.10\ntar,5,2.25\n{label},9,3.35\n,,\n"
    failed = lath("agg", "--sum", "qty", stdin=text, status=1)
    assert "line 4" in failed.err
    assert "--skip-last 1" in failed.err
    assert lath("agg", "--sum", "qty", "--skip-last", "1", stdin=text).out == "sum_qty\n9\n"
    assert lath("agg", "--sum", "qty", "--skip-last", "0", stdin=text).out == "sum_qty\n18\n"
    counted = lath("count", stdin=text)
    assert counted.out == "3\n"
    assert "line 4 looks like a row of totals" in counted.err


def test_a_last_row_that_is_no_total_is_summed(lath):
    text = "firm,qty\nShell,4\nTotal,5\n"
    assert lath("agg", "--sum", "qty", stdin=text).out == "sum_qty\n9\n"
    for command in (["agg", "--sum", "qty"], ["stats"], ["count"]):
        assert lath(*command, stdin=text).err.count("line 3 looks like a row of totals") == 1
    assert "--skip-last" not in lath("count", stdin=text + "Esso,1\n").err
    assert lath("agg", "--sum", "qty", stdin="isle,qty\nJava,4\nSumatra,4\n").err == ""


STOCK = "item,qty,cost\nrope,4,1.10\ntar,5,2.25\noak,7,3.00\n"


@pytest.mark.parametrize(
    ("footer", "lines"),
    [
        ("Total,16,6.35\n,,\nExported today,,\n", 2),
        ("Total,16,6.35\nAverage,5.3,2.12\n", 2),
        ("Subtotal,16,6.35\nTax,,1.00\nTotal,16,7.35\n", 3),
        ("Yard Total,16,6.35\n", 1),
        ("2024,16,Total\n", 1),
        (",16,6.35\n", 1),
        (",16,\n", 1),
        ("All,16,6.35\n", 1),
        ("Insgesamt,16,6.35\n", 1),
        ("2024,16,Total for January\n", 1),
        ('2024,16,"January total"\n', 1),
    ],
)
def test_totals_are_found_above_a_footer_and_the_remedy_works(lath, footer, lines):
    for env in (None, TINY):
        failed = lath("agg", "--sum", "qty", stdin=STOCK + footer, env=env, status=1)
        assert "line 5" in failed.err
        assert f"--skip-last {lines};" in failed.err
    assert lath("agg", "--sum", "qty", "--skip-last", lines, stdin=STOCK + footer).out == "sum_qty\n16\n"


@pytest.mark.parametrize("label", ["Total", "All"])
def test_a_filter_is_offered_for_totals_in_one_of_several_files(lath, tmp_path, label):
    (tmp_path / "a.csv").write_text(STOCK)
    (tmp_path / "b.csv").write_text(STOCK + f"{label},16,6.35\n")
    options = ["--sum", "qty", "--where", f"item != '{label}'"]
    for source, total in ((tmp_path / "b.csv", 16), (tmp_path, 32)):
        failed = lath("agg", source, *options, status=1)
        assert "b.csv, line 5" in failed.err
        assert "--where, and add --keep-totals" in failed.err
        assert lath("agg", source, *options, "--keep-totals").out == f"sum_qty\n{total}\n"
    assert "only if every file ends so, --skip-last 1" in failed.err
    assert "--skip-last" not in lath("count", tmp_path).err


def test_weak_labels_count_only_where_the_sums_match(lath):
    text = "day,text,n\n1,a,100\n2,a,-10\n31,Total for May,90\n1,b,5\n2,b,7\n30,Total for June,{}\n"
    assert "line 4: the row holds" in lath("agg", "--sum", "n", stdin=text.format(12), status=1).err
    for ordinary in (text.format(12).replace("90", "91"), "ages,n\nteen,4\nadult,5\nAll,8\n"):
        assert lath("agg", "--sum", "n", stdin=ordinary).err == ""


def test_skipping_a_footnote_does_not_let_totals_in(lath):
    text = STOCK + "Total,16,6.35\nExported today\n"
    assert "--skip-last 2;" in lath("stats", "--skip-last", 1, stdin=text, status=1).err


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ("1,a,4\n1,b,5\n1,Total,9\n2,a,7\n2,Total,7\n", 4),
        ("".join(f"{year},Total,{year + 5}\n{year},a,{year}\n{year},b,5\n" for year in range(20)), 2),
        (",Total,20\n" + "1,a,1\n" * 20, 2),
    ],
    ids=["below groups", "above groups", "first"],
)
def test_totals_among_the_rows_are_left_to_a_filter(lath, rows, line):
    text = "year,kind,n\n" + rows
    failed = lath("agg", "--sum", "n", stdin=text, env=TINY, status=1)
    assert f"line {line}:" in failed.err
    assert "--skip-last" not in failed.err
    want = sum(int(row[2]) for row in csv.reader(rows.splitlines()) if row[1] != "Total")
    found = lath("agg", "--sum", "n", "--where", "kind != 'Total'", "--keep-totals", stdin=text)
    assert found.out == f"sum_n\n{want}\n"


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("firm,n\nShell,1\nTotal,1\n" + "Esso,2\nAral,3\nTotal,1\n" * 9 + ",4\n", 60),
        ("firm,year,n\nShell,2024,4\nTotal,2024,5\nEsso,2024,7\n", 16),
        ("film,n\nGoodfellas,1990\nTotal Recall,1990\n", 3980),
        ("who,n\na,0\nb,1\nc,0\n,1\n", 2),
        ("site,n\na,0.0\nb,0.1\nc,0.2\n,0.1\n", 0.4),
        ("who,n\na,0.02\nb,-0.01\nc,0.01\n,0.02\nd,0.03\n", 0.07),
        ("who,n\na,7\nb,-3\nc,8\n,12\n", 24),
        ("who,n\na,500\nb,-300\nc,100\n,300\n", 600),
        ("who,n\na,5.11\nb,-3.20\nc,1.05\n,2.97\n", 5.93),
    ],
    ids=["firm", "year", "film", "flags", "small amounts", "returns", "signed", "round", "nearly"],
)
def test_a_firm_called_total_and_a_missing_key_are_summed(lath, text, total):
    assert lath("agg", "--sum", "n", stdin=text).out == f"sum_n\n{total}\n"


@pytest.mark.parametrize(
    "below", ["", ",\n" * 2_000_000, "\n" * 4_000_000 + "z,\n"], ids=["none", "empty rows", "far"]
)
def test_totals_are_found_far_above_the_end_of_a_large_file(lath, tmp_path, below):
    path = tmp_path / "in.csv"
    path.write_text("k,n\n" + "abc,2\n" * 400_000 + "Total,800000\n" + below)
    for threads in (1, 2):
        assert (
            "line 400002: the row holds the totals"
            in lath("agg", path, "--sum", "n", "-j", threads, status=1).err
        )
    assert (
        "line 400002 looks like a row of totals" in lath("convert", path, "-o", tmp_path / "out.parquet").err
    )


@pytest.mark.parametrize("rows", ["a,5\nTotal,5\n", "a,33.3\nb,33.3\nc,33.3\nSum,100.0\n"])
def test_totals_of_one_row_and_of_rounded_shares_are_found(lath, rows):
    assert "--skip-last 1;" in lath("agg", "--sum", "n", stdin="k,n\n" + rows, status=1).err


@pytest.mark.parametrize("export", [ROWS, "\ufeff" + ROWS.replace("\n", "\r\n"), ROWS + "\n"])
def test_exports_joined_end_to_end_lose_their_headers(lath, tmp_path, export):
    for env in (None, TINY):
        table, notes = read(lath, tmp_path, export * 3, env=env)
        assert table.to_pydict() == {name: values * 3 for name, values in CLEAN.items()}
        assert "dropped 2 repeats of the header" in notes
    assert lath("count", tmp_path / "in.csv", tmp_path / "out.parquet").out == "12\n"


@pytest.mark.parametrize("name", ["ab", "abc", '"ab"', "n" * 258])
@pytest.mark.parametrize("columns_before", [1, 31, 32])
def test_a_repeat_is_found_however_long_the_names_are(lath, name, columns_before):
    header = "".join(f"c{i:02}," for i in range(columns_before)) + f"{name}\n"
    rows = "".join("xyz," * columns_before + f"{10 + i % 90}\n" for i in range(10_000))
    found = lath("cat", stdin=(header + rows) * 3)
    assert found.out == header.replace('"', "") + rows * 3
    assert "dropped 2 repeats" in found.err


@pytest.mark.parametrize(
    ("above", "options"),
    [("sep=,\n", []), ("Sales,\n", []), ("Sales,\n,\n", []), ("Sales,May\n", ["--skip", 1])],
)
def test_the_titles_of_joined_exports_never_pass_for_rows(lath, above, options):
    export = "id,amount\n1,2\n3,4\n"
    for env in (None, TINY):
        failed = lath("count", *options, stdin=(above + export) * 2, env=env, status=1)
        assert f"line {4 + 2 * above.count(chr(10))}: the header comes again" in failed.err
    assert lath("count", *options, "--header", stdin=above + export * 2).out == "4\n"
    assert lath("count", stdin=("\n" + export) * 2).out == "4\n"


def test_a_repeated_first_row_of_text_may_be_data(lath):
    text = "a,b\nx,y\na,b\n"
    assert "line 3: the row repeats the first" in lath("count", stdin=text, status=1).err
    assert "line 4: the row repeats the first" in lath("count", stdin="a,b\nx,y\n,\na,b\n", status=1).err
    assert lath("count", "--header", stdin=text).out == "1\n"
    assert lath("count", "--no-header", stdin=text).out == "3\n"


@pytest.mark.parametrize("row", ['"a","b,c"', '"\ufeffa","b,c"'])
def test_a_written_row_never_passes_for_the_header(lath, row):
    text = f'a,"b,c"\n{row}\n'
    assert lath("cat", stdin=text).out == text
