"""Measuring one experiment of a study."""

import math
import os
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matplotlib.figure import Figure

from grambench.analysis.results import read_results
from grambench.analysis.wording import setting_words
from grambench.errors import UsageError, unknown
from grambench.formats.experiments import Experiment
from grambench.notebook import pictures
from grambench.notebook.errors import short_errors
from grambench.notebook.output import Lines, show, shown
from grambench.notebook.report import Report, study_name
from grambench.notebook.run import JobRun
from grambench.report.views import figures_of
from grambench.system.console import say
from grambench.system.kernel import status_line
from grambench.units import so_many

if TYPE_CHECKING:  # the functions import from study/, so that a Report loads no engine
    from grambench.study.plan import Planned
    from grambench.study.study import Study

WANTED = {
    "experiment": (str | os.PathLike, 'a name or a file, such as "letters"'),
    "corpus": (str | os.PathLike | None, 'a folder, "synthetic" or None'),
    "engine": (str | None, 'the name of one engine, such as "native", or None'),
    "settings": (Mapping | None, "a mapping of Hadoop keys to values"),
    "measure": (bool, "True or False"),
}


class Measurement:
    """One experiment in the study `name`. An option that is None is the study's stored one.

    With `measure=False` it only shows the runs that the study has.
    """

    @short_errors()
    def __init__(
        self,
        experiment: str,
        name: str = "quick",
        *,
        corpus: str | None = None,
        scale: float | None = None,
        cluster: str | None = None,
        repeats: int | None = None,
        engine: str | None = None,
        settings: Mapping[str, object] | None = None,
        timeout: float | None = None,
        measure: bool = True,
    ) -> None:
        options: dict[str, Any] = {"corpus": corpus, "scale": scale, "cluster": cluster}
        options |= {"repeats": repeats, "engine": engine, "settings": settings, "timeout": timeout}
        given = {"experiment": experiment, "name": name, **options, "measure": measure}
        for key, (kind, wanted) in WANTED.items():
            if not isinstance(given[key], kind):
                raise UsageError(f"{key} is {given[key]!r}; use {wanted}.")
        self._name, self._file, self._measure = study_name(name), str(experiment), measure
        self._options, self._made = options, 0
        if measure:
            self._open()
        else:
            self._stored()

    def _open(self) -> tuple["Study", Path, Experiment, "list[Planned]"]:
        """Anew for each step, since the study or the experiment file may have changed meanwhile."""
        from grambench.study.study import Study

        study = Study(self._name, **self._options)
        study.require_its_own()
        path, experiment = study.find(self._file)
        plan, self._notes = study.plan(experiment)
        return study, path, experiment, plan

    def _stored(self) -> Experiment:
        known = read_results(self._name).experiments
        name = Path(self._file).name.removesuffix(".yml")
        if name not in known:
            raise unknown(f"experiment of the study {self._name}", name, known)
        return known[name]

    @short_errors()
    def plan(self) -> None:
        """Show the experiment's question, and what `run` would do, as `--dry-run` says it."""
        from grambench.study.estimate import dry_run
        from grambench.study.plan import clusters_of

        if not self._measure:
            own, setting = self._stored(), read_results(self._name).study.setting
            note = f"Nothing is measured here. This reads the study {self._name}, which ran on"
            show(Lines([own.question, f"{note} {setting_words(setting)}."]))
            return
        study, _, experiment, plan = self._open()
        where = setting_words(plan[0].setting if plan else study.setting, clusters_of(plan))
        before = [
            experiment.question,
            f"It runs on {where}, with {so_many(study.repeats, 'run')} of each.",
            *self._notes,
        ]
        show(Lines(before), {"text/plain": dry_run(study, plan)})

    @short_errors()
    def run_one(self, configuration: str | None = None) -> JobRun:
        """One run of one configuration: a stored one, or else a new one that the study keeps.

        Without a name, it is the first that the experiment's timeline names, or else its first.
        """
        if not self._measure:
            experiment = self._stored()
            every = {
                one.name: one for one in read_results(self._name).of(experiment.name) if one.ok
            }
            series = every[_choose(experiment, list(every), configuration)]
            return JobRun(series.id, series.typical)
        study, path, experiment, plan = self._open()
        known = {one.id.partition("/")[2]: one for one in plan}
        one = known[_choose(experiment, list(known), configuration)]
        with study.opened([path], [one]) as runner:
            runner.deadline = math.inf  # a notebook cannot go on without this run
            if not one.done and runner.missing()[one.id]:
                self._made += len(runner.add(1))
        return JobRun(one.id, (one.done or one.runs)[-1])

    @short_errors()
    def run(self) -> Report:
        """Run what the study still lacks of the experiment."""
        experiment = self._complete() if self._measure else self._stored()
        return Report(self._name, experiment.name)

    def _complete(self) -> Experiment:
        study, path, experiment, plan = self._open()
        saved, missing = len(study.folder.records()), None
        try:
            with study.opened([path], plan) as runner:
                kept, missing = sum(len(one.done) for one in plan), sum(runner.missing().values())
                self._made += len(runner.complete())
        except KeyboardInterrupt:
            if missing is None:
                raise KeyboardInterrupt("Stopped before the first run.") from None
            done = kept + len(study.folder.records()) - saved
            raise KeyboardInterrupt(
                f"Stopped; {done} of {kept + missing} runs are saved. Run the cell again to go on."
            ) from None
        if not plan:
            say(" ".join(["Nothing is left to run.", *self._notes]))
        elif not (missing or self._made):
            say(f"The study {self._name} has all of these runs already.")
        self._made = 0
        return experiment

    @short_errors()
    def ranks(self) -> Figure | None:
        """Show rank against frequency, for each count that the experiment makes."""
        from grambench.study.sample import sample_counts

        if self._measure:
            study, _, experiment, _ = self._open()
            folder = study.corpus.folder
        else:
            experiment, folder = self._stored(), None
        with status_line() as write:
            write("Counting a sample of the text…")
            counts, about = sample_counts(experiment, folder)
        if not counts:
            show(Lines([f"The experiment {experiment.name} has no counts to rank."]))
            return None
        figure = pictures.ranks(counts, about)
        return shown(figure, figure)


def _choose(experiment: Experiment, known: list[str], asked: str | None) -> str:
    if asked is not None:
        if str(asked) not in known:
            raise unknown("configuration", asked, known)
        return str(asked)
    if not known:
        raise UsageError(f"{experiment.name} has no configuration to show.")
    named = [name for one in figures_of(experiment) if one.kind == "timeline" for name in one.of]
    return next(name for pattern in [*named, "*"] for name in known if fnmatchcase(name, pattern))
