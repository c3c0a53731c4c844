"""Finds the peers that are worth timing on a task."""

import importlib
import importlib.metadata
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import peers
from answers import Check, check_for, enter
from contestants import Contestant, Entry, Module, TooSlowError
from peers import crates
from rig import Rig
from task import Task

# A trial is stopped once it is this far behind the best so far.
STOP_RATIO, STOP_SLACK_SECONDS = 1.15, 0.01
RUNNER_UP_RATIO = 1.05


@dataclass(frozen=True)
class Trial:
    peer: Contestant
    seconds: float


def candidates(task: Task, rig: Rig) -> Iterator[Contestant]:
    """The quick form tries only the first setting of each peer."""
    count = 1 if rig.quick else None
    for name in peers.MODULES:
        module = f"peers.{name}"
        for setting in importlib.import_module(module).settings(task)[:count]:
            yield Module(task, module, setting, f"{name} {importlib.metadata.version(name)} ({setting})")
    for setting in crates.settings(task)[:count]:
        yield crates.Crates(task, rig.rust, setting)


def try_peers(task: Task, rig: Rig) -> list[Trial]:
    """One unchecked run of each setting of each peer."""
    trials: list[Trial] = []
    for peer in candidates(task, rig):
        limit = min(t.seconds for t in trials) * STOP_RATIO + STOP_SLACK_SECONDS if trials else 0
        try:
            trials.append(Trial(peer, peer.run(limit=limit).seconds))
        except TooSlowError:
            continue
        except ChildProcessError as reason:
            print(f"{peer.label} is left out on {task.source.path.name}: {reason}", file=sys.stderr)
    return trials


def finalists(trials: list[Trial], is_right: Check | None) -> list[Entry]:
    """The fastest, and the next if it is close. A wrong answer fails the job: it may have stopped others."""
    best, *others = sorted(trials, key=lambda trial: trial.seconds)
    close = [trial for trial in others[:1] if trial.seconds <= best.seconds * RUNNER_UP_RATIO]
    return [enter(trial.peer, is_right) for trial in (best, *close)]


def smallest_bytes(task: Task, rig: Rig) -> int:
    """The least output of any setting of any peer. Sizes do not vary, so they are kept with the inputs."""

    def note_size(peer: Contestant, path: Path) -> None:
        path.write_text(str(enter(peer, is_right()).output_bytes))

    is_right = cache(partial(check_for, task))
    notes = (
        rig.inputs.cached(f"sizes/{task.source.path.stem} by {peer.label}", partial(note_size, peer))
        for peer in candidates(task, rig)
    )
    return min(int(path.read_text()) for path in notes)
