"""A whole study: check everything, have each experiment's notebook measure, and report."""

import time
from collections.abc import Sequence
from pathlib import Path

from grambench.analysis.wording import setting_words
from grambench.count.recording import now
from grambench.errors import GrambenchError, UsageError
from grambench.formats import library
from grambench.formats.records import Record
from grambench.study import notebooks
from grambench.study.estimate import dry_run
from grambench.study.plan import clusters_of
from grambench.study.runner import DEADLINE, Runner
from grambench.study.study import Study
from grambench.study.summing_up import left_open, summing_up
from grambench.system.console import say
from grambench.units import format_seconds


def _default_experiments(study: Study) -> Sequence[str]:
    """The study's own, but for any that needs other hardware and has never been started."""
    started = {str(run.configuration).partition("/")[0] for run in study.folder.records()}
    kept = [one.name for one in study.folder.experiments() if not one.needs or one.name in started]
    is_quick = study.folder.name == "quick" and set(kept) <= set(library.QUICK)
    return library.QUICK if is_quick or not kept else kept


def run_study(
    study: Study, names: Sequence[str], dry: bool, budget_s: float | None = None
) -> tuple[list[Record], list[str]]:
    """Return the new records, and the problems that left no record."""
    study.require_its_own()
    found = dict(map(study.find, names or _default_experiments(study)))
    if len({experiment.name for experiment in found.values()}) < len(found):
        raise UsageError("Two of these experiment files have the same name.")
    plans = {one.name: study.plan(one) for one in found.values()}
    books = {one.name: notebooks.find(one.notebook) for one in found.values()}
    plan = [one for own, _ in plans.values() for one in own]
    say(f"Study {study.folder.name}: {setting_words(study.setting, clusters_of(plan))}.")
    for note in dict.fromkeys(note for _, notes in plans.values() for note in notes):
        say(note)
    if not plan:
        raise UsageError("No configuration can honour these options.")
    if dry:
        print(dry_run(study, plan))
        if budget_s:
            print(f"What they leave of {format_seconds(budget_s)} goes to the open claims.")
        return [], []
    began, problems = now(), []
    say("Making the inputs and their reference answers.")
    with study.opened(list(found), plan) as runner:
        runner.get_ready([name for name, count in runner.missing().items() if count])
        if budget_s:
            runner.deadline = time.time() + budget_s
        for experiment in found.values():
            if plans[experiment.name][0] and time.time() < runner.deadline:
                say(f"\n{experiment.name}: {experiment.question.strip()}")
                try:
                    _measure(runner, experiment.name, books[experiment.name])
                except GrambenchError as error:
                    problems.append(str(error))
        if budget_s:
            runner.read_runs()
            runner.decide()
        from grambench.report.build import build_report

        page = build_report(study.folder.name) / "index.html"
    print(summing_up(study.folder, plan))
    if budget_s:
        print(left_open(runner))
    say(f"\nThe figures and the report are in {page}")
    return [record for record in study.folder.records() if record.started >= began], problems


def _measure(runner: Runner, experiment: str, notebook: Path) -> None:
    """The notebook finds the inputs and the cluster ready, in the runner's workspace."""
    study = runner.study
    parameters = {
        "experiment": str(study.folder.experiment_copies / f"{experiment}.yml"),
        "name": study.folder.name,
        "timeout": study.timeout_s,
    }
    copy = study.folder.notebooks / f"{experiment}.ipynb"
    notebooks.execute(
        notebook, copy, parameters, runner.workspace, {DEADLINE: str(runner.deadline)}
    )
