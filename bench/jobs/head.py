"""The time to the first rows of a huge CSV file."""

import statistics
from dataclasses import dataclass

from answers import WrongAnswerError
from contestants import run_process
from result import Result
from rig import Rig

ROUNDS = 21
REAL_BYTES = 16 << 20


@dataclass(frozen=True)
class HeadJob:
    """The floor is head(1). Past its start the file is a hole, which would take seconds to read."""

    name: str
    size: int
    most_seconds: float

    def measure(self, rig: Rig) -> Result:
        path = rig.scratch / "huge.csv"
        with rig.inputs.get("trips").path.open("rb") as rows, path.open("wb") as huge:
            huge.write(rows.read(REAL_BYTES))
            huge.truncate(self.size)
        commands = [[rig.build / "lath", "head", path], ["head", "-n", "11", path]]
        by_round = [[run_process(command) for command in commands] for _ in range(ROUNDS)]
        path.unlink()
        if any(ours.stdout != theirs.stdout for (_, ours), (_, theirs) in by_round):
            raise WrongAnswerError("lath gave a wrong answer")
        seconds, floor = (
            statistics.median(run.seconds for run, _ in runs) for runs in zip(*by_round, strict=True)
        )
        return Result(self.name, seconds, most_seconds=self.most_seconds, floors={"head(1)": floor})
