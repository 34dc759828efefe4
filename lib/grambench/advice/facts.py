"""What a job's counters and tasks say of its time, for the advice to reason from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grambench.formats.disks import cores_of
from grambench.formats.records import Job, Record, Task, most_at_once, task_seconds

OWN_ENGINES = ("hadoop", "hadoop-java", "hadoop-native")
OLD_API = "Hadoop's old API (org.apache.hadoop.mapred)"
LOCAL_MAPS = "mapreduce.local.map.tasks.maximum"
# Rough costs, for what a record does not time.
EMBEDDED_START_S = 2.5  # a job on the embedded runner, before any work
YARN_START_S = 15.0
EMBEDDED_TASK_S = 0.25  # starting one task
YARN_TASK_S = 2.0


@dataclass(frozen=True)
class Phases:
    """Stretches of a job's time that follow one another, and add up to the whole."""

    waiting_s: float  # for the application master
    start_up_s: float  # before the first task, and after the last
    map_s: float
    shuffle_s: float  # only what goes on after the last map
    reduce_s: float


@dataclass(frozen=True)
class Facts:
    job: Job
    record: Record | None = None  # None for a history file

    @property
    def options(self) -> dict[str, Any]:
        """Our options, where the job is one of ours."""
        return self.record.options if self.record and self.record.engine in OWN_ENGINES else {}

    @property
    def program(self) -> str | None:
        """Where the job is the user's and we ran it: mrjob, scripts or jar."""
        if not self.record or self.record.engine in OWN_ENGINES:
            return None
        return str(self.record.options.get("program", "jar"))

    @property
    def streams(self) -> bool:
        """Whether each task is a JVM and a program beside it."""
        return bool(self.record and self.record.engine != "hadoop-java" and self.program != "jar")

    @property
    def api(self) -> str | None:
        """Which of Hadoop's two Java APIs the job uses, if that is known. Their keys differ."""
        if self.streams:
            return "old"
        return "new" if self.options else self.job.api

    @property
    def embedded(self) -> bool:
        return bool(self.record and self.record.cluster == "embedded")

    def count(self, name: str) -> int:
        return self.job.counter(name) or 0

    def succeeded(self, kind: str) -> list[Task]:
        tasks = self.job.tasks or []
        return [task for task in tasks if task.kind == kind and task.status == "succeeded"]

    @cached_property
    def phases(self) -> Phases | None:
        timed = [t for t in self.job.tasks or [] if t.start_s is not None and t.end_s is not None]
        if not timed:
            return None
        first = min(task.start_s or 0 for task in timed)
        # A speculative twin may be killed after its phase is over.
        timed = [task for task in timed if task.status != "killed"] or timed
        mapped = max([first, *(task.end_s or 0 for task in timed if task.kind == "map")])
        reducers = [task for task in timed if task.kind == "reduce"]
        last = max([mapped, *(task.end_s or 0 for task in reducers)])
        # Reducers may run in waves, so their time is shared out, not cut at the last shuffle.
        shuffling = sum(
            max(0, (t.shuffle_end_s or 0) - max(mapped, t.start_s or 0)) for t in reducers
        )
        reducing = sum(map(reduce_seconds, reducers))
        shuffle = (last - mapped) * shuffling / (shuffling + reducing) if shuffling else 0
        waiting = min(self.job.queue_s or 0, first)
        start_up = max(self.job.wall_s, last) - (last - first) - waiting
        return Phases(waiting, start_up, mapped - first, shuffle, last - mapped - shuffle)

    @property
    def timed(self) -> bool:
        return self.phases is not None or self.job.task_span_s is not None

    @property
    def start_up_s(self) -> float:
        """Measured where the tasks were timed, and otherwise the usual cost."""
        job = self.job
        if self.phases:
            return self.phases.start_up_s
        if job.task_span_s is not None:
            return max(0, job.wall_s - job.task_span_s)
        return min(job.wall_s, EMBEDDED_START_S if self.embedded else YARN_START_S)

    @property
    def work_s(self) -> float:
        """From the first task's start to the last one's end."""
        return self.job.wall_s - self.start_up_s - (self.phases.waiting_s if self.phases else 0)

    @property
    def task_start_s(self) -> float:
        return EMBEDDED_TASK_S if self.embedded or self.job.uber else YARN_TASK_S

    @cached_property
    def slots(self) -> int:
        """How many tasks can work at once, as far as the run shows."""
        if self.job.uber:
            return 1
        if self.embedded and (most := self.job.settings.get(LOCAL_MAPS, "")).isdecimal():
            return int(most)
        if self.record and self.record.cluster in ("embedded", "managed"):
            return cores_of(self.record)
        return most_at_once([*self.succeeded("map"), *self.succeeded("reduce")])

    @property
    def map_slots(self) -> int:
        return min(self.slots, self.job.splits or 1)

    @property
    def reads_input(self) -> bool:
        """Whether the job reads the run's input, and not an earlier job's output."""
        return self.record is None or self.job is self.record.jobs[0]

    @property
    def input_bytes(self) -> int:
        if self.reads_input and self.record and self.record.input:
            return self.record.input.bytes
        read = sum(task.input_bytes or 0 for task in self.succeeded("map"))
        return read or self.count("Bytes Read")


def reduce_seconds(task: Task) -> float:
    """A reducer's time after its shuffle."""
    if task.shuffle_end_s is None or task.end_s is None:
        return task_seconds(task)
    return task.end_s - task.shuffle_end_s


@dataclass(frozen=True)
class Advice:
    kind: str  # stable: programs may rely on it
    saves_s: float  # an estimate
    evidence: str
    options: tuple[str, ...]  # each as it is typed, such as "-r 4"
    caveat: str = ""
    change: str = ""  # in place of options, where the remedy is a change to the program
