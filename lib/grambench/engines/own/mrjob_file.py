"""An MRJob file, unchanged. mrjob says what its steps need, and we submit them."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any

from grambench.engines.base import Run
from grambench.engines.own import mrjob_host
from grambench.engines.own.on_hadoop import existing
from grambench.engines.own.outside import Values, fill
from grambench.engines.own.streaming import HOME, PYTHON, Program, Step, StreamingEngine
from grambench.engines.pipeline.tasks import _build_archive
from grambench.errors import UsageError
from grambench.formats import answers
from grambench.hadoop.cluster import Cluster
from grambench.hadoop.job.hints import python_2_hint
from grambench.jobs.mistakes import no_record
from grambench.system.console import warn
from grambench.system.logs import read_tail
from grambench.system.measure import Usage, run_measured

HOST = Path(mrjob_host.__file__)
START = [PYTHON, f"{HOME}/{HOST.name}", "task", "-"]


class MRJobEngine(StreamingEngine):
    form = "mrjob"
    _call: tuple[str, ...]  # the file and its arguments

    def words(self) -> list[str]:
        return self.peer.arguments

    def describe(self, values: Values) -> Program:
        script, own = existing(str(self.peer.mrjob)), Program()
        if script.is_dir():
            raise UsageError(f"{self.peer.mrjob} is a folder, not an MRJob file.")
        own.add(script)
        self._call = (str(script), *fill(self.peer.arguments, values))
        code = tuple(map(Path.read_bytes, own.sources()))
        found = json.loads(_description(self._call, self.folder.resolve(), self.patience_s, code))
        files, steps = found.pop("files"), found.pop("steps")
        program = Program(**found)
        for name, path in files.items():
            program.add(existing(path), name)
        for step in steps:
            commands = {role: _started(words) for role, words in step["commands"].items()}
            program.steps.append(Step(commands, step["settings"]))
        return program

    def run(self, run: Run) -> Usage:
        for sentence in self.program.uncalled:
            warn(sentence)
        usage = super().run(run)
        for job in run.jobs:
            job.protocol = "json" if self.program.sends_json else None
        return usage

    def helpers(self, cluster: Cluster) -> list[Path]:
        if not cluster.on_yarn:  # its tasks have all that we have
            return [HOST]
        space = cluster.workspace
        return [HOST, Path(space.once("tasks", lambda: _build_archive(space.subfolder("tasks"))))]

    def pairs(self, folder: Path) -> Iterator[tuple[Any, Any]]:
        """As the job's own output protocol reads them. Tuples come back as lists."""
        if self.program.writes_json:  # which spares loading the job
            yield from map(self._from_json, answers.lines(folder))
            return
        with tempfile.TemporaryFile(dir=folder.parent) as written:
            answers.copy_answer(folder, written)
            written.seek(0)
            with (
                _ask("decode", self._call, self.folder, written) as result,
                open(result, "rb") as lines,
            ):
                yield from map(tuple, map(json.loads, lines))

    def _from_json(self, line: bytes) -> tuple[Any, Any]:
        try:
            key, value = map(json.loads, line.decode().split("\t"))
        except ValueError:
            raise UsageError(f"{self.name} {no_record(line)}") from None
        return key, value


def _started(words: list[str]) -> list[str]:
    if words[0] == mrjob_host.TASK:
        return [*START, *words[1:]]
    # Behind a pre-filter, the task is part of a shell's command.
    return [word.replace(f"| {mrjob_host.TASK} ", f"| {' '.join(START)} ") for word in words]


@cache
def _description(
    call: tuple[str, ...], folder: Path, patience_s: float | None, _code: object
) -> bytes:
    with _ask("describe", call, folder, patience_s=patience_s) as result:
        return result.read_bytes()


@contextmanager
def _ask(
    mode: str,
    call: Sequence[str],
    home: Path,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    patience_s: float | None = None,
) -> Iterator[Path]:
    """Load the job in a process of its own, and give the file with what it said."""
    with tempfile.TemporaryDirectory() as folder:
        result, log, name = Path(folder, "result"), Path(folder, "log"), Path(call[0]).name
        with open(log, "wb") as errors:
            code, _ = run_measured(
                [sys.executable, "-B", HOST, mode, result, *call],
                sample=False,
                deadline=patience_s and time.monotonic() + patience_s,
                stdin=stdin,
                stdout=errors,
                stderr=errors,
                cwd=home,
            )
        if code != 0 or not result.exists():
            said = read_tail(log).strip()
            if said.startswith("usage:") and code != 0:
                said = said.splitlines()[-1].replace(": error:", ":")
            said = "\n".join([said, *python_2_hint(said)])
            raise UsageError(said if said.startswith(name) else f"{name} stopped:\n{said}")
        yield result
