"""Help, the version, and wrong usage."""

import re
import shlex
from pathlib import Path

import pytest

COMMANDS = ["convert", "cat", "head", "tail", "count", "schema", "meta", "stats", "agg", "check"]
REFERENCE = (Path(__file__).parents[2] / "docs" / "cli.md").read_text()


def test_version_names_the_instruction_set(lath, isa):
    assert re.fullmatch(rf"lath [\d.]+ \({isa}\)\n", lath("--version", env={"LATH_ISA": isa}).out)


def test_an_instruction_set_that_the_processor_lacks_is_refused(lath):
    assert "LATH_ISA=mmx" in lath("count", env={"LATH_ISA": "mmx"}, status=2).err


def test_overview_lists_the_commands(lath):
    overview = lath("--help").out
    assert all(f"\n  {command} " in overview for command in COMMANDS)
    assert lath(status=2).err == overview


@pytest.mark.parametrize("command", COMMANDS)
def test_help_lists_documented_options(lath, command):
    text = lath(command, "--help").out
    assert text == lath("help", command).out
    options = re.findall(r"^  (?:-\w, |    )(--[\w-]+)", text, re.M)
    assert ("--delimiter" in options) == (command != "meta")
    assert max(map(len, text.splitlines())) <= 80
    assert ("--by" in options) == (command == "agg")
    assert [option for option in options if not re.search(f"`{option}[ `]", REFERENCE)] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_in_help_use_the_options_rightly(lath, command):
    examples = re.findall(r"^  lath ([^|\n]*)", lath(command, "--help").out.split("Examples:")[1], re.M)
    assert examples
    for example in examples:
        assert "No such file" in lath(*shlex.split(example), status=1).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("cut", "unknown command cut\n  did you mean cat?"),
        ("haed", "did you mean head?"),
        ("aggregate", "did you mean agg?"),
        ("join", "unknown command join\n  lath --help lists them"),
        ("trips.csv", "a command must come first"),
        ("--generate html", "man, bash, zsh and fish"),
        ("cat --wehre=id", "unknown option --wehre\n  did you mean --where?"),
        ("cat --col id", "did you mean --columns?"),
        ("cat --frobnicate", "lath cat --help lists them"),
        ("cat -c di", 'the nearest name is "id"'),
        ("cat --colour", "unknown option --colour"),
        ("cat -z", "unknown option -z"),
        ("cat --\x1b[2J", "unknown option --\\x1b[2J"),
        ("cat -n", "--limit: needs a value"),
        ("cat --trim=yes", "--trim: takes no value"),
        ("cat --by id", "--by: not an option of cat\n  it is for agg"),
        ("cat -n -1", 'expected a whole number, found "-1"'),
        ("cat -n 99999999999999999999", "expected a whole number"),
        ("cat -j 0", "above 0"),
        ("cat -d ab", "one ASCII character"),
        ("cat -o ''", "empty"),
        ("cat --format xml", 'found "xml"'),
        ("cat --format 1brc", "only for agg"),
        ("cat --type id", "COL=TYPE"),
        ("cat --type id=number", 'unknown type "number"'),
        ("cat --date-order ymd", "dmy or mdy"),
        ("cat --decimal ';'", "--decimal"),
        ("cat --header --no-header", "header"),
        ("cat --compat", "--compat is for writing Parquet"),
        ("cat --memory 1.5X", 'found "1.5X"'),
        ("convert --partition-by id --format parquet", "name it with -o"),
        ("convert --partition-by id -o out.csv", "is for writing Parquet"),
        ("cat -c id -c id", "given twice"),
        ("convert --partition-by id,id -o out", "twice"),
        ("convert --partition-by id -o out", "leaves no column"),
        ("agg", "needs something to compute"),
        ("agg --by id --min id --mean id --max id --format 1brc --sort id", "takes no --sort"),
        ("cat - -", "only once"),
        ("cat --schema -", "standard input"),
    ],
)
def test_wrong_usage(lath, arguments, message):
    result = lath(*shlex.split(arguments), stdin="id\n1\n", status=2)
    assert result.err.startswith("lath: ")
    assert message in result.err
    assert result.out == ""


def test_a_name_after_two_dashes_is_an_input(lath):
    Path("-n").write_text("a\n1\n")
    assert lath("count", "--", "-n").out == "1\n"


def test_notes_go_to_standard_error_unless_quiet(lath):
    noted, quiet = lath("cat", stdin="1,2\n3,4\n"), lath("cat", "-q", stdin="1,2\n3,4\n")
    assert noted.out == quiet.out == "column1,column2\n1,2\n3,4\n"
    assert re.fullmatch("lath: note: .*\n", noted.err)
    assert quiet.err == ""


@pytest.mark.parametrize("command", ["cat", "cat -o out.parquet", "tail"])
@pytest.mark.parametrize(
    "option",
    ["--compression zsdt", "--bloom cdoe", "--column-encoding cdoe=plain", "--column-encoding id=dleta"],
)
def test_a_mistyped_parquet_option_is_found_before_a_fault_at_the_end(lath, late_text, command, option):
    arguments = f"{command} --format parquet {option}".split()
    assert option.split()[0] in lath(*arguments, stdin=late_text + b"1,2,3,4\n", status=2).err


@pytest.mark.parametrize("count", [3, 12])
def test_a_bare_number_is_a_limit(lath, count):
    assert lath("head", f"-{count}", stdin="a\n" + "1\n" * 20).out == "a\n" + "1\n" * count
