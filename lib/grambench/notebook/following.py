"""A few lines on their way through an MRJob, as a picture."""

import io
import itertools
import json
import os
import textwrap
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from functools import partial
from typing import Any
from unittest import mock

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from grambench.errors import GrambenchError, UsageError
from grambench.jobs.mistakes import Mistake, Printed, explained
from grambench.notebook.errors import short_errors
from grambench.notebook.job_from_class import job_class
from grambench.notebook.pictures import COLOURS, titled
from grambench.report.figures import drawing
from grambench.system.kernel import source_name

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


def _few(pairs: Iterable[Pair]) -> list[Pair]:
    found = list(itertools.islice(pairs, MOST_RECORDS + 1))
    if len(found) > MOST_RECORDS:
        raise UsageError(f"A picture holds {MOST_RECORDS} records; follow a shorter text.")
    return found


def _task(job: Any, arguments: list[str], role: str, pairs: Iterable[Pair]) -> list[Pair]:
    """What one task emits, after the protocol that carries it to the next."""
    task = job(arguments).sandbox()  # its counters go nowhere
    write = task.pick_protocols(0, role)[1]
    emit = {"mapper": task.map_pairs, "combiner": task.combine_pairs, "reducer": task.reduce_pairs}

    def write_line(key: Any, value: Any) -> Pair:
        pair: Pair = write.__self__.read(write(key, value))
        return pair

    printed = Printed(io.StringIO())
    try:
        with (
            mock.patch.dict(os.environ, TASKS_VARIABLES),
            redirect_stdout(printed),
            explained(task, source_name),
        ):
            emitted = _few(itertools.starmap(write_line, emit[role](pairs)))
    except Mistake as mistake:
        raise GrambenchError(mistake) from None
    if complaint := printed.complaint(write, source_name):
        raise GrambenchError(complaint)
    return emitted


def _stages(job: Any, lines: Sequence[str], arguments: list[str]) -> dict[str, Column]:
    steps = job(arguments).steps()
    if not steps:
        raise UsageError(f"{job.__name__} has no steps: give it a mapper or a reducer.")
    roles, run = steps[0].description(0), partial(_task, job, arguments)
    read = job(arguments).input_protocol().read
    tasks = [run("mapper", [read(line.encode())]) for line in lines]
    _few(itertools.chain(*tasks))
    stages = {"map": tasks}
    if "combiner" in roles:
        stages["combine"] = tasks = [run("combiner", sorted(own, key=_key)) for own in tasks]
    if "reducer" in roles:
        ordered = sorted(itertools.chain(*tasks), key=_key)
        groups = (list(group) for _, group in itertools.groupby(ordered, _key))
        stages["shuffle"] = [[(group[0][0], [value for _, value in group]) for group in groups]]
        stages["reduce"] = [run("reducer", ordered)]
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

    The job's methods are called here in Python, without Hadoop.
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
