"""A command's scratch folder, and the list of what it must undo when it ends.

The list lives on disk, so that the next command can work it off after a `kill -9`.
"""

import fcntl
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from grambench.system.console import say, warn
from grambench.system.files import write_atomically

SHARED = "GRAMBENCH_WORKSPACE"  # lets a study's notebooks share its cluster and its inputs
UNDO_TIMEOUT_S = 600


def cache_folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("GRAMBENCH_CACHE") or Path(base) / "grambench").absolute()


def is_plain(path: str | Path) -> bool:
    """Whether Hadoop takes every character of the path literally."""
    return re.fullmatch(r"[A-Za-z0-9/._-]+", str(path)) is not None


def plain_alias(path: Path) -> Path:
    """The path itself if Hadoop takes it literally, or else a link to it that Hadoop does."""
    if is_plain(path):
        return path
    link = _ledgers() / f"link-{zlib.crc32(os.fsencode(path)):08x}"
    with suppress(FileExistsError):
        link.symlink_to(path)
    return link


def _ledgers() -> Path:
    # On this machine's own disk: another machine that shares the home folder has other processes.
    folder = Path("/tmp") / f"grambench-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise PermissionError(0, "It must be a folder that only you can open", str(folder))
    return folder


class Workspace:
    def __init__(self, ledger: Path) -> None:
        self.ledger = ledger
        self.id = ledger.name

    @property
    def folder(self) -> Path:
        """The scratch folder, by a path without odd characters, wherever it really lies."""
        return self.ledger / "scratch"

    def subfolder(self, prefix: str) -> Path:
        return Path(tempfile.mkdtemp(prefix=f"{prefix}-", dir=self.folder))

    def log_file(self, name: str) -> Path:
        """A new log, away from the scratch folder so that it can tell when that disk is full."""
        log = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.ledger)) / "log"
        log.touch()
        return log

    def once(self, name: str, work: Callable[[], str]) -> str:
        """Do something once for all the processes that share the workspace, and keep its result."""
        result = self.ledger / f"{name}.done"
        if not result.exists():
            write_atomically(result, work())
        return result.read_text("utf-8")

    def forget(self, name: str) -> None:
        """Have `once` do it again."""
        (self.ledger / f"{name}.done").unlink()

    def remove_later(self, path: Path) -> Path:
        return self._note({"remove": str(path.absolute())})

    def run_later(self, command: Sequence[str], purpose: str) -> Path:
        """Have a command run at the end. Deleting the returned note calls it off."""
        return self._note({"run": list(command), "purpose": purpose})

    def _note(self, action: dict[str, object]) -> Path:
        note = self.ledger / f"{time.time_ns()}.undo"
        write_atomically(note, json.dumps(action))
        return note

    def undo(self, note: Path) -> None:
        action = json.loads(note.read_text())
        if "remove" in action:
            shutil.rmtree(action["remove"], ignore_errors=True)
        else:
            _run_to_the_end(action["run"], action["purpose"])
        note.unlink()

    def close(self) -> None:
        with _interrupts_held():
            for note in sorted(self.ledger.glob("*.undo"), reverse=True):
                self.undo(note)
            shutil.rmtree(self.ledger, ignore_errors=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Let Ctrl-C take effect only afterwards. A notebook has no next command to finish the work."""
    held = []

    def hold(number: int, frame: object) -> None:
        held.append(number)
        with suppress(OSError, RuntimeError):  # the terminal is gone, or we were just writing to it
            say("Still cleaning up, so that nothing is left running.")

    ending = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    numbers = [n for n in ending if signal.getsignal(n) is signal.default_int_handler]
    if threading.current_thread() is not threading.main_thread():  # no signal reaches another
        numbers = []
    for number in numbers:
        signal.signal(number, hold)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
    if held:
        raise KeyboardInterrupt


def _run_to_the_end(command: list[str], purpose: str) -> None:
    try:
        subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=UNDO_TIMEOUT_S,
            check=True,
            cwd="/",
            start_new_session=True,  # out of reach of the terminal's Ctrl-C
        )
    except (OSError, subprocess.SubprocessError) as error:
        said = (getattr(error, "stderr", None) or b"").decode(errors="replace").strip()
        warn(f"Could not {purpose}: {said.splitlines()[-1] if said else error}")


@contextmanager
def _locked(folder: Path, wait: bool) -> Iterator[None]:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(handle)


def is_shared() -> bool:
    return bool(os.environ.get(SHARED))


@contextmanager
def open_workspace(tmp: Path | None = None) -> Iterator[Workspace]:
    """A new workspace with its scratch folder under `tmp`, or the one of the calling study."""
    if is_shared():
        yield Workspace(Path(os.environ[SHARED]))
        return
    sweep()
    draft = Path(tempfile.mkdtemp(prefix="new-", dir=_ledgers()))
    with _locked(draft, wait=True):
        # Only a locked ledger gets a name that a sweep looks at.
        workspace = Workspace(draft.rename(draft.with_name(f"run-{os.urandom(5).hex()}")))
        try:
            scratch = (tmp or Path(tempfile.gettempdir())).absolute() / f"grambench-{workspace.id}"
            workspace.remove_later(scratch)
            scratch.mkdir(mode=0o700, parents=True)
            workspace.folder.symlink_to(scratch)
            yield workspace
        finally:
            workspace.close()


def sweep() -> None:
    """Clean up after commands that were killed."""
    for ledger in _ledgers().glob("run-*"):
        try:
            with _locked(ledger, wait=False):
                if ledger.exists():
                    say("Cleaning up after a command that was killed.")
                    Workspace(ledger).close()
        except (BlockingIOError, FileNotFoundError):
            continue  # its command still runs, or has just ended
