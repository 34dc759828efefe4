"""A study: what it keeps, and what the user asks of it now."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path

from grambench.analysis.wording import setting_words
from grambench.corpus.inputs import display_name
from grambench.errors import GrambenchError, UsageError
from grambench.formats import library
from grambench.formats.experiments import Experiment, load_experiment
from grambench.formats.folder import StudyFolder
from grambench.formats.records import Record, run_key
from grambench.options import STUDY_OPTIONS, Options, read_options
from grambench.study.corpus import Corpus
from grambench.study.plan import Planned, clusters_of, plan_runs, scale_of
from grambench.study.runner import Runner
from grambench.system.kernel import status_line
from grambench.system.workspace import is_shared, open_workspace
from grambench.units import format_size

SYNTHETIC = "synthetic"  # as a corpus, this means generated text


class Study:
    """What is None here is taken from the stored study.

    A study that has runs keeps its setting. With another, it has a `refusal`: runs can still be
    made, but they do not enter it.
    """

    def __init__(
        self,
        name: str = "quick",
        *,
        corpus: str | Path | None = None,
        engine: str | None = None,
        **options: object,
    ) -> None:
        given = read_options(STUDY_OPTIONS, options)
        self.folder, self.timeout_s = StudyFolder(name), given.get("timeout")
        self.stored = self.folder.read()
        self.repeats: int = given.get("repeats", self.stored.repeats)
        self.once_beyond_s: float | None = given.get("once_beyond", self.stored.once_beyond_s)
        asked: Options = {k: given[k] for k in ("scale", "cluster", "settings") if k in given}
        if engine:
            asked["engine"] = engine
        self._corpus_path = self.folder.corpus_path()
        if corpus:
            self._corpus_path = None if corpus == SYNTHETIC else library.locate(corpus)
            asked["corpus"] = self._corpus_path and display_name(self._corpus_path)
        self.setting = self.stored.setting.model_copy(update=asked)
        self._by_path: set[Path] = set()
        self.refusal = self._why_not_its_own()

    def _why_not_its_own(self) -> str | None:
        name, before = self.folder.name, self.stored.setting
        other = f"For a study of your own, give another name, such as my-{name} (--name)."
        if self.stored.closed:
            return f"The study {name} is closed, and takes no more runs. {other}"
        if not self.folder.has_runs():
            return None
        if self.setting != before:
            return (
                f"The study {name} runs on {setting_words(before)}, and keeps that. "
                f"You asked for {setting_words(self.setting)}. {other}"
            )
        then, now = self.folder.corpus_path(), self._corpus_path
        # A corpus may have moved, but two folders of one name are two corpora.
        if then and now and then.is_dir() and now.is_dir() and not then.samefile(now):
            return f"The study {name} reads {os.path.relpath(then)}, and keeps that. {other}"
        return None

    def require_its_own(self) -> None:
        if self.refusal:
            raise UsageError(self.refusal)

    @cached_property
    def corpus(self) -> Corpus:
        path = self._corpus_path if self.setting.corpus else None
        is_stored = self.setting.corpus and path == self.folder.corpus_path()
        if is_stored and not (path and path.is_dir()):
            raise GrambenchError(
                f"The study {self.folder.name} ran on the corpus {self.setting.corpus}, "
                "which is not here. Say where it is with --corpus."
            )
        return Corpus(path)

    def find(self, experiment: str) -> tuple[Path, Experiment]:
        """By a name, a study goes on with the file that it was given, not with another so named."""
        if library.is_file_name(experiment):
            self._by_path.add(library.locate(experiment))
        path = self.folder.own_experiment(experiment) or library.find(
            "experiments", experiment, self.folder.experiment_copies
        )
        return path, load_experiment(path)

    def plan(
        self, experiment: Experiment, only: Sequence[str] = ()
    ) -> tuple[list[Planned], list[str]]:
        """What it runs of an experiment, and what the user should know before that."""
        plan, left_out = plan_runs(experiment, self.corpus, self.setting, only)
        return plan, [*left_out, *self._notes(experiment, plan)]

    def _notes(self, experiment: Experiment, plan: Sequence[Planned]) -> Iterator[str]:
        name, scale = experiment.name, scale_of(experiment, self.setting)
        yield from self.corpus.notes()
        if self.setting.scale not in (None, scale):
            yield f"The experiment {name} has fixed sizes, whatever the scale."
        if self.setting.cluster == "embedded" and "managed" in clusters_of(plan):
            yield f"The experiment {name} needs YARN, and starts the managed cluster."
        if self.setting.settings and plan and not clusters_of(plan):
            yield f"The experiment {name} runs no Hadoop, so the study's keys do not apply to it."
        if experiment.needs:
            yield f"The experiment {name} needs {experiment.needs}."
        scaled = [one.input for one in plan if one.input.size or one.input.books]
        if scaled and scale < 1 and not experiment.scale:
            largest = max(scaled, key=self.corpus.expected_bytes)
            if books := self.corpus.books(largest):
                held = format_size(sum(book.stat().st_size for book in books))
                yield (
                    f"At scale {scale:g}, {name} is shrunk to {100 * scale:g}% of its sizes: "
                    f"it reads at most {format_size(self.corpus.expected_bytes(largest))}, and "
                    f"your folder holds {held} in {len(books):,} files. For the full sizes, make "
                    "a study of scale 1 (--scale 1); for the whole folder, write `books: all`."
                )

    @contextmanager
    def opened(self, experiments: Sequence[Path], plan: Sequence[Planned]) -> Iterator[Runner]:
        """Make the inputs and store the plan. With a `refusal`, nothing is stored."""
        for one in plan:
            one.engine.require(one.asked)
        # A notebook that a study executes works under that study's lock.
        lock = nullcontext() if is_shared() or self.refusal else self.folder.locked()
        with lock, open_workspace() as workspace:
            with status_line() as write:
                write("Making the inputs…")
                runner = Runner(self, plan, workspace)
            if not self.refusal:
                self.save(experiments, plan)
            yield runner

    def save(self, experiments: Sequence[Path], plan: Sequence[Planned]) -> None:
        """Store the setting, the experiments and their plan."""
        self.stored = self.folder.read()  # another notebook may have begun the study since
        if refusal := self._why_not_its_own():
            raise UsageError(refusal)
        loaded = [load_experiment(path) for path in experiments]
        for experiment in loaded:
            self._forget_what_changed(experiment)
        self._forget_edited_programs([*self.folder.experiments(), *loaded], plan)
        self.stored.setting, self.stored.repeats = self.setting, self.repeats
        self.stored.once_beyond_s = self.once_beyond_s
        self.stored.plan |= {one.id: one.key for one in plan}
        self.folder.write(self.stored, self.corpus.folder)
        for path in experiments:
            self.folder.keep_experiment(path, path in self._by_path)

    def _forget_what_changed(self, now: Experiment) -> None:
        """A configuration that was edited has no runs until it is planned again."""
        copy = self.folder.experiment_copies / f"{now.name}.yml"
        before = load_experiment(copy, now.name in self.stored.as_typed) if copy.exists() else now
        for planned in list(self.stored.plan):
            experiment, _, name = planned.partition("/")
            if experiment == now.name and self._work(before, name) != self._work(now, name):
                del self.stored.plan[planned]

    def _forget_edited_programs(
        self, experiments: Sequence[Experiment], plan: Sequence[Planned]
    ) -> None:
        """Configurations that are not run now may share a program with one that is."""
        engines = {experiment.name: experiment.engines for experiment in experiments}

        def program(run: Record) -> str | None:
            own = engines.get(str(run.configuration).partition("/")[0], {})
            return own[run.engine].model_dump_json() if run.engine in own else None

        now = {program(one.blank): one.blank.versions["engine"] for one in plan}
        for run in self.folder.records():
            used, planned = program(run), str(run.configuration)
            is_edited = used and used in now and now[used] != run.versions["engine"]
            if is_edited and self.stored.plan.get(planned) == run_key(run):
                del self.stored.plan[planned]

    def _work(self, experiment: Experiment, name: str) -> object:
        """All that the file says of a configuration's runs."""
        if not (one := experiment.configuration(name)):
            return None
        own = one.model_dump(exclude={"label", "like", "swept", "most_repeats"})
        return own, experiment.engines.get(one.engine), scale_of(experiment, self.setting)
