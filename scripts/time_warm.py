"""Time `run_job` in a warm JVM and `check` against `grambench job`, in alternating rounds."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

from grambench import run_job

JOB, ROUNDS = "examples/word_count.py", 7


def command(*words: str) -> None:
    subprocess.run([sys.executable, "-m", "grambench", *words], check=True, capture_output=True)


def seconds(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


with tempfile.TemporaryDirectory() as folder:
    books = f"{folder}/books"
    command("corpus", "generate", "-o", books, "--size", "400kB", "--files", "4")
    ways = {
        "grambench job": partial(command, "job", JOB, "-i", books),
        "run_job, warm": partial(run_job, JOB, books),
        "grambench check": partial(command, "check", JOB, "-i", books),
    }
    run_job(JOB, books)
    rounds = [{name: seconds(work) for name, work in ways.items()} for _ in range(ROUNDS)]

for name in ways:
    times = [one[name] for one in rounds]
    ratios = [one[name] / one["grambench job"] for one in rounds]
    print(f"{name}: {statistics.geometric_mean(times):.2f} s; over the first:", end=" ")
    print(f"{statistics.geometric_mean(ratios):.2f}, by round", *(f"{one:.2f}" for one in ratios))
