"""Reading a study. Each method shows its result, and returns it too."""

import html
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
from matplotlib.figure import Figure

from grambench.analysis.model import machines
from grambench.analysis.results import Results, read_results
from grambench.analysis.verdicts import target_words, targets, verdicts
from grambench.analysis.wording import input_words, with_range
from grambench.errors import UsageError, unknown
from grambench.formats.experiments import Experiment, load_experiment
from grambench.formats.library import shipped
from grambench.notebook.errors import short_errors
from grambench.notebook.output import (
    Lines,
    markup,
    paragraphs,
    picture,
    shown,
    whole_table,
)
from grambench.report import tables
from grambench.report.build import build_report
from grambench.report.cautions import cautions, totals
from grambench.report.figures.catalog import paint
from grambench.report.figures.drawing import house_style
from grambench.report.findings import findings, headline
from grambench.report.prediction import QUESTION, predict
from grambench.report.views import TIMELINE, View, experiments_in_order, views_by_name

T = TypeVar("T")
NEED_YARN = ("timeline", "memory-counters")


def study_name(name: object) -> str:
    if not isinstance(name, str | int | float):  # papermill makes a number of `-p name 2026`
        raise UsageError(f'name is {name!r}; use the name of a study, such as "quick".')
    return str(name)


def _how_to_run(results: Results, experiment: Experiment) -> str:
    notebook, parameters = experiment.notebook.removesuffix(".ipynb"), f'name = "{results.name}"'
    if notebook != experiment.name:
        parameters = f'experiment = "{experiment.name}" and {parameters}'
    return f"It needs the experiment {experiment.name}: run {notebook}.ipynb with {parameters}."


def _why_empty(view: View) -> str:
    runs = [run for one in view.series for run in one.records]
    good = [run for run in runs if run.status == "ok"]
    if view.figure.kind in NEED_YARN and not any(job.tasks for run in good for job in run.jobs):
        return 'Only YARN records what it shows: make a study with cluster = "managed".'
    if not runs:
        return _how_to_run(view.results, view.results.experiments[view.experiment])
    if not good:
        return f"None of its runs succeeded. The last said: {runs[-1].reason}"
    return "The runs of this study do not measure what it shows."


def _why_absent(results: Results, name: str) -> str | None:
    """For a figure of one of our experiments, which our notebooks ask any study for."""
    for ours in map(load_experiment, sorted(shipped("experiments").glob("*.yml"))):
        if any(figure.name == name for figure in ours.figures or []):
            if ours.name in results.experiments:
                return f"The study's copy of {ours.name}.yml does not declare it."
            return _how_to_run(results, ours)
    return None


def _times(results: Results, experiment: str) -> list[str]:
    return [
        f"{one.id} took {with_range(one.sample('wall_s'), 'wall_s')} on {input_words(one.ok)}."
        for one in results.of(experiment)
        if one.ok
    ]


class Report:
    """The stored results of the study `name`, or of one of its experiments.

    With `show=False`, a method only returns its result.
    """

    @short_errors()
    def __init__(self, name: str = "quick", experiment: str | None = None) -> None:
        self._results, self._only = read_results(study_name(name)), experiment
        if experiment and experiment not in list(self._results.experiments):
            known = ", ".join(self._results.experiments)
            raise UsageError(f"The study has no experiment {experiment!r}. Choose from: {known}.")

    def __repr__(self) -> str:
        names = filter(None, [self._results.name, self._only])
        return f"Report({', '.join(map(repr, names))})"

    def _give(self, show: bool, value: T, *things: Any) -> T:
        return shown(value, *things) if show else value

    @short_errors()
    def summary(self, *, show: bool = True) -> pd.DataFrame:
        """Each configuration's mean and range. The runs that are kept apart are shown too."""
        series = self._results.of(self._only)
        things: list[Any] = [whole_table(tables.readable_table(series))]
        if apart := [one for one in self._results.apart if self._only in (None, one.experiment)]:
            things += [Lines(["These had another program, input or machine, and are not used."])]
            things += [whole_table(tables.readable_table(apart, apart=True))]
        return self._give(show, tables.summary_table(series), *things)

    @short_errors()
    def figure(self, *names: str, show: bool = True) -> Figure | dict[str, Figure] | None:
        """Figures by the names of their files; without a name, the experiment's own.

        For one name it returns that figure, or None if it has no data. Otherwise, a dict by name.
        """
        known = views_by_name(self._results, self._only)
        own = [n for n, view in known.items() if view.experiment == self._only and n != TIMELINE]
        figures: dict[str, Figure] = {}
        things: list[Any] = []
        for name in names or (own if self._only else known):
            if name not in list(known):
                if not (why := _why_absent(self._results, name)):
                    raise unknown("figure", name, known)
                things.append(Lines([f"The figure {name} has no data. {why}"]))
                continue
            with house_style():
                chart = paint(known[name])
            if chart:
                figures[name] = picture(chart.figure, chart.title)
                heading = markup(f"<p><b>{html.escape(chart.title)}</b></p>", chart.title)
                things += [heading, chart.figure, Lines([chart.caption])]
            elif names or self._only:
                things.append(Lines([f"The figure {name} has no data. {_why_empty(known[name])}"]))
        return self._give(show, figures.get(names[0]) if len(names) == 1 else figures, *things)

    @short_errors()
    def effects(self, *, show: bool = True) -> pd.DataFrame:
        """What each change of a waterfall or a ratio figure contributed."""
        table = tables.effects_table(self._results, self._only)
        return self._give(show, table, whole_table(table.round(2)))

    @short_errors()
    def verdicts(self, *, show: bool = True) -> pd.DataFrame:
        """Each hypothesis with its verdict. Its evidence opens on a click."""
        found = verdicts(self._results, self._only)
        body = "".join(
            f"<details><summary><b>{one.outcome}</b>: {html.escape(one.hypothesis.claim)}"
            f"</summary>{paragraphs(one.evidence)}</details>"
            for one in found
        )
        plain = "\n".join(f"{one.outcome}: {one.hypothesis.claim}" for one in found)
        thing = markup(body, plain) if found else Lines(["No hypothesis is stated."])
        return self._give(show, tables.verdicts_table(found), thing)

    @short_errors()
    def findings(self, *, show: bool = True) -> list[str]:
        """The conclusions, and then what to be wary of."""
        results, only = self._results, self._only
        lines = Lines(said.line for said in headline(results, only))
        for name in experiments_in_order(results, only):
            lines += [said.line for said in findings(results, name)]
        if not lines:
            for name in experiments_in_order(results, only):
                lines += _times(results, name)
        lines += [*map(target_words, targets(results, only)), *totals(results, only)]
        lines += [f"Caution: {line}" for line in cautions(results, only)]
        return self._give(show, lines, lines)

    @short_errors()
    def predict(
        self,
        size: str | int,
        disk: str | int,
        workers: int,
        *,
        worker_cores: int = 2,
        network: str | int = "125MB",
        show: bool = True,
    ) -> pd.DataFrame:
        """The time for an input on so many machines, and on one core. Rates are for a second."""
        size = QUESTION["size"].read(size)
        asked = {"workers": workers, "worker_cores": worker_cores, "disk": disk, "network": network}
        on = machines(*(QUESTION[name].read(value) for name, value in asked.items()))
        table, lines = predict(self._results.of(self._only), int(size), on)
        return self._give(show, table, Lines(lines))

    @short_errors()
    def write(self, *, show: bool = True) -> Path:
        """Write all of the study's figures and tables, and its page."""
        page = build_report(self._results.name) / "index.html"
        return self._give(show, page, Lines([f"The report is in {page}"]))
