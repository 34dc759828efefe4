"""The user's own Streaming jobs, whether an MRJob or a mapper and a reducer describe them.

All of a job's files travel in one archive, with a short shell script for each kind of task. So
neither a file's name nor an argument has to get past Streaming's own way of splitting words.
"""

import io
import re
import shlex
import sys
import tarfile
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from grambench.catalog import Count
from grambench.engines.base import Run
from grambench.engines.own.on_hadoop import HadoopPeer, existing
from grambench.engines.own.outside import Values, files_below, values_of
from grambench.engines.pipeline.tasks import PACKED_FORMAT
from grambench.errors import UsageError
from grambench.hadoop.cluster import Cluster, Submission
from grambench.hadoop.job.staging import INPUT_FOLDER, stage
from grambench.hadoop.keys import ALWAYS, REDUCERS_KEY, TRIAL_RETRY, split_keys
from grambench.hadoop.settings.checks import current_names
from grambench.options import Options, taken_by
from grambench.system.console import warn

HOME = "grambench-job"  # the archive, as it lies unpacked in a task's working folder
PYTHON = f"{HOME}/python"
IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
# Our folder has a new name in each run, which must not reach the answer of an inverted index.
NAME_THE_INPUT = f"""\
case $mapreduce_map_input_file in */{INPUT_FOLDER}-*/*)
  export mapreduce_map_input_file="input/${{mapreduce_map_input_file##*/}}"
  export map_input_file="$mapreduce_map_input_file"
esac
"""
# Of several files, Hadoop names only the first. No name is better than a wrong one.
NAME_NO_INPUT = "unset mapreduce_map_input_file map_input_file\n"
# Many containers set this. A task on YARN would not inherit it, nor write each record by itself.
BUFFERED = "unset PYTHONUNBUFFERED\n"
# On the embedded runner all tasks share a folder. On a cluster each has its own.
OWN_FOLDER = f"""\
mkdir -p $mapreduce_task_attempt_id && cd $mapreduce_task_attempt_id
[ -e {HOME} ] || ln -s ../{HOME} .
"""


@dataclass
class Step:
    commands: dict[str, list[str]]  # by role: mapper, combiner, reducer
    settings: dict[str, str] = field(default_factory=dict)  # these win over the user's keys
    classes: dict[str, str] = field(default_factory=dict)  # the roles that Hadoop itself runs

    def has(self, role: str) -> bool:
        return role in self.commands or role in self.classes


@dataclass
class Program:
    steps: list[Step] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)  # by their names in a task's folder
    scripts: set[str] = field(default_factory=set)  # those of them that are run
    settings: dict[str, str] = field(default_factory=dict)  # the user's keys win over these
    environment: dict[str, str] = field(default_factory=dict)
    libjars: list[str] = field(default_factory=list)
    partitioner: str | None = None
    input_format: str | None = None
    output_format: str | None = None
    uncalled: list[str] = field(default_factory=list)  # a sentence on each misspelt method
    sends_json: bool = False  # from task to task, as an MRJob does by default
    writes_json: bool = False

    def has(self, role: str) -> bool:
        return any(step.has(role) for step in self.steps)

    def add(self, path: Path, name: str | None = None) -> str:
        """Ship a file or folder, with the modules beside it that it imports."""
        name = name or path.name
        if name in self.files:
            if not self.files[name].samefile(path):
                raise UsageError(f"{self.files[name]} and {path} have one name; rename one.")
            return name
        self.files[name] = path
        for source in files_below(path):
            for module in _imported(source, path.parent) if source.suffix == ".py" else ():
                self.add(module)
        return name

    def sources(self) -> list[Path]:
        shipped = [*self.files.values(), *map(Path, self.libjars)]
        return [file for path in shipped for file in files_below(path)]


def _imported(source: Path, folder: Path) -> Iterator[Path]:
    for one, several in IMPORT.findall(source.read_bytes()):
        for name in re.findall(r"(?:^|,)\s*(\w+)", (one or several).decode()):
            if any((folder / name).glob("*.py")):
                yield folder / name
            elif (folder / f"{name}.py").is_file():
                yield folder / f"{name}.py"


def as_on_unix(script: bytes) -> bytes:
    """A script without what Windows adds, on which a shell or a `#!` line would trip."""
    return script.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")


class StreamingEngine(HadoopPeer):
    accepts = taken_by("streaming")
    form: str  # for the record, so that advice can fit it
    program: Program  # known once `check` has seen the values for its placeholders

    @abstractmethod
    def words(self) -> list[str]:
        """All that may hold a placeholder."""

    @abstractmethod
    def describe(self, values: Values) -> Program: ...

    def helpers(self, cluster: Cluster) -> list[Path]:
        """Files of ours that the tasks find in HOME."""
        return []

    def check(self, count: Count, options: Options) -> None:
        super().check(count, options)
        self.check_placeholders(self.words(), count, options)
        self.program = self.describe(values_of(count, options))
        for name in self.peer.files:
            self.program.add(existing(name))
        for option, role in (("combiner", "combiner"), ("reducers", "reducer")):
            if options.get(option) and not self.program.has(role):
                raise UsageError(f"{self.name} has no {role}, so it cannot honour {option}.")
        if options.get("pack") and self.program.input_format:
            raise UsageError(f"{self.name} has its own input format, so it cannot honour pack.")

    def sources(self) -> Iterable[Path]:
        return self.program.sources()

    def asks_for_its_file(self, options: Options) -> bool:
        texts = [repr(self.program.steps).encode(), *map(Path.read_bytes, self.sources())]
        return any(re.search(rb"map[._]input[._](file|start|length)", text) for text in texts)

    def may_pack(self, options: Options) -> bool:
        return not (self.asks_for_its_file(options) or self.program.input_format)

    def has_users_java(self) -> bool:
        return bool(self.program.libjars)

    def resolve(self, count: Count, options: Options, input_bytes: int) -> Options:
        defaults: Options = {"profile": "stock", "program": self.form}
        defaults |= {"combiner": True} if self.program.has("combiner") else {}
        resolved = defaults | super().resolve(count, options, input_bytes)
        given = current_names(options.get("settings", {}))
        for key in current_names(self.program.settings).keys() - given.keys():
            resolved["settings"].pop(key, None)  # the job's own keys win over a profile's
        return resolved

    @contextmanager
    def submissions(
        self, cluster: Cluster, run: Run, folder: str, output: str
    ) -> Iterator[list[Submission]]:
        program, jobs, inputs = self.program, [], stage(cluster, run.source).paths
        shared = ["-archives", f"{self._archive(cluster, run.options)}#{HOME}"]
        if program.libjars:
            shared += ["-libjars", ",".join(Path(jar).as_uri() for jar in program.libjars)]
        if program.partitioner:
            shared += ["-partitioner", program.partitioner]
        for number, step in enumerate(program.steps, start=1):
            name = f"{self.name} step {number}" if len(program.steps) > 1 else self.name
            last = number == len(program.steps)
            written = output if last else f"{folder}/step-{number}"
            settings = {"mapreduce.job.name": name, **ALWAYS}
            arguments = [*shared, *(word for path in inputs for word in ("-input", path))]
            if number == 1:
                arguments += self._reading(cluster, run, settings)
            if last and program.output_format:
                arguments += ["-outputformat", program.output_format]
            scripts = {role: f"/bin/sh {HOME}/{role}-{number}" for role in step.commands}
            for role, task in (scripts | step.classes).items():
                if role != "combiner" or run.options["combiner"]:
                    arguments += [f"-{role}", task]
            settings |= self._settings(name, step, run.options)
            jobs.append(Submission(name, settings, [*arguments, "-output", written]))
            inputs = [written]
        yield jobs

    def _reading(self, cluster: Cluster, run: Run, settings: dict[str, str]) -> list[str]:
        """The arguments that split the user's text. Their keys are added to the settings."""
        size, packed = run.options.get("split_bytes"), bool(run.options.get("pack"))
        settings |= split_keys(size, packed, run.source.size, cluster.on_yarn)
        if packed:
            return ["-inputformat", PACKED_FORMAT]
        if self.program.input_format:
            del settings["stream.map.input.ignoreKey"]  # its keys may mean something
            return ["-inputformat", self.program.input_format]
        return []

    def _settings(self, name: str, step: Step, options: Options) -> dict[str, str]:
        given = dict(options["settings"])
        if "reducers" in options:
            given[REDUCERS_KEY] = str(options["reducers"])
        own = current_names(step.settings)
        for key in own.keys() & given.keys():
            if own[key] != given[key]:
                warn(f"{name} sets {key} to {own[key]} itself, so {given[key]} does not apply.")
        settings = {REDUCERS_KEY: "1"} | current_names(self.program.settings) | given | own
        # Asked for reducers, a lone mapper gets Hadoop's own, which only sort.
        sorts = self.form == "scripts" and "reducers" in options
        return settings if step.has("reducer") or sorts else settings | {REDUCERS_KEY: "0"}

    def _archive(self, cluster: Cluster, options: Options) -> str:
        """Pack the job, and give the archive's URI."""
        folder = cluster.workspace.subfolder("job")
        # Here the tasks get the user's own Python, with the packages that they have installed.
        python = sys.executable if cluster.on_this_machine else cluster.task_python()
        with tarfile.open(folder / "job.tar", "w", dereference=True) as archive:
            _add_program(
                archive, "python", f'#!/bin/sh\nexec {shlex.quote(python)} "$@"\n'.encode()
            )
            for path in self.helpers(cluster):
                archive.add(path, path.name)
            for name, path in self.program.files.items():
                if name in self.program.scripts:
                    _add_program(archive, f"files/{name}", path.read_bytes())
                else:
                    archive.add(path, f"files/{name}")
            for number, step in enumerate(self.program.steps, start=1):
                for role, words in step.commands.items():
                    script = self._task_script(words, options)
                    _add_program(archive, f"{role}-{number}", script.encode())
        return (folder / "job.tar").as_uri()

    def _task_script(self, words: list[str], options: Options) -> str:
        files = [f"{HOME}/files/{name}" for name in self.program.files]
        environment = {"PYTHONUTF8": "1", **self.program.environment}
        exports = shlex.join(f"{name}={value}" for name, value in environment.items())
        # A link may be there already, since tasks can share a folder.
        links = f"ln -s {shlex.join(files)} . 2>/dev/null\n" if files else ""
        naming = NAME_NO_INPUT if options.get("pack") else NAME_THE_INPUT
        apart = OWN_FOLDER if TRIAL_RETRY in options["settings"] else ""
        return f"{apart}{links}{naming}{BUFFERED}export {exports}\nexec {shlex.join(words)}\n"


def _add_program(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    content = content if b"\0" in content else as_on_unix(content)
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode = len(content), 0o755
    archive.addfile(entry, io.BytesIO(content))
