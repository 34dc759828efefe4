"""What every engine provides, and what it is given."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grambench.catalog import Count
from grambench.corpus.inputs import Source
from grambench.errors import GrambenchError, UsageError
from grambench.formats import answers
from grambench.options import ENGINE_OPTIONS, Options
from grambench.system.measure import Usage
from grambench.system.workspace import Workspace

if TYPE_CHECKING:
    from grambench.formats.records import Job
    from grambench.hadoop.job.submit import Jvm


class Unavailable(GrambenchError):
    """An optional engine is not installed. A study skips its runs."""


@dataclass
class Run:
    count: Count
    options: Options
    source: Source
    workspace: Workspace
    output: Path  # an empty folder, for the part files
    logs: Path  # where the log of a failure is kept
    measured: bool = True  # whether memory is sampled
    progress: bool = False
    shows_words: bool = False  # whether what a user's program prints is passed on
    timeout_s: float | None = None
    remote_output: str | None = None  # where the answer stays, if it stays on a cluster
    remote_tmp: str | None = None
    force: bool = False
    jvm: "Jvm | None" = None  # a warm one, for Streaming jobs on the embedded runner
    jobs: "list[Job]" = field(default_factory=list)  # filled as jobs end, so a failure keeps them

    def deadline(self) -> float | None:
        return time.monotonic() + self.timeout_s if self.timeout_s else None


class Engine(ABC):
    name: str
    accepts: frozenset[str]  # the options that it can honour
    gives_answer = True

    def check(self, count: Count, options: Options) -> None:
        """Refuse a wrong request. This is quick, and needs neither the input nor Java."""
        if unfit := options.keys() - self.accepts:
            raise UsageError(f"The {self.name} engine cannot honour {ENGINE_OPTIONS[min(unfit)]}.")

    def require(self, options: Options) -> None:  # noqa: B027
        """Raise if a program that the engine needs is missing."""

    @abstractmethod
    def version(self) -> str:
        """A version that changes with the engine's own source, and with nothing else."""

    def runs_on(self, options: Options) -> dict[str, str]:
        """The versions of what it will use, as far as they are known before anything starts."""
        return {}

    def resolve(self, count: Count, options: Options, input_bytes: int) -> Options:
        """The options as they really apply, with the defaults filled in."""
        return options

    def prepare(self, run: Run) -> dict[str, str]:
        """Do what a run needs but is not timed for. Return the versions that this reveals."""
        return {}

    @abstractmethod
    def run(self, run: Run) -> Usage:
        """Fill `run.output`, and return what the timed part used."""

    def pairs(self, folder: Path) -> Iterator[tuple[Any, Any]]:
        """The keys and values of an answer that this engine wrote."""
        for line in answers.rows(folder):
            key, _, value = (
                line.decode(errors="backslashreplace").removesuffix("\n").partition("\t")
            )
            yield key, value
