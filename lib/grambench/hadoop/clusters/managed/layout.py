"""How the managed cluster's workers share this machine's cores and memory."""

import os
from dataclasses import dataclass

from grambench.system.machine import core_count, memory_bytes
from grambench.units import MIB, format_size, so_many

MASTER_MB = 2048  # the container of a job's application master
TASK_MB = 2048  # that of a tuned task
SMALL_MB = 768  # that of either, where disks are slowed
ALWAYS_ALLOWED = 3  # so many workers may share fewer cores, to show how Hadoop survives losing one
SLOWED_ON_A_CORE = 4  # workers that wait for their disks leave the core to others


@dataclass(frozen=True)
class Layout:
    """Without `worker_cores`, the workers divide the whole machine among them."""

    workers: int = 1
    worker_cores: int | None = None
    disk: int | None = None  # the bytes a second that each worker can read
    copies: int | None = None  # of each block, if more than one

    def __str__(self) -> str:
        words = so_many(self.workers, "worker")
        if self.worker_cores:
            words += f" of {so_many(self.worker_cores, 'core')}"
        if self.disk:
            words += f", each disk slowed to {format_size(self.disk)}/s"
        if self.copies:
            words += f", each block on {self.copies} of them"
        return words

    @property
    def cores(self) -> int:
        return self.workers * self.worker_cores if self.worker_cores else core_count()

    def cores_of(self, worker: int) -> list[int]:
        """The cores that a worker, counted from 1, and all its tasks are held to."""
        every = sorted(os.sched_getaffinity(0))[: self.cores]
        return every if self.workers > len(every) else every[worker - 1 :: self.workers]

    @property
    def worker_mb(self) -> int:
        """A worker's room for containers. With fixed cores, more workers do not shrink it."""
        if self.worker_cores:
            return MASTER_MB + TASK_MB * self.worker_cores
        wanted = max(4096, (MASTER_MB + 2 * TASK_MB * core_count()) // self.workers)
        return min(wanted, _containers_mb() // self.workers) // self.step_mb * self.step_mb

    @property
    def step_mb(self) -> int:
        """YARN rounds each container up to a multiple of this."""
        return 256 if self.disk else 1024

    def problem(self) -> str | None:
        """Why this machine cannot hold it, if it cannot."""
        if self.workers > self._most_workers():
            cores = so_many(core_count(), "core")
            return f"This machine has {cores}, too few for {self}: at most {self._most_workers()}."
        if (self.copies or 1) > self.workers:
            return f"{self.copies} copies of a block need {self.copies} workers."
        least_mb = 2 * SMALL_MB if self.disk else MASTER_MB
        all_mb = self.worker_mb * self.workers
        if self.worker_mb < least_mb or not MASTER_MB + TASK_MB <= all_mb <= _containers_mb():
            return f"This machine has too little memory for {self}."
        return None

    def _most_workers(self) -> int:
        if self.worker_cores:
            return core_count() // self.worker_cores
        return SLOWED_ON_A_CORE * core_count() if self.disk else max(ALWAYS_ALLOWED, core_count())


def _containers_mb() -> int:
    """The rest of the memory is for the daemons, the page cache and the user."""
    return memory_bytes() * 6 // 10 // MIB
