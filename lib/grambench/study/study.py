"""A study: its stored settings, and what the user asks of it now."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from grambench.corpus.inputs import display_name
from grambench.errors import GrambenchError
from grambench.formats import library
from grambench.formats.experiments import Experiment, load_experiment
from grambench.formats.folder import StudyFolder
from grambench.formats.records import Setting
from grambench.options import STUDY_OPTIONS, read_options
from grambench.study.corpus import Corpus
from grambench.study.plan import Item, Overrides, clusters_of, plan_items
from grambench.study.runner import Runner
from grambench.system.console import say
from grambench.system.kernel import status_line
from grambench.system.workspace import is_shared, open_workspace
from grambench.units import format_size

SYNTHETIC = "synthetic"  # as a corpus, this goes back to generated text


def describe(setting: Setting) -> str:
    corpus = f"the corpus {setting.corpus}" if setting.corpus else "synthetic text"
    where = f"on the {setting.cluster} cluster" if setting.cluster else "without Hadoop"
    return f"{corpus} at scale {setting.scale:g}, {where}"


class Study:
    """What is None here is taken from the stored study.

    With `keep_stored`, a corpus, scale or cluster that differs makes a variant. Otherwise it
    becomes the study's own, and the runs on the earlier one stay on disk, apart.
    """

    def __init__(
        self,
        name: str = "quick",
        *,
        corpus: str | Path | None = None,
        engine: str | None = None,
        keep_stored: bool = False,
        budget_s: float | None = None,
        **options: object,
    ) -> None:
        given = read_options(STUDY_OPTIONS, options)
        self.folder, self.timeout_s = StudyFolder(name), given.get("timeout")
        self.budget_s = budget_s
        self._by_path: set[Path] = set()
        self.stored = self.folder.read()
        before = self.stored.setting
        path = self._corpus_path(corpus)
        self.corpus = Corpus(path)
        self.setting = Setting(
            corpus=display_name(path) if path else None,
            scale=given.get("scale", before.scale),
            cluster=given.get("cluster", before.cluster),
        )
        self.repeats: int = given.get("repeats", self.stored.repeats)
        self.once_beyond_s: float | None = given.get("once_beyond", self.stored.once_beyond_s)
        self._keep_stored = keep_stored and self.folder.exists()
        notes = []
        if self._keep_stored:
            notes += [f"--corpus {self.setting.corpus or SYNTHETIC}"] * (
                self.setting.corpus != before.corpus
            )
            notes += [f"--scale {self.setting.scale:g}"] * (self.setting.scale != before.scale)
            self.setting.cluster = before.cluster
        cluster = given.get("cluster") if self._keep_stored else None
        self.overrides = Overrides(engine, given.get("settings", {}), cluster, notes)

    def _corpus_path(self, given: str | Path | None) -> Path | None:
        if given:
            return None if given == SYNTHETIC else Path(given)
        path = self.folder.corpus_path()
        if self.stored.setting.corpus and not (path and path.is_dir()):
            raise GrambenchError(
                f"The study {self.folder.name} ran on the corpus {self.stored.setting.corpus}, "
                "which is not here. Say where it is with --corpus."
            )
        return path

    def change(self) -> str | None:
        """What to announce if running would give the stored study another setting."""
        if not self.folder.exists() or self.setting == self.stored.setting:
            return None
        return (
            f"The study {self.folder.name} now runs on {describe(self.setting)}. Its runs "
            f"on {describe(self.stored.setting)} are kept, and are not pooled with these."
        )

    def where(self, items: Sequence[Item]) -> str:
        """What these items run on. An experiment may have a scale and a cluster of its own."""
        own = {"cluster": " and the ".join(clusters_of(items))}
        own_scale = {"scale": items[0].scale} if items else {}
        return f"It runs on {describe(self.setting.model_copy(update=own | own_scale))}."

    def _save(self, experiments: Sequence[Path]) -> None:
        """Store the settings, and copies of the experiment files."""
        if not self._keep_stored:
            self.stored = self.folder.read()  # another notebook may have changed it since
            if change := self.change():
                say(change)
            self.stored.setting, self.stored.repeats = self.setting, self.repeats
            self.stored.once_beyond_s = self.once_beyond_s
            self.folder.write(self.stored, self.corpus.folder)
        for path in experiments:
            self.folder.keep_experiment(path, path in self._by_path)

    def find(self, experiment: str) -> tuple[Path, Experiment]:
        """By a name, a study goes on with the file that it was given, not with another so named."""
        if library.is_file_name(experiment):
            self._by_path.add(Path(experiment))
        path = self.folder.own_experiment(experiment) or library.find(
            "experiments", experiment, self.folder.experiment_copies
        )
        return path, load_experiment(path)

    def items(
        self, experiment: Experiment, only: Sequence[str] = (), quiet: bool = False
    ) -> list[Item]:
        setting = self.setting
        return plan_items(
            experiment, self.corpus, setting.scale, setting.cluster, self.overrides, only, quiet
        )

    def notes(self, experiment: Experiment, items: Sequence[Item]) -> Iterator[str]:
        """What the user should know before the items run, and might not expect."""
        name, scale = experiment.name, self.setting.scale
        if experiment.scale and experiment.scale != scale:
            yield f"The experiment {name} has fixed sizes, whatever the scale."
        asked = self.overrides.cluster or self.setting.cluster
        if asked == "embedded" and "managed" in clusters_of(items):
            yield f"The experiment {name} needs YARN, and starts the managed cluster."
        if experiment.needs:
            yield f"The experiment {name} needs {experiment.needs}."
        scaled = [item.input for item in items if item.input.size or item.input.books]
        if scaled and scale < 1 and not experiment.scale:
            largest = max(scaled, key=self.corpus.expected_bytes)
            if books := self.corpus.books(largest):
                held = format_size(sum(book.stat().st_size for book in books))
                yield (
                    f"At scale {scale:g}, {name} is shrunk to {100 * scale:g}% of its sizes: "
                    f"it reads at most {format_size(self.corpus.expected_bytes(largest))}, and "
                    f"your folder holds {held} in {len(books):,} files. For the full sizes, set "
                    "the scale to 1 (--scale 1); for the whole folder, write `books: all`."
                )

    @contextmanager
    def opened(
        self,
        experiments: Sequence[Path],
        items: Sequence[Item],
        adding: int | None = None,
        first_only: bool = False,
    ) -> Iterator[Runner]:
        """Get everything ready, from what fails soonest to what costs most.

        With `first_only`, the runner makes only those runs that are the first of their item.
        """
        for item in items:
            item.engine.require(item.options)
        loaded = [load_experiment(path) for path in experiments]
        # A notebook that a study executes works under that study's lock.
        with nullcontext() if is_shared() else self.folder.locked(), open_workspace() as workspace:
            with status_line() as write:
                write("Making the inputs and their reference answers…")
                runner = Runner(self, items, workspace, adding, loaded)
            for one in runner.prepared if first_only else ():
                one.wanted = one.wanted[: 0 if one.entry.done else 1]
            self._save(experiments)
            runner.start_clusters()
            yield runner
