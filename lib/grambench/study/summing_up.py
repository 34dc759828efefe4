"""What `study` and `run` print at their end: the main counters, and the verdicts."""

import math
from collections.abc import Sequence

from grambench.analysis.comparison import UNDECIDED, Comparison
from grambench.analysis.results import Series, read_results
from grambench.analysis.verdicts import Verdict, judged, target_words
from grambench.analysis.wording import quantity
from grambench.formats.disks import in_full
from grambench.formats.folder import StudyFolder
from grambench.study.plan import Planned
from grambench.study.runner import Runner
from grambench.system.console import columns
from grambench.units import format_seconds, so_many

METRICS = {
    "wall_s": "time",
    "peak_rss_bytes": "memory",
    "splits": "splits",
    "map_output_records": "map output records",
    "spilled_records": "spilled records",
    "shuffle_bytes": "shuffled",
}


def counters_table(series: Sequence[Series]) -> list[str]:
    rows = [
        [one.id, *(quantity(one.mean(metric), metric) for metric in METRICS)]
        for one in series
        if one.ok and one.typical.jobs
    ]
    if not rows:
        return []
    head = "\nHadoop's main counters (each is summed over a run's jobs)"
    lines = [head, *columns([["configuration", *METRICS.values()], *rows])]
    runs = [one.typical for one in series if one.ok and one.typical.jobs]
    return [*lines, *filter(None, [in_full(*runs)])]


def summing_up(folder: StudyFolder, plan: Sequence[Planned]) -> str:
    results, ids = read_results(folder.name), [one.id for one in plan]
    lines = counters_table([results[name] for name in ids])
    own = [v for v in judged(results) if set(v.configurations) & set(ids)]
    if claims := [v for v in own if not v.hypothesis.target]:
        lines.append("\nVerdicts")
        for v in claims:
            why = f"({v.worst.obstacle})" if v.needs and v.worst.obstacle else v.needs
            lines.append(f"  {v.outcome:<11}{v.experiment}: {v.hypothesis.claim} {why}".rstrip())
    if goals := [target_words(v) for v in own if v.hypothesis.target]:
        lines += ["", *goals]
    return "\n".join(lines)


def _what_it_takes(verdict: Verdict, check: Comparison, runner: Runner) -> str:
    if absent := {one.id for one in check.of.sources + check.to.sources} - runner.plan.keys():
        return f"name the experiment {absent.pop().partition('/')[0]} too, to run them side by side"
    if not check.ratio:
        return "the two cannot be compared yet"
    if check.ratio.estimated:
        return f"{check.ratio}; an estimate gets no rounds of its own, so raise --repeats"
    if not (look := verdict.next_look(check)):
        return f"{check.ratio}, still too close to call at the last look"
    costs = {name: runner.cost_s(name, look - check.ratio.rounds) for name in check.configurations}
    if stuck := [name for name, cost in costs.items() if math.isinf(cost)]:
        return f"{check.ratio}; {stuck[0]} failed, or is not to be repeated"
    return f"{check.ratio}; its next look takes about {format_seconds(sum(costs.values()))}"


def left_open(runner: Runner) -> str:
    """What a study with a budget did not decide, and what that would take."""
    lines = [
        f"  {verdict.hypothesis.claim.rstrip('.')}: {' against '.join(check.configurations)}: "
        f"{_what_it_takes(verdict, check, runner)}."
        for verdict in runner.verdicts()
        if verdict.outcome == UNDECIDED and not verdict.hypothesis.withdrawn
        for check in verdict.checks
        if check.outcome == UNDECIDED
    ]
    if unrun := sum(not one.runs for one in runner.plan.values()):
        lines.append(f"  The budget ended before {so_many(unrun, 'configuration')} had a run.")
    if not lines:
        return "\nNo claim is left open."
    return "\n".join(["\nLeft open (the same command goes on from here)", *lines])
