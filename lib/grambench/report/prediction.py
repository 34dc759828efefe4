"""What the model says of a reader's own disk, input and workers."""

from collections.abc import Sequence

import pandas as pd

from grambench.analysis import scaling
from grambench.analysis.model import MOST_WORKERS, Workers
from grambench.analysis.results import Series
from grambench.analysis.scaling import Program, Race
from grambench.analysis.stats import number
from grambench.analysis.wording import engine_words
from grambench.errors import UsageError
from grambench.options import RATE, SIZE, WHOLE, Option, by_name, whole
from grambench.units import format_seconds, format_size

QUESTION = by_name(
    Option("size", SIZE, "the input"),
    Option("disk", RATE, "what each disk reads in a second"),
    Option("workers", whole(1, MOST_WORKERS), "how many machines"),
    Option("worker_cores", WHOLE, "the cores of each"),
    Option("network", RATE, "what each receives in a second"),
)


def workers_words(on: Workers) -> str:
    cores = int(on.cores / on.number)
    each = "one core" if cores == 1 else f"{cores} cores"
    return (
        f"Each worker has {each} as fast as this study's, "
        f"a disk of {format_size(on.disk)}/s and a network of {format_size(on.network)}/s."
    )


def assumptions(races: Sequence[Race]) -> str:
    return (
        "The job's master takes one of the cores, and each other core gets one long map. "
        f"The single core has one such disk. {doubts([race.hadoop for race in races])}"
    ).strip()


def doubts(programs: Sequence[Program]) -> str:
    said = []
    if hidden := [one.name for one in programs if one.takes_cores_to_keep_up]:
        said.append(
            f"Slow disks hid how fast a core counts {' and '.join(hidden)}, so the cores are taken "
            "to keep up with any disk; a run without `disk` would tell."
        )
    if small := [one.name for one in programs if one.mostly_start_up]:
        said.append(f"Mostly start-up, and too small to predict from: {', '.join(small)}.")
    return " ".join(said)


def _row(race: Race, size: int, on: Workers) -> dict[str, object]:
    hadoop, core = race.on_hadoop(on), race.on_one_core(on.disk)
    return {
        "job": race.hadoop.job,
        "engine": race.hadoop.series[0].engine,
        "hadoop_s": hadoop.seconds(size),
        "one_core_s": core and core.seconds(size),
        "pays_from_bytes": core and hadoop.overtakes(core),
    }


def _sentence(race: Race, size: int, on: Workers) -> str:
    hadoop, core = race.on_hadoop(on), race.on_one_core(on.disk)
    engine = engine_words(race.hadoop.series[0].engine, True)
    words = f"{race.hadoop.job.capitalize()}: {engine} takes {format_seconds(hadoop.seconds(size))}"
    if not core:
        return f"{words}."
    gain, even = core.seconds(size) / hadoop.seconds(size), hadoop.overtakes(core)
    change = f"{number(gain)}× faster" if gain >= 1 else f"{number(1 / gain)}× slower"
    words += (
        f", and {engine_words(race.core[0].engine, False)} {format_seconds(core.seconds(size))}"
    )
    pays = f"pays from {format_size(even)}" if even < float("inf") else "pays at no size"
    return f"{words}. The cluster is {change}, and {pays}."


def predict(series: Sequence[Series], size: int, on: Workers) -> tuple[pd.DataFrame, list[str]]:
    """A row for each job that the runs can speak for, and the same in sentences."""
    every = scaling.races(series)
    if not (entered := [race for race in every if not race.hadoop.mostly_start_up]):
        raise UsageError(
            "A prediction needs runs on YARN that are more than start-up, and these have none. "
            "The experiments `crossing` and `disks` make some."
        )
    workers = "one worker" if on.number == 1 else f"{on.number} workers"
    lines = [f"Predicted for {format_size(size)} on {workers}. {workers_words(on)}"]
    lines += [_sentence(race, size, on) for race in entered]
    lines += [assumptions(every), scaling.error_words(scaling.checks(series))]
    return pd.DataFrame(_row(race, size, on) for race in entered), lines
