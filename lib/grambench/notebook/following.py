"""A few lines on their way through an MRJob, as a picture."""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from grambench.engines.own.mrjob_file import HOST
from grambench.errors import GrambenchError, UsageError
from grambench.hadoop.job.failure import explain_failure
from grambench.jobs.mistakes import no_record
from grambench.notebook.errors import short_errors
from grambench.notebook.job_from_class import job_class, write_job
from grambench.notebook.pictures import COLOURS, titled
from grambench.report.figures import drawing
from grambench.system.console import say
from grambench.system.measure import launched

Pair = tuple[Any, Any]
Column = list[list[Pair]]  # the records of one stage, by task
MOST_RECORDS = 40
TASKS_VARIABLES = dict.fromkeys(["map_input_file", "mapreduce_map_input_file"], "input/text")
STAGES = {
    "map": "emits (key, value)",
    "combine": "within each map task",
    "shuffle": "sorts, and groups by key",
    "reduce": "once for each key",
}


def _key(pair: Pair) -> str:
    return json.dumps(pair[0], default=repr)  # what Hadoop sorts


def _few(rows: Iterable[bytes]) -> list[bytes]:
    found = list(itertools.islice(rows, MOST_RECORDS + 1))
    if len(found) > MOST_RECORDS:
        raise UsageError(f"A picture holds {MOST_RECORDS} records; follow a shorter text.")
    return found


def _task(script: Path, arguments: list[str], role: str, rows: Sequence[bytes]) -> list[bytes]:
    """What a task writes. As on Hadoop, it is a process of its own, and shares nothing."""
    command = [sys.executable, str(HOST), "task", "-", str(script), f"--{role}", *arguments]
    given, log = script.with_name("given"), script.with_name("log")
    given.write_bytes(b"".join(rows))
    with open(given, "rb") as stdin, open(log, "wb") as stderr:
        streams = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": stderr}
        with launched(command, env=os.environ | TASKS_VARIABLES, **streams) as (task, _):
            assert task.stdout
            written = _few(task.stdout)
            task.wait()
    said = log.read_text(errors="replace")
    if failure := explain_failure("", said):
        raise GrambenchError("\n".join(failure))
    for line in said.splitlines():
        if not line.startswith("reporter:"):  # its counters
            say(line)
    return written


def _stages(job: Any, lines: Sequence[str], arguments: list[str]) -> dict[str, Column]:
    steps = (made := job(arguments)).steps()
    if not steps:
        raise UsageError(f"{job.__name__} has no steps: give it a mapper or a reducer.")
    roles = steps[0].description(0)

    def pairs(role: str, rows: Iterable[bytes]) -> list[Pair]:
        read = made.pick_protocols(0, role)[1].__self__.read
        try:
            return [read((last := row).rstrip(b"\n")) for row in rows]
        except ValueError:
            raise GrambenchError(f"{job.__name__} {no_record(last)}") from None

    def by_key(rows: Iterable[bytes]) -> list[bytes]:
        return sorted(rows, key=lambda row: row.partition(b"\t")[0])

    with tempfile.TemporaryDirectory() as folder:
        run = partial(_task, write_job(job, Path(folder)), arguments)
        tasks = [run("mapper", [f"{line}\n".encode()]) for line in lines]
        _few(itertools.chain(*tasks))
        stages = {"map": [pairs("mapper", own) for own in tasks]}
        if "combiner" in roles:
            tasks = [run("combiner", by_key(own)) for own in tasks]
            stages["combine"] = [pairs("mapper", own) for own in tasks]
        if "reducer" in roles:
            ordered = by_key(itertools.chain(*tasks))
            groups = (list(group) for _, group in itertools.groupby(pairs("mapper", ordered), _key))
            stages["shuffle"] = [[(own[0][0], [value for _, value in own]) for own in groups]]
            stages["reduce"] = [pairs("reducer", run("reducer", ordered))]
    return stages


def _places(column: Column, rooms: Sequence[float]) -> list[tuple[int, Pair, float]]:
    """Each record's task and height. A task's records are centred in its room."""
    starts = itertools.accumulate([0, *rooms])
    return [
        (task, pair, start + (room - len(own) + 1) / 2 + row)
        for task, (own, room, start) in enumerate(zip(column, rooms, starts, strict=False))
        for row, pair in enumerate(own)
    ]


def _box(panel: Axes, x: float, y: float, text: str, colour: str) -> None:
    frame = {"boxstyle": "round,pad=0.3", "fc": "white", "ec": colour, "lw": 1.6}
    panel.text(x, y, text, ha="center", va="center", size=10, bbox=frame)


@short_errors()
def follow(job: type, text: str, *, arguments: Sequence[str] = ()) -> Figure:
    """Draw the first step of an MRJob on a short text, with one map task for each line.

    The job's tasks run in Python alone, without Hadoop.
    """
    if not isinstance(text, str) or not text.strip() or text.count("\n") > MOST_RECORDS:
        raise UsageError("Give a short text, such as one sentence on two lines.")
    lines = text.splitlines()
    stages = _stages(job_class(job), lines, list(arguments))
    rooms = [max(len(own), 2) + 1.0 for own in stages["map"]]
    keys = sorted({_key(pair) for column in stages.values() for own in column for pair in own})
    colours = dict(zip(keys, itertools.cycle(COLOURS)))
    with drawing.house_style():
        figure, (panel,) = drawing.panels(1.2 + 0.3 * sum(rooms), width=10)
        before = _places([[(None, line)] for line in lines], rooms)
        for task, (_, line), y in before:
            words = textwrap.fill(drawing.printable(line, 80), 20)
            _box(panel, 0, y, f"map task {task + 1} reads\n“{words}”", drawing.GREY)
        for x, (stage, column) in enumerate(stages.items(), start=1):
            local = stage in ("map", "combine")
            placed = _places(column, rooms if local else [sum(rooms)])
            for task, pair, y in placed:
                colour = colours[_key(pair)]
                _box(panel, x, y, drawing.printable(f"{pair[0]!r}, {pair[1]!r}", 24), colour)
                for source, earlier, height in before:
                    same_key = stage == "map" or _key(earlier) == _key(pair)
                    if same_key and (source == task or not local):
                        across = [x - 1, x - 0.75, x - 0.25, x]
                        panel.plot(across, [height, height, y, y], color=colour, lw=1, alpha=0.7)
            panel.text(x, -1.1, stage, ha="center", size=11, weight="bold")
            panel.text(x, -0.4, STAGES[stage], ha="center", color="#555555")
            before = placed
        panel.set(xlim=(-0.5, len(stages) + 0.45), ylim=(sum(rooms), -1.8))
        panel.set_axis_off()
        return titled(figure, f"{job.__name__}, record by record")
