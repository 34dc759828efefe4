"""Why a job failed, in its task's own words where it left any."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from grambench.hadoop.job import client_log
from grambench.hadoop.job.hints import hints

MOST_FRAMES = 8
MOST_LAST_WORDS = 5
LONGEST_LINE = 400

# What Hadoop and Java print. On the embedded runner it comes between the lines of the tasks.
NOT_THE_TASKS = re.compile(
    rf"{client_log.LOG_LINE}|\t|\s*$|(javax?|org\.apache)\.|Caused by: |Exception in thread "
    r"|packageJobJar: |Streaming Command Failed|R/W/S=|minRecWrittenToEnableSkip_=|last tool output"
    r"|(HOST|USER|HADOOP_USER)=|SLF4J|log4j:|WARNING: |INFO: |OpenJDK |Picked up |\[[\d.]+s\]"
    r"|\w{3} \d+, \d{4} \d"
)
NOT_THE_USERS_PYTHON = re.compile(
    r'  File "(<frozen |.*/(mrjob/|runpy\.py|jobs/mistakes\.py|[^/]*\.zip/__main__))'
)
NOT_THE_USERS_JAVA = re.compile(r"\tat (org\.apache\.hadoop\.(?!examples)|javax?\.|jdk\.|sun\.)")
# How a task's failure starts on YARN and on the embedded runner, and how that of a `main` does.
JAVA_FAILURE = re.compile(
    r'^(?:Error: |java\.lang\.Exception: |Exception in thread "main" )'
    r"(.*\n(?:[^\t\n\d].*\n){0,5}?\tat .*\n(?:(?:Caused by: (?:.*\n){1,6}?)?\t.*\n)*)",
    re.MULTILINE,
)


def _tracebacks(lines: list[str]) -> Iterator[list[str]]:
    """Each of Python's tracebacks: its exception, and then the lines of its frames."""
    frames: dict[str, None] = {}  # tasks that fail at once print the same lines between each other
    announced = False
    for line in lines:
        if line.startswith("Traceback (most recent call last):"):
            announced = True
        elif line.startswith('  File "') or (frames and line.startswith("    ")):
            frames[line] = None
        elif frames and re.match(r"[\w.<>]+(: |$)", line):
            # A program that does not compile gets no heading.
            if announced or re.match(r"(Syntax|Indentation|Tab)Error", line):
                yield [line, *frames]
            frames, announced = {}, False


def _python_failure(lines: list[str]) -> list[str]:
    # A broken pipe says only that the task's JVM went first.
    found = [one for one in _tracebacks(lines) if not one[0].startswith("BrokenPipeError")]
    if not found:
        return []
    exception, *rest = found[-1]
    frames = re.split(r'\n(?=  File ")', "\n".join(line for line in rest if line.strip(" ^~")))
    own = [frame for frame in frames if not NOT_THE_USERS_PYTHON.match(frame)] or frames[-1:]
    shown = [line for frame in own[-MOST_FRAMES:] for line in frame.splitlines()[:3]]
    # The folder is a task's own, and is gone by now.
    short = (re.sub(r'(?<=^  File ")[^"]+', lambda p: PurePath(p[0]).name, line) for line in shown)
    return [exception, *short]


def _java_failure(log: str) -> list[str]:
    """The innermost exception, and the user's frames."""
    if not (found := JAVA_FAILURE.search(log)):
        return []
    causes = [cause.splitlines() for cause in found[1].split("\nCaused by: ")]
    frames = (line for cause in reversed(causes) for line in cause if line.startswith("\tat "))
    own = dict.fromkeys(f"  {line[1:]}" for line in frames if not NOT_THE_USERS_JAVA.match(line))
    return [causes[-1][0], *list(own)[:MOST_FRAMES]]


def _exit_of_a_program(log: str, lines: list[str]) -> list[str]:
    if not (code := re.search(r"subprocess failed with code (\d+)", log)):
        return []
    ending = f"a task's program failed with code {code[1]}"
    words = list(dict.fromkeys(lines[-MOST_LAST_WORDS:]))
    if len(words) == 1:
        return [f"{ending}: {words[0]}"]
    return [ending, *(f"  {line}" for line in words)]


def explain_failure(log: str, task_errors: str) -> list[str]:
    """The reason, and then lines that say where. Empty if the logs give no reason."""
    both = f"{log}\n{task_errors}\n"
    words = [line for line in task_errors.split("\n") if not NOT_THE_TASKS.match(line)]
    lines = (
        client_log.telling_line(both, client_log.OUT_OF_ROOM)
        or _python_failure(words)
        or client_log.telling_line(both, client_log.PLAIN_REASONS)
        or _exit_of_a_program(both, words)
        or _java_failure(both)
        or client_log.telling_line(both, client_log.LAST_RESORTS)
    )
    lines += [f"  {hint}" for hint in hints("\n".join(lines))]
    return list(map(as_shown, lines))


def as_shown(line: str) -> str:
    """A program's words are data, and must not steer the terminal."""
    return re.sub(r"[\x00-\x08\n-\x1f\x7f-\x9f]", " ", line[:LONGEST_LINE])
