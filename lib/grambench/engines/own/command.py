"""A command on this machine."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from grambench.catalog import Count
from grambench.corpus.inputs import Source
from grambench.engines.base import Run, Unavailable
from grambench.engines.own.on_hadoop import existing
from grambench.engines.own.outside import (
    PeerEngine,
    files_below,
    fill,
    named_files,
    placeholders,
    values_of,
)
from grambench.engines.program import PART, run_program
from grambench.errors import GrambenchError
from grambench.formats.library import locate
from grambench.formats.programs import Peer
from grambench.options import Options, taken_by
from grambench.system.files import file_state, require_room
from grambench.system.measure import Usage


class CommandEngine(PeerEngine):
    places = frozenset({"python", "inputs", "list", "output", "tmp"})

    def __init__(self, name: str, peer: Peer) -> None:
        super().__init__(name, peer)
        self.used = placeholders(peer.command)
        self.accepts = frozenset(self.used & taken_by("native"))

    def check(self, count: Count, options: Options) -> None:
        super().check(count, options)
        self.check_placeholders(self.peer.command, count, options)

    def sources(self) -> Iterable[Path]:
        needed = (file for name in self.peer.files for file in files_below(existing(name)))
        return [*named_files(self.peer.command, self.folder), *needed]

    def version(self) -> str:
        program = self.peer.command[0]
        if not (placeholders([program]) or shutil.which(program) or locate(program).exists()):
            raise Unavailable(f"{program} is not installed.")
        return super().version()

    def run(self, run: Run) -> Usage:
        """A command may write where it should read, as `uniq a b` does. So it gets copies."""
        name = f"copies-{run.source.validate()}"
        copies = json.loads(run.workspace.once(name, lambda: _copy(run)))
        source = Source(run.source.name, list(map(Path, copies)))
        source.warm()
        before = list(map(file_state, source.files))
        try:
            usage = self.run_on(source, run)
        finally:
            spoilt = before != list(map(file_state, source.files))
            if spoilt:
                run.workspace.forget(name)
        if spoilt:
            raise GrambenchError(f"{self.name} changed its input, of which it had only a copy.")
        return usage

    def run_on(self, source: Source, run: Run) -> Usage:
        tmp = run.workspace.subfolder("peer")
        values = values_of(run.count, run.options) | {
            "python": [sys.executable],
            "inputs": [str(path.absolute()) for path in source.files],
            "list": [str(source.write_list(tmp / "files"))],
            "output": [str(run.output / PART)],
            "tmp": [str(tmp)],
        }
        with ExitStack() as files:
            stdout = None
            if "output" not in self.used:
                target = run.output / PART if self.gives_answer else os.devnull
                stdout = files.enter_context(open(target, "wb"))
            return run_program(self.name, fill(self.peer.command, values), run, stdout, self.folder)


def _copy(run: Run) -> str:
    folder, copies = run.workspace.subfolder("copies"), []
    require_room(folder, run.source.size, "A copy of the input")
    for number, path in enumerate(run.source.files):
        (folder / str(number)).mkdir()
        copies.append(str(shutil.copyfile(path, folder / str(number) / path.name)))
    os.sync()  # or the disk would still be writing them during the timed run
    return json.dumps(copies)
