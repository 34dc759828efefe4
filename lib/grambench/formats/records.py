"""The run record: one JSON file a run. docs/formats.md describes its fields."""

import hashlib
import json
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    ValidationError,
)

from grambench.errors import GrambenchError
from grambench.system.files import write_atomically

FORMAT = 1  # of run records and experiment files; study.json has a number of its own
BUSY_CORES = 0.75  # with more than this in use by other programs, a run's time is doubtful
OWN_COMMAND = "command"  # the option `program` in a record of `grambench exec`
Counters = dict[str, dict[str, int]]  # group, name, number; named as Hadoop prints them


class Stored(BaseModel):
    # A record keeps fields that this release lacks.
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)


AnyStored = TypeVar("AnyStored", bound=Stored)


class Task(Stored):
    """One attempt at a task. Times are seconds after the job was submitted."""

    attempt: str
    kind: Literal["map", "reduce"]
    status: str  # succeeded, failed or killed
    node: str | None = None  # worker-1, worker-2, ...: never a host name
    start_s: float | None = None
    shuffle_end_s: float | None = None
    end_s: float | None = None
    input_records: int | None = None
    input_bytes: int | None = None  # a map's read bytes, a reducer's shuffled bytes


def task_seconds(task: Task) -> float:
    return 0 if task.start_s is None or task.end_s is None else task.end_s - task.start_s


def most_at_once(tasks: Iterable[Task]) -> int:
    steps = sorted(s for t in tasks for s in ((t.start_s or 0, 1), (t.end_s or 0, -1)))
    return max([1, *accumulate(step for _, step in steps)])


class Job(Stored):
    """One Hadoop job. The fields from `map_counters` on need YARN's job history."""

    name: str
    wall_s: float
    splits: int | None = None
    reducers: int | None = None
    counters: Counters = {}
    cpu_s: float | None = None
    peak_rss_bytes: int | None = None
    settings: dict[str, str] = {}
    task_span_s: float | None = None  # embedded: from the first task's start to the last one's end
    warm: bool = False  # whether it ran in a JVM that had run a job before
    protocol: Literal["json"] | None = None  # of an MRJob that sends its records as JSON
    api: Literal["old", "new"] | None = None  # of a user's jar, where its classes use only one
    map_counters: Counters | None = None
    reduce_counters: Counters | None = None
    tasks: list[Task] | None = None
    queue_s: float | None = None  # from submission until the application master started
    launched_s: float | None = None  # ... until it could run tasks
    finished_s: float | None = None  # ... until the job had committed its output
    uber: bool | None = None

    def counter(self, name: str, side: Literal["map", "reduce"] | None = None) -> int | None:
        """A counter by its name, in whichever group."""
        groups = {None: self.counters, "map": self.map_counters, "reduce": self.reduce_counters}
        return next((group[name] for group in (groups[side] or {}).values() if name in group), None)


class Input(Stored):
    name: str
    files: int
    bytes: int
    digest: str | None = None
    language: str | None = None
    synthetic: bool = False
    repeated: bool = False


class Answer(Stored):
    digest: str
    rows: int
    part_bytes: list[int]
    letters: dict[str, int] | None = None
    top: list[tuple[str, int]] | None = None
    # Of a job whose rows we do not know:
    first_rows: list[str] | None = None  # in sorted order
    checksum: int | None = None  # the same for its rows in any order


class Machine(Stored):
    cpu: str
    cores: int
    memory_bytes: int
    # One name, such as "AMD EPYC", covers several generations.
    cpu_family: str | None = None
    cpu_model: str | None = None
    vector_instructions: list[str] | None = None

    def may_be(self, other: "Machine") -> bool:
        """Whether the two agree in all that both records tell."""
        ours, theirs = (one.model_dump(exclude_none=True) for one in (self, other))
        return ours | theirs == theirs | ours


class Setting(Stored):
    """What a study runs on. `corpus` is a folder's name, or None for synthetic text."""

    corpus: str | None = None
    scale: PositiveFloat | None = None  # without one, each experiment has its own
    cluster: str = "embedded"
    engine: str | None = None  # takes the place of every configuration's
    settings: dict[str, str] = {}  # Hadoop keys, on top of every configuration's


class Record(Stored):
    format: int = FORMAT
    configuration: str | None = None  # None for a single count
    setting: Setting | None = None
    engine: str
    cluster: str | None = None
    options: dict[str, Any]
    status: Literal["ok", "failed", "wrong", "skipped"]
    reason: str | None = None
    differences: list[tuple[str, str]] = []  # of a wrong answer: its first rows, and the right ones
    wall_s: NonNegativeFloat | None = None
    cpu_s: float | None = None
    peak_rss_bytes: NonNegativeInt | None = None
    memory_samples: list[tuple[float, int]] | None = None  # seconds, resident bytes
    busy_cores: float | None = None  # what other programs used just before the run
    stolen_s: float | None = None  # CPU time that the hypervisor gave to other machines
    jobs: list[Job] = []
    input: Input | None = None
    answer: Answer | None = None
    repetition: int = 1
    sitting: str | None = None  # when the command or the cell that made the run began
    round: int | None = None  # runs of one sitting and round ran side by side
    started: str
    machine: Machine
    versions: dict[str, str]  # "engine" follows the engine's own source


def write_record(record: Record, path: Path) -> None:
    write_atomically(path, record.model_dump_json() + "\n")


def read_record(path: Path) -> Record:
    return read_stored(path, Record, "a run record")


def read_stored(path: Path, model: type[AnyStored], what: str, newest: int = FORMAT) -> AnyStored:
    try:
        data = json.loads(path.read_bytes())
        require_known_format(path, data, newest)
        return model.model_validate(data)
    except ValueError as error:
        problem = first_problem(error) if isinstance(error, ValidationError) else error
        raise GrambenchError(f"{path} is not {what}: {problem}.") from None


def require_known_format(path: Path, data: Any, newest: int = FORMAT) -> None:
    """This comes before all other checks, since a later format may fail any of them."""
    number = data.get("format") if isinstance(data, dict) else None
    if isinstance(number, int) and number > newest:
        raise GrambenchError(f"{path} has format {number}; upgrade grambench to read it.")


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message


def run_key(record: Record) -> str:
    """A digest of a run's program, options, input, cluster and machine.

    Runs of a configuration are repetitions of one another only where this is equal.
    """
    versions = ["engine", "rules", "java", "set-up"]
    if record.cluster != "dataproc":  # which tells it only once it is made; its image is an option
        versions.append("hadoop")
    facts = [record.engine, record.cluster, record.options, record.input and record.input.digest]
    facts += [record.machine.model_dump(exclude_none=True), *map(record.versions.get, versions)]
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:16]


def group_series(records: Iterable[Record]) -> list[list[Record]]:
    """Records as lists of repetitions, the series that ran last at the end."""
    series: dict[tuple[str | None, str], list[Record]] = {}
    for record in sorted(records, key=lambda record: record.started):
        key = record.configuration, run_key(record)
        series[key] = [*series.pop(key, []), record]
    return list(series.values())
