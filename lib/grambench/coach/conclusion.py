"""What `tune` says at its end."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from grambench.advice.explain import Explanation, explain_record
from grambench.analysis.comparison import Comparison
from grambench.analysis.results import Results, Series
from grambench.analysis.wording import quantity
from grambench.coach.changes import PACK
from grambench.coach.search import EXPERIMENT, UNTUNED, Progress
from grambench.formats.records import BUSY_CORES
from grambench.hadoop.job.failure import as_shown
from grambench.options import Options
from grambench.system.console import columns

IN_THE_DRIVER = "`job.setInputFormatClass(CombineTextInputFormat.class)` in the driver"
GO_ON = "The same command goes on from here."


def conclusion(results: Results, progress: Progress, command: Callable[[Options], str]) -> str:
    """`command` gives the `grambench job` with some options."""
    steps = [one for one in results.of(EXPERIMENT) if one.name.startswith("step-")]
    best = next((one for one in reversed(steps) if one.ok), results[f"{EXPERIMENT}/{UNTUNED}"])
    parts = [
        _waterfall(steps),
        [as_shown(f"Dropped: {label}. {why}") for label, why in progress.dropped.items()],
        _code_advice(best, PACK in progress.dropped),
        _verdict(steps, progress, command),
    ]
    return "\n\n".join(text for part in parts if (text := "\n".join(part)))


def _waterfall(steps: list[Series]) -> list[str]:
    if not (steps and all(one.ok for one in steps)):
        return []
    runs = [run for one in steps for run in one.ok]
    busy = any((run.busy_cores or 0) > BUSY_CORES for run in runs)
    metrics = {"wall_s": "time", "cpu_s": "CPU time"} if busy else {"wall_s": "time"}
    effects = ["", *(Comparison(after, before).words for before, after in pairwise(steps))]
    rows = [["change", *metrics.values(), "against the row above"]]
    for one, effect in zip(steps, effects, strict=True):
        rows.append([one.label, *(quantity(one.mean(m), m) for m in metrics), effect])
    lines = columns(rows, left=len(rows[0]))
    if busy:
        lines.append("The machine was busy. CPU time suffers less from that than time does.")
    return lines


def _code_advice(best: Series, packing_dropped: bool) -> Iterator[str]:
    advice = []
    for one in explain_record(best.typical).advice:
        if "--pack" in one.options and packing_dropped and best.typical.jobs[0].api == "new":
            one = replace(one, change=IN_THE_DRIVER)  # which overrules the key that --pack sets
        if one.change:
            advice.append(one)
    if advice:
        yield "What only a change of your code would give:"
        for line in filter(None, Explanation([], advice).lines()):
            yield textwrap.fill(line, 96, initial_indent="  ", subsequent_indent="     ")


def _verdict(
    steps: list[Series], progress: Progress, command: Callable[[Options], str]
) -> Iterator[str]:
    if progress.untried:
        yield f"The budget left no time to try: {'; '.join(progress.untried)}. {GO_ON}"
    if not steps:
        yield "Nothing that was tried helped." if progress.untried else "Nothing helped."
        return
    bad = (run for one in steps for run in one.records if run.status == "wrong" or not one.ok)
    if wrong := next(bad, None):
        yield as_shown(f"A run that was to confirm the gain went wrong. {wrong.reason}")
        yield "`grambench check` tells whether the job's answer is steady."
        return
    found = Comparison(steps[-1], steps[0])
    if not found.ratio:
        yield f"The budget ended before the gain was confirmed. {GO_ON} The best so far:"
    elif found.ratio.high >= 1:
        yield f"Nothing helped for sure: in new runs, the best of the search is {found.words}."
        return
    else:
        yield f"Tuned, the job is {found.words}, with the same rows. Run it as:"
    yield f"  {command(progress.options)}"
    if any(change.name == "reducers" for change in progress.kept):
        yield "Each reducer sorts its own file, so the order of the rows changes."
    gains = {after.label: Comparison(after, before).ratio for before, after in pairwise(steps)}
    if unsure := [label for label, gain in gains.items() if gain and gain.high >= 1]:
        yield f"These changes showed no clear gain of their own: {'; '.join(unsure)}."
