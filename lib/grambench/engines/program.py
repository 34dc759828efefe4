"""Running a counting program on this machine."""

import shutil
import signal
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from grambench.catalog import Count
from grambench.engines.base import Engine, Run
from grambench.errors import GrambenchError, UsageError
from grambench.options import ENGINE_OPTIONS, Options
from grambench.system.console import say
from grambench.system.logs import keep_log, progress_line, read_tail
from grambench.system.measure import Usage, run_measured

PART = "part-00000"


def run_program(
    name: str,
    command: Sequence[str | Path],
    run: Run,
    stdout: IO[bytes] | int | None = None,
    folder: Path | None = None,
) -> Usage:
    log = run.workspace.log_file("program")
    with (
        open(log, "wb") as stderr,
        progress_line(log, r"\r(?:\x1b\[K)?([^\r\n\x1b]+)", run.progress) as show,
    ):
        code, usage = run_measured(
            command,
            stdout=stderr if stdout is None else stdout,
            stderr=stderr,
            cwd=folder,
            sample=run.measured,
            deadline=run.deadline(),
            watch=show,
        )
    lines = [line.removeprefix("\x1b[K") for line in read_tail(log).strip().splitlines()]
    if code != 0:
        run.source.validate()  # invalid text gets the same message from every engine
        ending = f"was killed ({signal.strsignal(-code)})" if code < 0 else f"exited with {code}"
        cause = f": {lines[-1].rstrip('.')}" if lines else ""
        if not cause and shutil.disk_usage(log).free < 1 << 20:
            cause = ": No space left on device"
        raise GrambenchError(f"{name} {ending}{cause}. {keep_log(log, run.logs)}")
    for line in lines:
        if line.startswith("warning: "):
            say(line)
    return usage


class LocalEngine(Engine):
    """One of our two counting programs, which take the same arguments."""

    @abstractmethod
    def program(self) -> list[str | Path]: ...

    def check(self, count: Count, options: Options) -> None:
        super().check(count, options)
        if "memory" in options and options.get("read") == "whole":
            raise UsageError("--read whole holds a whole file, so it cannot honour --memory.")

    def resolve(self, count: Count, options: Options, input_bytes: int) -> Options:
        return {"read": "stream", **options}

    def run(self, run: Run) -> Usage:
        command = [*self.program(), run.count.job, *run.count.flags()]
        for name, value in run.options.items():
            command += ENGINE_OPTIONS[name].words(value)
        command += ["--output", run.output / PART]
        command += [
            "--files0-from",
            run.source.write_list(run.workspace.subfolder("list") / "files"),
        ]
        if run.count.kind.large:
            command += ["--tmp", run.workspace.folder]
        if run.progress:
            command.append("--progress")
        return run_program(self.name, command, run)
