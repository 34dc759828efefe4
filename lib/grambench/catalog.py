"""The jobs that grambench ships, each described once, and what a count of one asks for."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grambench.errors import UsageError, unknown
from grambench.options import (
    ENGINE_OPTIONS,
    SWITCH,
    WHOLE,
    Option,
    Options,
    by_name,
    choice,
    read_options,
    whole,
)
from grambench.text.letters import ALPHABETS, left_out_warning
from grambench.text.ngrams import SIZES, TOKENS, grams_by_block


@dataclass(frozen=True)
class Step:
    """One Hadoop job. The first reads the text, and each later one the output before it."""

    name: str
    python: str  # the MRJob, as module:class in jobs/
    native: Mapping[str, str]  # the Rust program's task for each role
    java: str  # the class in lib/java/ that sets up the job
    given: Mapping[str, str] = field(
        default_factory=dict
    )  # keys set to counters of the step before


@dataclass(frozen=True)
class JobKind:
    name: str  # its command, and its function in engines/python_counter.py
    summary: str
    examples: str
    options: Mapping[str, Option]
    columns: Mapping[str, str]  # of a row, with their pandas types: the key, its count, and more
    steps: tuple[Step, ...]
    # Only a job whose answer grows with its input has this. It gives the keys of a sample of
    # text, so that several reducers can share them evenly.
    sample_keys: Callable[[bytes, "Count"], Iterable[list[bytes]]] | None = None
    warning: Callable[[Callable[[str], int]], str | None] | None = None  # from step 1's counters

    @property
    def large(self) -> bool:
        return self.sample_keys is not None


LETTERS = JobKind(
    "letters",
    "Count letters, and give their frequencies.",
    examples="""\
  grambench letters -i book.txt
  grambench letters -i books -o counts -r 4 --no-combiner     on Hadoop
  grambench letters -i old.txt --encoding windows-1252 --alphabet all
""",
    options=by_name(
        Option("alphabet", choice(*ALPHABETS), "fold letters to a-z, or not", default="latin")
    ),
    columns={"letter": "str", "count": "int64", "frequency": "float64"},
    steps=(
        Step(
            "letter-count",
            python="letter_count:LetterCount",
            native={"mapper": "letters-map", "combiner": "letters-sum", "reducer": "letters-sum"},
            java="grambench.LetterCount",
        ),
        Step(
            "letter-frequency",
            python="letter_frequency:LetterFrequency",
            native={"mapper": "identity", "reducer": "letters-divide"},
            java="grambench.LetterFrequency",
            given={"grambench.letters.total": "Letters counted"},
        ),
    ),
    warning=lambda counter: left_out_warning(counter("Letters read"), counter("Letters left out")),
)

NGRAMS = JobKind(
    "ngrams",
    "Count word n-grams.",
    examples="""\
  grambench ngrams -i books -n 2 --top 50
  grambench ngrams -i books -n 1-5 --keep-case -o grams           into grams/1 to grams/5
  grambench ngrams -i books -n 5 --memory 256MB > 5-grams.tsv
  grambench ngrams -i books -o 3-grams -r 8 --cluster managed     on HDFS and YARN
""",
    options=by_name(
        Option(
            "n",
            whole(1, max(SIZES)),
            "tokens in a gram: 1 to 5, or a range such as 1-5",
            default=3,
            flags=("-n",),
        ),
        Option("tokens", choice(*TOKENS), "how a line is cut up", default="words"),
        Option("keep_case", SWITCH, "do not turn capitals into small letters"),
        Option("min_count", WHOLE, "leave out rarer grams", default=1, selects=True),
        Option("top", WHOLE, "keep only this many, the most frequent", selects=True),
    ),
    columns={"gram": "str", "count": "int64"},
    steps=(
        Step(
            "ngrams",
            python="ngrams:NGrams",
            native={
                "mapper": "ngrams-map",
                "combiner": "ngrams-combine",
                "reducer": "ngrams-reduce",
            },
            java="grambench.NGrams",
        ),
    ),
    sample_keys=lambda text, count: grams_by_block(
        [text], count["n"], count["tokens"], bool(count["keep_case"])
    ),
)

# A job of the user's own, of whose rows we know nothing.
OWN = JobKind("own", "", "", options={}, columns={}, steps=())

JOBS = {kind.name: kind for kind in (LETTERS, NGRAMS)}
JOB_OPTIONS = {name: option for kind in JOBS.values() for name, option in kind.options.items()}


@dataclass(frozen=True)
class Count:
    """Everything that decides the answer, besides the input. `request` makes one."""

    kind: JobKind
    values: Options

    @property
    def job(self) -> str:
        return self.kind.name

    def __getitem__(self, name: str) -> Any:
        return self.values.get(name)

    def options(self) -> Options:
        return {"job": self.job, **self.values}

    def flags(self, selects: bool | None = None) -> list[str]:
        """For a counting program: all of them, or those that do or do not select rows."""
        given = ((self.kind.options[name], value) for name, value in self.values.items())
        return [w for one, v in given if selects in (None, one.selects) for w in one.words(v)]


def request(job: str | None, given: Mapping[str, Any]) -> tuple[Count, Options]:
    """Check what was asked for, and part it into the count and the engine's options."""
    if job not in [*JOBS, None]:
        raise unknown("job", job, JOBS)
    kind = JOBS[job] if job else OWN
    given = {name: value for name, value in given.items() if value is not None}
    if misplaced := given.keys() & JOB_OPTIONS.keys() - kind.options.keys():
        name = min(misplaced)
        owner = next(other.name for other in JOBS.values() if name in other.options)
        raise UsageError(f"{name} is for the {owner} job.")
    options = read_options({**kind.options, **ENGINE_OPTIONS}, given)
    own = {name: options.pop(name, option.default) for name, option in kind.options.items()}
    for name in options:
        if ENGINE_OPTIONS[name].large_only and not kind.large:
            raise UsageError(f"The {kind.name} job has no use for {ENGINE_OPTIONS[name]}.")
    # A switch that is off is left out, so that runs from before it existed are of the same series.
    return Count(kind, {k: v for k, v in own.items() if v is not None and v is not False}), options


def sizes_in(n: object) -> Sequence[Any] | None:
    """The sizes that a range stands for, such as "1-5" or range(1, 6). None for any other value."""
    ends = re.fullmatch(r"(\d)-(\d)", n) if isinstance(n, str) else None
    sizes = range(int(ends[1]), int(ends[2]) + 1) if ends else n
    return sizes if isinstance(sizes, range | list | tuple) and sizes else None


def request_each(job: str, given: Mapping[str, Any]) -> tuple[dict[str, Count], Options]:
    """As `request`, with one count for each size of a range, named by it. Else the name is ""."""
    sizes = sizes_in(given.get("n"))
    asked = {str(n): {**given, "n": n} for n in sizes} if sizes else {"": given}
    checked = {name: request(job, values) for name, values in asked.items()}
    return {name: count for name, (count, _) in checked.items()}, [*checked.values()][0][1]
