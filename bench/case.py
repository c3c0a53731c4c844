"""A table in one form, and the work to do on it."""

from dataclasses import dataclass

from rig import Rig
from task import Task, Work

PARQUET = "pyarrow.parquet"
MEMORY_LIMIT, WIDE_MEMORY_LIMIT, LIMITED_THREADS = 128 * 10**6, 256 * 10**6, 2


@dataclass(frozen=True)
class Case:
    table: str
    form: str  # as `Inputs.get` takes it
    work: Work

    def task(self, rig: Rig) -> Task:
        output = rig.scratch / f"output{self.work.suffix}"
        return Task(rig.inputs.get(self.table, self.form), self.work, output, rig.threads)

    @property
    def has_flat_memory(self) -> bool:
        work = self.work
        return not work.in_memory and (not work.query or work.query.few_groups)

    def most_bytes(self, rig: Rig) -> int:
        """Zero where no limit is promised."""
        if not self.has_flat_memory or rig.threads > LIMITED_THREADS:
            return 0
        if self.work.profiles or self.work.partition_by:
            return 0
        return WIDE_MEMORY_LIMIT if self.table == "wide" else MEMORY_LIMIT
