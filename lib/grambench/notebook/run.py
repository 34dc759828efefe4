"""One run, as `run_job` gives it to its caller. docs/notebooks.md is the manual."""

import html
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from grambench.advice.explain import explain_record
from grambench.analysis.wording import input_words, quantity
from grambench.catalog import JOBS
from grambench.count import comparer, rows
from grambench.formats.counters import MAIN_COUNTERS, shown_counters
from grambench.formats.disks import in_full, limit_words
from grambench.formats.records import Record
from grambench.notebook import pictures
from grambench.notebook.output import Bundle, Lines, Table, markup, paragraphs, table_html
from grambench.options import ENGINE_OPTIONS

TASKS = {
    "Map tasks": "one for each split of the input",
    "Reduce tasks": "each writes one file of the answer",
}


class JobRun:
    """A run that has ended. `record` is all that was measured; `answer` is a DataFrame."""

    def __init__(self, name: str, record: Record, answer: pd.DataFrame | None = None) -> None:
        self.name, self.record = name, record
        self._whole = answer is not None
        self.answer = Table(_kept_answer(record) if answer is None else answer)

    def __repr__(self) -> str:
        run = self.record
        where = f"Hadoop ({run.cluster})" if run.cluster else f"the {run.engine} engine"
        if any(job.warm for job in run.jobs):
            where = f"Hadoop ({run.cluster}, in a warm JVM)"
        if run.status != "ok":
            return f"{self.name} on {where}: {run.status}. {run.reason}"
        words = f"{self.name} took {quantity(run.wall_s, 'wall_s')} on {where}"
        words = f"{words}, for {input_words([run])}. {limit_words([run])}".rstrip()
        if run.answer:
            words += f" Its answer has {run.answer.rows:,} rows."
            if run.configuration and run.options.get("job") in JOBS:
                words += " It agrees with our reference."
        return words

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        return Lines([repr(self)])._repr_mimebundle_()

    @property
    def counters(self) -> Table:
        """Hadoop's main counters and the job's own, with a column for each Hadoop job."""
        jobs = self.record.jobs
        about = TASKS | MAIN_COUNTERS
        if self.record.options.get("blocks"):
            about["Map input records"] = "pieces that the mappers read: blocks of many lines"
        columns = [
            {"Map tasks": job.splits, "Reduce tasks": job.reducers} | shown_counters(job)
            for job in jobs
        ]
        table = pd.DataFrame(columns, [job.name for job in jobs]).T.astype("Int64")
        table["meaning"] = [about.get(name, "the job's own counter") for name in table.index]
        return Table(table.rename_axis("counter"))

    @property
    def flow(self) -> Figure | Lines:
        """How many records went from each stage to the next."""
        return pictures.flow(self.name, self.record) or Lines([f"{self.name} has no counters."])

    @property
    def timeline(self) -> Figure | Lines:
        return pictures.timeline(self.name, self.record) or Lines([repr(self)])

    @property
    def advice(self) -> Lines:
        """Where the time went, and what would help, as `grambench explain` says it."""
        found = explain_record(self.record)
        advice = [replace(one, options=tuple(map(_keyword, one.options))) for one in found.advice]
        return Lines(filter(None, replace(found, advice=advice).lines()))

    def beside(self, *others: "JobRun") -> "Comparison":
        """The runs side by side, and whether their answers are the same."""
        runs = [self, *others]
        table = pd.concat([_column(run) for run in runs], axis="columns")
        table.columns = pd.Index([run.name for run in runs])
        differences = [_difference(self, other) for other in others]
        slowed = in_full(*(run.record for run in runs))
        table = Table(table.rename_axis("measure"))
        return Comparison(table, list(filter(None, differences)), slowed)


class Comparison:
    def __init__(self, table: Table, differences: list[str], note: str) -> None:
        self.table, self.same_answer = table, not differences
        self._notes = [note] if note else []
        self._verdict = differences or ["The answer is the same."]

    def __repr__(self) -> str:
        return "\n".join([self.table.to_string(na_rep=""), *self._notes, *self._verdict])

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        verdict = "".join(f"<p><b>{html.escape(line)}</b></p>" for line in self._verdict)
        return markup(table_html(self.table) + paragraphs(self._notes) + verdict, repr(self))


def _kept_answer(record: Record) -> pd.DataFrame:
    """A study keeps every letter's count, but only the commonest grams."""
    answer = record.answer
    if answer and answer.letters is not None:
        table = pd.DataFrame(list(answer.letters.items()), columns=["letter", "count"])
        return table.assign(frequency=table["count"] / table["count"].sum())
    return pd.DataFrame(answer and answer.top or [], columns=["gram", "count"])


def _column(run: JobRun) -> "pd.Series[Any]":
    record = run.record
    found: dict[Any, Any] = {"Time": quantity(record.wall_s, "wall_s")}
    if any(job.warm for job in record.jobs):
        found["Time"] += " (warm)"
    found["Peak of memory"] = quantity(record.peak_rss_bytes, "peak_rss_bytes")
    found["Rows in the answer"] = record.answer and record.answer.rows
    if record.jobs:  # summed over its jobs
        found |= run.counters.drop(columns="meaning").sum(axis="columns", min_count=1).to_dict()
    return pd.Series(found, dtype=object)


def _keyword(option: str) -> str:
    """One option of a piece of advice as `run_job` takes it, such as `reducers=4` for `-r 4`."""
    flag, _, value = option.partition(" ")
    if flag == "-D":
        key, _, value = value.partition("=")
        return f"settings={{{key!r}: {value!r}}}"
    names = {one.flag: one.name for one in ENGINE_OPTIONS.values()}
    name = names.get(flag, flag.removeprefix("--"))
    if not value:
        return f"{name[3:]}=False" if name.startswith("no-") else f"{name}=True"
    return f"{name}={value}" if value.isdecimal() else f'{name}="{value}"'


def _rows(run: JobRun) -> list[bytes]:
    return sorted(starmap(rows.row, run.answer.iloc[:, :2].itertuples(index=False)))


def _values(own: list[bytes]) -> list[str]:
    return [row.decode().rstrip("\n").split("\t", 1)[-1] for row in own[:3]] or ["nothing"]


def _gap(found: comparer.Difference) -> float:
    """How far apart a key's two numbers are, as a share of the larger."""
    with suppress(ValueError, ZeroDivisionError):
        (a,), (b,) = (map(float, _values(side)) for side in (found.ours, found.theirs))
        return abs(a - b) / max(abs(a), abs(b))
    return 0


def _in_short(value: str) -> str:
    with suppress(ValueError):
        return f"{float(value):.12g}"
    return value[:80]


def _difference(one: JobRun, other: JobRun) -> str | None:
    first, second = one.record.answer, other.record.answer
    if not (first and second):
        return f"{other.name if first else one.name} has no answer to compare."
    if first.digest == second.digest:
        return None
    if not (one._whole and other._whole):
        return f"The answers of {one.name} and {other.name} are not the same, byte for byte."
    ours, theirs = _rows(one), _rows(other)
    if not (changed := list(comparer.differences(ours, theirs))):
        return None
    keys = {row.partition(b"\t")[0] for row in (*ours, *theirs)}
    worst = max(changed, key=_gap)
    here, there = (", ".join(map(_in_short, _values(side))) for side in (worst.ours, worst.theirs))
    if not worst.key:
        return f"The answer changed: {one.name} has {here}, but {other.name} has {there}."
    return (
        f"The answer changed, for {len(changed):,} of {len(keys):,} keys. "
        f"For {worst.key.decode()[:80]!r}, {one.name} has {here}, but {other.name} has {there}."
    )
