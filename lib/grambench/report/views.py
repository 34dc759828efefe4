"""Which figures a study has, and which of its series each one shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from typing import TypeVar

from grambench.analysis.comparison import Comparison
from grambench.analysis.results import Results, Series
from grambench.analysis.wording import metric_words
from grambench.formats.experiments import Experiment
from grambench.formats.figures import KINDS, Figure, flat
from grambench.formats.hypotheses import Claim, full_name

T = TypeVar("T")
TIMELINE = "task-timeline"  # every study has it; timelines without a name say what it shows


@dataclass(eq=False)
class View:
    """A declared figure, set against a study."""

    results: Results
    experiment: str
    figure: Figure

    @property
    def name(self) -> str:
        kind, key = self.figure.kind, re.sub(r"[^\w.-]", "-", self.figure.against, flags=re.ASCII)
        usual = f"{kind}-{key}" if kind == "against" else kind
        return self.figure.name or f"{self.experiment}-{usual}"

    @property
    def title(self) -> str:
        time = "time" if self.figure.kind == "against" else "time and memory"
        measures = ", ".join(map(metric_words, self.figure.metrics or [])).lower() or time
        usual = KINDS[self.figure.kind][0].format(against=self.figure.against, measures=measures)
        return self.figure.title or f"The experiment {self.experiment}: {usual}"

    @cached_property
    def _asked_for(self) -> list[Series]:
        every = list(self.results.series.values())
        if self.figure.kind == "ratio" and self.figure.of != ["*"]:  # others draw single runs
            every += self.results.estimates.values()
        named = [one for name in self.figure.of for one in every if self._is(name, one)]
        beside = [self.results[full_name(self.experiment, name)] for name in self.figure.beside]
        return list({one.id: one for one in named + [one for one in beside if one.ok]}.values())

    @cached_property
    def left_out(self) -> list[Series]:
        """A figure keeps to one machine: that of its own experiment, or else of its first row."""
        ran = [one for one in self._asked_for if one.ok]
        ran.sort(key=lambda one: one.experiment != self.experiment)
        return [one for one in ran if not one.typical.machine.may_be(ran[0].typical.machine)]

    @cached_property
    def series(self) -> list[Series]:
        left_out = {one.id for one in self.left_out}
        return [one for one in self._asked_for if one.id not in left_out]

    def _is(self, pattern: str, one: Series) -> bool:
        declared = f"{one.experiment}/{one.configuration and one.configuration.name}"
        return any(fnmatchcase(n, full_name(self.experiment, pattern)) for n in (one.id, declared))

    def entry(self, table: dict[str, T], one: Series) -> T | None:
        return next((value for pattern, value in table.items() if self._is(pattern, one)), None)

    def label(self, one: Series) -> str:
        text = self.entry(self.figure.labels, one) or "{label}"
        return re.sub(r"\{(label|name|engine)\}", lambda found: getattr(one, found[1]), text)

    def _base(self, one: Series) -> Series:
        """The one that `to` names, else the one that it is like, else the first."""
        if name := self.entry(self.figure.to, one):
            return self.results[full_name(self.experiment, name)]
        like = one.configuration and one.configuration.like
        return self.results[f"{one.experiment}/{like}"] if like else self.series[0]

    @property
    def effects(self) -> list[Comparison]:
        if self.figure.kind == "waterfall":
            return [Comparison(after, before) for before, after in pairwise(self.series)]
        if self.figure.kind != "ratio":
            return []
        pairs = [(one, self._base(one)) for one in self.series]
        return [Comparison(one, base) for one, base in pairs if one is not base]


def _sweeps(experiment: Experiment) -> Iterator[Figure]:
    """Time against each key of a grid. Engines make lines, unless nothing else is swept."""
    swept: dict[str, list[str]] = {}
    for one in experiment.configurations:
        for key in [key for key in flat(one.swept) if key != "engine"] or flat(one.swept):
            swept.setdefault(key, []).append(one.name)
    for key, names in swept.items():
        if len(names) > 1:
            yield Figure(kind="against", against=key, of=names)


def figures_of(experiment: Experiment) -> list[Figure]:
    if experiment.figures is not None:
        return experiment.figures
    overview = Figure.model_construct(kind="side-by-side", name=f"overview-{experiment.name}")
    return [*_sweeps(experiment), overview]


def views(results: Results, only: str | None = None) -> list[View]:
    """The figures of the study's experiments, in the order of the page."""
    declared = {n: figures_of(one) for n, one in results.experiments.items() if only in (None, n)}
    names = sorted(declared, key=lambda n: min((f.order for f in declared[n]), default=100))
    return [View(results, name, figure) for name in names for figure in declared[name]]


def experiments_in_order(results: Results, only: str | None = None) -> list[str]:
    """As the page has them; those without a figure come last."""
    names = dict.fromkeys([*(view.experiment for view in views(results)), *results.experiments])
    return [name for name in names if only in (None, name)]


def views_by_name(results: Results, only: str | None = None) -> dict[str, View]:
    """Every figure of the study, by the name of its files."""
    own = views(results)
    pooled = [v for v in own if v.figure.kind == "timeline" and not v.figure.name]
    telling = [s.id for v in pooled if only in (None, v.experiment) for s in v.series if s.ok]
    figure = Figure(kind="timeline", title="Where a job's time goes", of=telling or ["*"])
    told_by = {name.partition("/")[0] for name in telling}
    found = {TIMELINE: View(results, only or (told_by.pop() if len(told_by) == 1 else "*"), figure)}
    # Where names clash, the experiment that was asked for keeps its own.
    for view in sorted(own, key=lambda view: view.experiment != only):
        name = view.name
        while name.lower() in map(str.lower, found):
            name = f"{view.experiment}-{name}"
        if view not in pooled:
            found[name] = view
    return dict(sorted(found.items(), key=lambda pair: [*own, pair[1]].index(pair[1])))


def named_by(claim: Claim, experiment: str, known: dict[str, View]) -> str | None:
    """The files of the figure that a claim names. It may leave out its experiment's name."""
    names = (claim.figure, f"{experiment}-{claim.figure}")
    own = (file for file, v in known.items() if v.experiment == experiment and v.name in names)
    return next(own, None)
