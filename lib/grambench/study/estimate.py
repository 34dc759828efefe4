"""What a study will run, with a rough guess of its time and disk, without running anything."""

import math
import statistics
from collections.abc import Sequence
from contextlib import suppress

from grambench.advice.facts import EMBEDDED_START_S, YARN_START_S, YARN_TASK_S
from grambench.errors import GrambenchError
from grambench.formats.records import Record, run_key
from grambench.hadoop.clusters import cluster_for
from grambench.study.plan import Planned, clusters_of
from grambench.study.study import Study
from grambench.system.console import columns
from grambench.units import format_seconds, format_size

# Rough rates on two cores, in MB a second, for a job with few keys and for one with many.
# Earlier runs of a configuration come before them.
RATES = {
    "native": (3000, 60),
    "python": (40, 4),
    "hadoop": (40, 3),
    "hadoop-java": (60, 2),
    "hadoop-native": (100, 15),
}
OTHER_RATES = (5, 5)
ONE_RECORD_A_LETTER_RATE = 2


def _guess_seconds(one: Planned, size: int) -> float:
    options, kind = one.asked, one.count.kind
    rate = RATES.get(one.engine.name, OTHER_RATES)[kind.large]
    if not one.engine.gives_answer:
        rate = RATES["native"][0]
    if not kind.large and options.get("in_mapper_combiner") is False:
        rate = ONE_RECORD_A_LETTER_RATE
    fixed = 0.0
    if "cluster" in options:
        on_yarn = options["cluster"] != "embedded"
        fixed = (YARN_START_S if on_yarn else EMBEDDED_START_S) * max(1, len(kind.steps))
        if on_yarn and not options.get("pack", options.get("profile") != "stock"):
            fixed += YARN_TASK_S * (one.input.books or 0)
    reading_s = size / options.get("disk", math.inf) / options.get("workers", 1)
    return fixed + max(size / 1e6 / rate, reading_s)


def _scratch_bytes(one: Planned, size: int) -> int:
    """What one run holds on disk at its fullest: intermediate records, and the answer."""
    if one.count.kind.large:
        return size * int(one.count["n"] or 1) * (3 if "cluster" in one.asked else 1)
    return size * 8 if one.asked.get("in_mapper_combiner") is False else 0


def _missing(study: Study, one: Planned, last: Sequence[Record], each_s: float) -> int:
    """Making the input would take long, so it is taken to be what it was the last time."""
    repeats = 1 if study.once_beyond_s and each_s > study.once_beyond_s else study.repeats
    if last and last[-1].input:
        with suppress(GrambenchError):  # a plan needs neither Java nor the cluster
            one.settle(last[-1].input, last)
            return one.missing(repeats, study.once_beyond_s)
    return min(repeats, one.most_repeats or repeats)


def dry_run(study: Study, plan: Sequence[Planned], adding: int | None = None) -> str:
    """A table of the runs that are missing, or of `adding` more of each."""
    records, lines = study.folder.records(), []
    rows = [["configuration", "engine", "cluster", "input", "runs", "each"]]
    total_runs, total_s, scratch = 0, 0.0, 0
    inputs: dict[object, int] = {}
    for one in plan:
        if not one.has_input:
            lines.append(f"{one.id} is skipped: the corpus has no {one.input.language}/ folder.")
            continue
        size, key = study.corpus.expected_bytes(one.input), study.stored.plan.get(one.id)
        last = [run for run in records if run.configuration == one.id and run_key(run) == key]
        times = [run.wall_s or 0 for run in last if run.status == "ok" and not study.refusal]
        each = statistics.median(times) if times else _guess_seconds(one, size)
        runs = adding or _missing(study, one, last, each)
        cluster = one.asked.get("cluster", "")
        rows.append(
            [one.id, one.engine.name, cluster, format_size(size), str(runs), format_seconds(each)]
        )
        total_runs, total_s = total_runs + runs, total_s + runs * each
        inputs[one.input] = size
        if runs:
            scratch = max(scratch, _scratch_bytes(one, size))
            if cluster == "managed":
                inputs[one.input, cluster] = size  # its copy in HDFS
    disk = format_size(sum(inputs.values()) + scratch)
    lines.append(
        f"\n{total_runs} runs, roughly {format_seconds(total_s)} of timed work, and up to {disk} "
        "of temporary disk.\nMaking the inputs and checking the answers take extra time.\n"
        "Runs whose input has changed since will be repeated too."
    )
    lines += [
        line for name in clusters_of(plan) for line in cluster_for({"cluster": name}).dry_run()
    ]
    return "\n".join([*columns(rows, left=3), *lines])
