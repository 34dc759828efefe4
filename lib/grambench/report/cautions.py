"""What was checked in a study, and what to be wary of."""

from collections import Counter

from grambench.analysis.comparison import REFUTED, SUPPORTED, UNDECIDED
from grambench.analysis.noise import ASSUMED_FOR_MEMORY, ASSUMED_FOR_TIME
from grambench.analysis.results import Results
from grambench.analysis.verdicts import verdicts
from grambench.analysis.wording import quantity
from grambench.formats.records import BUSY_CORES
from grambench.report.views import named_by, views_by_name
from grambench.units import so_many

BAD = ("failed", "wrong")


def totals(results: Results, only: str | None = None) -> list[str]:
    found = []
    if tally := Counter(verdict.outcome for verdict in verdicts(results, only)):
        counts = ", ".join(f"{tally[one]} {one}" for one in (SUPPORTED, REFUTED, UNDECIDED))
        found.append(f"Hypotheses: {counts}.")
    ours: Counter[str] = Counter()
    own: Counter[str] = Counter()  # of jobs whose right answer we cannot know
    for one in results.of(only):
        answers = ours if one.configuration and one.configuration.job else own
        answers.update(run.status for run in one.records if run.answer or run.status == "wrong")
    if ours:
        found.append(
            f"Counts checked against the reference: {ours['ok']} right, {ours['wrong']} wrong."
        )
    if own:
        found.append(
            "Your own job has no reference, so its answers were compared only with each other: "
            f"{own['ok']} agree with the first on their input, and {own['wrong']} differ."
        )
    return found


def failures(results: Results, only: str | None = None) -> dict[str, str]:
    """What went wrong, by configuration."""
    return {
        one.id: f"{len(bad)} of {len(one.records)} runs {bad[-1].status}. {bad[-1].reason or ''}"
        for one in results.of(only)
        if (bad := [run for run in one.records if run.status in BAD])
    }


def cautions(results: Results, only: str | None = None) -> list[str]:
    failed = [f"{name}: {words}".strip() for name, words in failures(results, only).items()]
    return failed + doubts(results, only)


def doubts(results: Results, only: str | None = None) -> list[str]:
    series, found = results.of(only), []
    runs = [run for one in series for run in one.ok]
    samples = (one.sample("wall_s") for one in series)
    if assumed := sum(one.noise.is_assumed for one in samples if one and one.noise):
        found.append(
            "Too few runs were repeated to measure the noise of "
            f"{so_many(assumed, 'configuration')}. Their intervals assume {ASSUMED_FOR_TIME:.0%} "
            f"for time and {ASSUMED_FOR_MEMORY:.0%} for memory. "
            "With three repeats, they are measured."
        )
    if busy := [run for run in runs if (run.busy_cores or 0) > BUSY_CORES]:
        found.append(
            f"The machine was busy as {len(busy)} of {len(runs)} runs began: others used up "
            f"to {max(run.busy_cores or 0 for run in busy):.1f} cores. Rerun on an idle machine."
        )
    if len({run.machine.model_dump_json() for run in runs}) > 1:
        found.append("The runs come from several machines. No ratio or figure mixes them.")
    for engine in sorted({run.engine for run in runs}):
        if len({run.versions.get("engine") for run in runs if run.engine == engine}) > 1:
            found.append(f"Configurations ran on different versions of the {engine} engine.")
    known = views_by_name(results)
    for name, experiment in results.experiments.items():
        lost = {
            c.figure for c in experiment.hypotheses if c.figure and not named_by(c, name, known)
        }
        if lost and only in (None, name):
            found.append(f"Claims of {name} name figures that it lacks: {', '.join(sorted(lost))}.")
    for one in series:
        if (sample := one.sample("wall_s")) and (odd := sample.outliers()):
            times = ", ".join(quantity(value, "wall_s") for value in odd)
            median = quantity(sample.median, "wall_s")
            found.append(f"{one.id} has an outlier: {times}, against a median of {median}.")
    return found
