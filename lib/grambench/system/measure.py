"""Time, CPU and memory of a process tree.

The command runs under the Rust program's small launcher, for two reasons. A child inherits its
parent's peak memory, so a large notebook would inflate it. And the launcher ends the command
when we die, however we die.
"""

import json
import os
import select
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Protocol

from grambench.errors import GrambenchError
from grambench.system.native import native_program

if TYPE_CHECKING:
    import psutil

Samples = list[tuple[float, int]]
KEPT_SAMPLES = 120


class Bystanders(Protocol):
    """Processes that work for the command without descending from it."""

    def processes(self) -> "list[psutil.Process]": ...
    def cpu_s(self) -> float: ...


@dataclass
class Usage:
    wall_s: float
    cpu_s: float | None = None
    peak_rss_bytes: int | None = None
    samples: Samples | None = None
    warm: bool = False  # whether its JVM had run a job before

    def then(self, later: "Usage") -> "Usage":
        """The usage of this step and the one after it."""
        wall_s = self.wall_s + later.wall_s
        if self.cpu_s is None or later.cpu_s is None:
            return Usage(wall_s)
        shifted = [(round(self.wall_s + at, 3), size) for at, size in later.samples or []]
        return Usage(
            wall_s,
            self.cpu_s + later.cpu_s,
            max(self.peak_rss_bytes or 0, later.peak_rss_bytes or 0),
            (self.samples or []) + shifted or None,
        )


class TreeMemory:
    """Adds up the resident memory below a process, and of its bystanders."""

    def __init__(self, pid: int, bystanders: Bystanders | None, with_root: bool = False) -> None:
        import psutil

        self.root, self.bystanders = psutil.Process(pid), bystanders
        self.always = {self.root} if with_root else set()
        self.known: set[psutil.Process] = set()

    def resident_bytes(self) -> int:
        import psutil

        present = self.always | set(self.root.children(recursive=True))
        present.update(self.bystanders.processes() if self.bystanders else ())
        # A process counts from its second sample: until it execs, it reports its parent's memory.
        settled, self.known = present & self.known, present
        total = 0
        for process in settled:
            with suppress(psutil.Error):  # it has just ended
                total += process.memory_info().rss
        return total


def thin(samples: Samples) -> Samples:
    """Keep records small: the highest sample of each stretch of time."""
    step = -(-len(samples) // KEPT_SAMPLES) or 1
    stretches = (samples[start : start + step] for start in range(0, len(samples), step))
    return [max(stretch, key=lambda sample: sample[1]) for stretch in stretches]


def require_time(deadline: float | None) -> None:
    if deadline and time.monotonic() > deadline:
        raise GrambenchError("The run passed its time limit, and was stopped.")


@contextmanager
def launched(
    command: Sequence[str | Path], **streams: Any
) -> Iterator[tuple["subprocess.Popen[bytes]", IO[bytes]]]:
    """A command that ends when we leave, and the pipe on which its launcher then reports."""
    lifeline, held = os.pipe()
    report, report_end = os.pipe()
    launch = ["measure", "--report", f"/dev/fd/{report_end}", "--lifeline", str(lifeline), "--"]
    with open(held, "wb") as holding, open(report, "rb") as reading:
        try:
            launcher = subprocess.Popen(
                [native_program(), *launch, *command],
                pass_fds=(lifeline, report_end),
                start_new_session=True,  # Ctrl-C reaches us alone, and we end it in good order
                **streams,
            )
        finally:
            os.close(lifeline)
            os.close(report_end)
        with launcher:
            try:
                yield launcher, reading
            finally:
                holding.close()
                launcher.wait()


def sample_until(pipe: IO[bytes], memory: TreeMemory | None, watch: Callable[[], None]) -> Samples:
    """Wait until the pipe has something to read. `watch` is called now and then, and may raise."""
    start, samples = time.monotonic(), Samples()
    # Sampling costs a little CPU, so it slows down as the run grows long.
    while not select.select([pipe], [], [], min(0.25, 0.003 + (time.monotonic() - start) / 8))[0]:
        if memory and (size := memory.resident_bytes()):
            samples.append((round(time.monotonic() - start, 3), size))
        watch()
    return samples


def run_measured(
    command: Sequence[str | Path],
    *,
    sample: bool = True,
    deadline: float | None = None,
    bystanders: Bystanders | None = None,
    watch: Callable[[], None] = lambda: None,
    stdin: IO[bytes] | int = subprocess.DEVNULL,
    **streams: Any,
) -> tuple[int, Usage]:
    """Run a command to its end, and return its exit code and usage.

    `deadline` is on the monotonic clock. `streams` are Popen's: stdout, stderr, cwd and env.
    """

    def watch_the_clock() -> None:
        require_time(deadline)
        watch()

    cpu_before = bystanders.cpu_s() if bystanders else 0.0
    with launched(command, stdin=stdin, **streams) as (launcher, report):
        memory = TreeMemory(launcher.pid, bystanders) if sample else None
        samples = sample_until(report, memory, watch_the_clock)
        launcher.wait()
        # Something that the command left behind may hold the pipe.
        os.set_blocking(report.fileno(), False)
        written = report.read()
    if not written:
        raise GrambenchError(f"The launcher of {command[0]} ended without a measurement.")
    facts = json.loads(written)
    # The kernel's own peak catches what falls between samples; the samples add up a tree.
    peak = max([facts["max_rss_bytes"], *(size for _, size in samples)])
    cpu_s = facts["cpu_s"] + (bystanders.cpu_s() - cpu_before if bystanders else 0.0)
    return facts["exit_code"], Usage(facts["wall_s"], cpu_s, peak, thin(samples) or None)
