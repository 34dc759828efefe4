"""One study on disk: `results/NAME/`."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from grambench.errors import GrambenchError, UsageError
from grambench.formats.experiments import NAME, Experiment, load_experiment, self_contained
from grambench.formats.library import project_folder
from grambench.formats.migration import with_plan
from grambench.formats.records import (
    Record,
    Setting,
    Stored,
    read_record,
    read_stored,
    write_record,
)
from grambench.system.console import say
from grambench.system.files import write_atomically

STUDY_FORMAT = 2
FIRST_STUDY = "Run a notebook that measures, or `grambench study`."


class StudyFile(Stored):
    format: int = STUDY_FORMAT
    setting: Setting = Setting()
    repeats: int = 1
    once_beyond_s: float | None = None  # a run that takes longer than this is not repeated
    plan: dict[str, str] = {}  # for each configuration, the key of the runs that stand for it
    closed: bool = False  # whether it takes no more runs
    # The experiments that ran with their values as typed. The others ran under YAML's rules for
    # numbers, so their runs and claims may say s0.1 where the grid says 0.10.
    as_typed: list[str] = []


class StudyFolder:
    def __init__(self, name: str) -> None:
        if not re.fullmatch(NAME, name):
            raise UsageError(f"A study cannot be called {name!r}; use letters, digits, . _ and -.")
        self.name = name
        self.path = project_folder() / "results" / name
        self.runs = self.path / "runs"
        self.logs = self.path / "logs"
        self.notebooks = self.path / "notebooks"
        self.experiment_copies = self.path / "experiments"
        self._file = self.path / "study.json"
        self._corpus = self.path / ".corpus"

    @classmethod
    def existing(cls, name: str) -> "StudyFolder":
        folder = cls(name)
        if not folder._file.exists():
            results = folder.path.parent
            known = ", ".join(sorted(path.parent.name for path in results.glob("*/study.json")))
            advice = f"Choose from: {known}." if known else FIRST_STUDY
            raise UsageError(f"No study called {name!r} in {results}/. {advice}")
        return folder

    def exists(self) -> bool:
        return self._file.exists()

    def _as_stored(self) -> StudyFile:
        if not self.exists():
            return StudyFile()
        return read_stored(self._file, StudyFile, "a study's file", STUDY_FORMAT)

    def read(self) -> StudyFile:
        study = self._as_stored()
        if study.format == 1:
            study.setting, study.plan = with_plan(study.setting, self.experiments(), self.records())
            study.format = STUDY_FORMAT
        return study

    def has_runs(self) -> bool:
        return any(self.runs.glob("[!.]*.json"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Two commands on one study would change each other's settings, and each other's times."""
        from filelock import FileLock, Timeout

        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(timeout=0)
        except Timeout:
            raise GrambenchError(
                f"Another command or notebook is running the study {self.name}. "
                "Wait until it ends: runs at the same time would slow each other down."
            ) from None
        with lock:
            yield

    def corpus_path(self) -> Path | None:
        return _linked(self._corpus)

    def write(self, study: StudyFile, corpus: Path | None) -> None:
        if corpus:
            _link(self._corpus, corpus)
        self._store(study)
        if not corpus:
            self._corpus.unlink(missing_ok=True)

    def _store(self, study: StudyFile) -> None:
        write_atomically(self._file, study.model_dump_json(indent=2) + "\n")

    def own_experiment(self, name: str) -> Path | None:
        """The file of an experiment that was last given by its path, or else our copy of it."""
        origin = _linked(self.experiment_copies / f".{name}.origin")
        copy = self.experiment_copies / f"{name}.yml"
        return next((path for path in (origin, copy) if origin and path and path.is_file()), None)

    def keep_experiment(self, path: Path, by_path: bool = False) -> Path:
        copy = self.experiment_copies / f"{path.stem}.yml"
        if not (copy.exists() and copy.samefile(path)):
            self._replace(copy, self_contained(path))
            if by_path:
                _link(self.experiment_copies / f".{path.stem}.origin", path)
        study = self.read()
        if path.stem not in study.as_typed:
            study.as_typed.append(path.stem)
            self._store(study)
        return copy

    def _replace(self, copy: Path, content: bytes) -> None:
        if copy.exists() and (before := copy.read_bytes()) != content:
            # The study's earlier runs were made with it, and it may be the only one left.
            name = f"{copy.stem}-{hashlib.sha256(before).hexdigest()[:8]}.yml"
            write_atomically(kept := self.path / "earlier-experiments" / name, before)
            say(f"{copy.stem} has changed since the study last ran it. The earlier file is {kept}")
        write_atomically(copy, content)

    def experiments(self) -> list[Experiment]:
        copies = sorted(self.experiment_copies.glob("[!.]*.yml"))
        as_typed = self._as_stored().as_typed
        return [load_experiment(path, path.stem in as_typed) for path in copies]

    def records(self) -> list[Record]:
        """Every run, the earliest first."""
        found: dict[tuple[str, str | None], tuple[Path, Record]] = {}
        for path in sorted(self.runs.glob("[!.]*.json")):
            record = read_record(path)
            first, _ = found.setdefault((record.started, record.configuration), (path, record))
            if first != path:
                raise GrambenchError(f"{first} and {path} record the same run. Remove one of them.")
        return sorted((record for _, record in found.values()), key=lambda record: record.started)

    def add(self, record: Record) -> Path:
        moment = re.sub(r"\D", "", record.started)[:20]
        path = self.runs / f"{str(record.configuration).replace('/', '-')}-{moment}.json"
        write_record(record, path)
        return path


# A path belongs to one machine, so it stands in a hidden file of its own, which is not shared.


def _link(file: Path, target: Path) -> None:
    write_atomically(file, os.fsencode(target.absolute()))


def _linked(file: Path) -> Path | None:
    return Path(os.fsdecode(file.read_bytes())) if file.exists() else None
