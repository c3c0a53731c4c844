"""Finds the peers that are worth timing on a task."""

import importlib
import importlib.metadata
import math
import sys
from collections.abc import Iterator

import pyarrow as pa

import peers
from answers import Check, WrongAnswerError, enter
from contestants import Contestant, Entry, Module, TooSlowError
from peers import crates
from rig import Rig
from task import Task

# A trial is stopped once it is this far behind the best so far, and is timed again if it ends this close.
STOP_RATIO, STOP_SLACK_SECONDS = 1.3, 0.03
FINAL_RATIO = 1.1
MOST_FINALISTS = 2


def candidates(task: Task, rig: Rig) -> Iterator[Contestant]:
    """The quick form tries only the first setting of each peer."""
    count = 1 if rig.quick else None
    for name in peers.MODULES:
        module = f"peers.{name}"
        for setting in importlib.import_module(module).settings(task)[:count]:
            yield Module(task, module, setting, f"{name} {importlib.metadata.version(name)} ({setting})")
    for setting in crates.settings(task)[:count]:
        yield crates.Crates(task, rig.rust, setting)


def try_peers(task: Task, rig: Rig, is_right: Check, stops: bool) -> list[Entry]:
    """One trial of each setting of each peer. Gives those that ended with the right answer.

    A peer's profile is not checked: each estimates its own figures in its own way.
    """
    entries: list[Entry] = []
    for peer in candidates(task, rig):
        best = min((entry.trial.seconds for entry in entries), default=math.inf)
        limit = best * STOP_RATIO + STOP_SLACK_SECONDS if entries and stops else 0
        try:
            entries.append(enter(peer, None if task.work.profiles else is_right, limit))
        except TooSlowError:
            continue
        except (WrongAnswerError, ChildProcessError, pa.ArrowException) as reason:
            print(f"{peer.label} is left out on {task.source.path.name}: {reason}", file=sys.stderr)
    return entries


def finalists(entries: list[Entry]) -> list[Entry]:
    ranked = sorted(entries, key=lambda entry: entry.trial.seconds)[:MOST_FINALISTS]
    return [entry for entry in ranked if entry.trial.seconds <= ranked[0].trial.seconds * FINAL_RATIO]
