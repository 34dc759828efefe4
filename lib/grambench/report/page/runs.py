"""What the page says of runs: their counters, their dates, and how to repeat them."""

import shlex
from collections.abc import Sequence

from grambench.analysis.results import Results
from grambench.formats.figures import flat
from grambench.formats.records import Job, Record
from grambench.units import format_seconds


def counter_rows(job: Job) -> str:
    """The counters above 0 as text with tabs, which is a third the size of a table."""
    sides = [job.counters, *filter(None, [job.map_counters, job.reduce_counters])]
    lines = ["\t".join(["total", "maps", "reduces"][: len(sides)])]
    for group, counters in job.counters.items():
        for name in (name for name, value in counters.items() if value):
            values = [side.get(group, {}).get(name) for side in sides]
            lines.append("\t".join([*("" if v is None else f"{v:,}" for v in values), name]))
    return "\n".join(lines)


def options_words(run: Record) -> str:
    return ", ".join(f"{key}={value}" for key, value in flat(run.options).items())


def dates(runs: Sequence[Record]) -> str:
    first, last = min(run.started[:10] for run in runs), max(run.started[:10] for run in runs)
    return f"on {first}" if first == last else f"from {first} to {last}"


def total_time(runs: Sequence[Record]) -> str:
    return format_seconds(sum(run.wall_s or 0 for run in runs))


def run_command(results: Results, run: Record) -> str:
    return shlex.join(["grambench", "run", str(run.configuration), *_study_flags(results)])


def study_command(results: Results, experiment: str) -> str:
    words = ["grambench", "study", experiment, *_study_flags(results)]
    words += ["--repeats", str(results.study.repeats)]
    if results.study.once_beyond_s:
        words += ["--once-beyond", f"{results.study.once_beyond_s:g}"]
    return shlex.join(words)


def _study_flags(results: Results) -> list[str]:
    """For the study itself or, if that is closed, for one like it of the reader's."""
    if not results.study.closed:
        return ["--name", results.name]
    setting = results.study.setting
    words = ["--name", f"my-{results.name}", "--cluster", setting.cluster]
    if setting.scale:
        words += ["--scale", f"{setting.scale:g}"]
    if setting.engine:
        words += ["--engine", setting.engine]
    for key, value in setting.settings.items():
        words += ["-D", f"{key}={value}"]
    return words
