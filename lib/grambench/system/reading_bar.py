"""A progress bar for a program that copies files without a word."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from tqdm import tqdm

from grambench.system.ticking import ticking

INTERVAL_S = 0.5
QUIET_S = 2  # a small copy is over by then


@contextmanager
def reading_bar(path: Path, title: str) -> Iterator[None]:
    """On a terminal, show how much of a file or folder the programs started meanwhile have read."""
    if not (sys.stderr.isatty() and psutil.LINUX):  # only Linux tells what a process has read
        yield
        return
    total = sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
    earlier = set(psutil.Process().children(recursive=True))
    bar = tqdm(desc=title, total=total, unit="B", unit_scale=True, leave=False, delay=QUIET_S)

    def follow() -> None:
        with suppress(psutil.Error):  # one has just ended
            started = set(psutil.Process().children(recursive=True)) - earlier
            read = sum(process.io_counters().read_chars for process in started)
            bar.update(max(0, min(read, total) - bar.n))

    with bar, ticking(INTERVAL_S, follow):
        yield
