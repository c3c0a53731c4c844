"""The man page in man, the completions in their shells, and their installation."""

import os
import re
import subprocess
from pathlib import Path

import pytest


def run(*command, **env):
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def complete_in_bash(line):
    words = ["lath", *line.split(" ")]
    script = 'source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _lath lath "${@: -1}" "${@: -2:1}"'
    return run("bash", "-c", script + '; echo "${COMPREPLY[@]}"', "-", *words).split()


def complete_in_fish(line):
    offered = run(
        "fish", "--no-config", "-c", "source script; complete -C $argv[1]", f"lath {line}", HOME=os.getcwd()
    )
    # Version 4 adds looser matches of its own.
    return [entry.split("\t")[0] for entry in offered.splitlines() if entry.startswith(line.split()[-1])]


def complete_in_zsh(line):
    """Only its line editor completes, so this types the line, and the key that inserts every match."""
    Path("_lath").symlink_to("script")
    Path(".zshrc").write_text(
        "fpath=($PWD $fpath); autoload compinit; compinit -u -D\n"
        "zle -C all complete-word _generic; zstyle ':completion:all:*' completer _all_matches _complete\n"
        "zstyle ':completion:all:*' insert true; bindkey '^I' all\n"
        'lath() { print -r -- "$@" > typed; exit }\n'
    )
    run(
        "zsh",
        "-c",
        'zmodload zsh/zpty; zpty z zsh -d; zpty -w z "$1"; zpty -r z >/dev/null; true',
        "-",
        f"lath {line}\t",
        ZDOTDIR=os.getcwd(),
        TERM="xterm",
    )
    return Path("typed").read_text().split()[line.count(" ") :]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("co", "convert count"),
        ("agg --me", "--mean --median --memory"),
        ("cat --me", "--memory"),
        ("cat --format t", "table tsv"),
        ("convert in.csv --compression s", "snappy"),
        ("--generate z", "zsh"),
    ],
)
def test_completions(lath, shell, line, offered):
    Path("script").write_text(lath("--generate", shell).out)
    complete = {"bash": complete_in_bash, "zsh": complete_in_zsh, "fish": complete_in_fish}[shell]
    assert sorted(complete(line)) == offered.split()


def test_the_man_page_has_every_option_and_example(lath):
    Path("lath.1").write_text(lath("--generate", "man").out)
    page = run("man", "--warnings", "-l", "lath.1", MANWIDTH="100", LC_ALL="C.UTF-8")
    commands = re.findall(r"^  (\w+)  ", lath("--help").out, re.M)
    assert len(commands) > 9
    for command in commands:
        options, examples = lath(command, "--help").out.split("Examples:\n")
        wanted = re.findall(r"--[\w-]+", options) + examples.splitlines()
        assert [text for text in wanted if text not in page] == []


def test_install(lath):
    run("cmake", "--install", lath.path.parent, "--prefix", "/opt/lath", DESTDIR=os.getcwd())
    prefix = Path("opt/lath")
    assert run(prefix / "bin/lath", "--version") == lath("--version").out
    places = {
        "man": "man/man1/lath.1",
        "bash": "bash-completion/completions/lath",
        "zsh": "zsh/site-functions/_lath",
        "fish": "fish/vendor_completions.d/lath.fish",
    }
    for name, place in places.items():
        assert (prefix / "share" / place).read_text() == lath("--generate", name).out
