"""Figures of the model: its error, more workers, and other people's clusters."""

import math
from typing import Any

from matplotlib.axes import Axes

from grambench.analysis import scaling
from grambench.analysis.model import MOST_WORKERS, Work, Workers, machines
from grambench.analysis.scaling import AIM, Program, Race
from grambench.analysis.wording import engine_words
from grambench.formats.figures import Figure
from grambench.report.figures import drawing
from grambench.report.figures.drawing import BLUE, GREY, INK, ORANGE, Chart
from grambench.report.figures.lines import line_looks
from grambench.report.prediction import assumptions, doubts, workers_words
from grambench.report.prior_work.earlier_tests import earlier_checks
from grambench.report.views import View
from grambench.units import MIB, format_seconds, format_size

SHOWN_BYTES = 1e11  # the text for which times are drawn
SPLIT_BYTES = 128 * MIB  # Hadoop's usual block
TOO_SMALL = "our runs are too small to predict from"
GUESSES = ((BLUE, "o"), (ORANGE, "x"), (GREY, "+"))


def errors(view: View) -> Chart | None:
    theirs = view.figure.earlier_study
    if not (found := earlier_checks() if theirs else scaling.checks(view.series)):
        return None
    labels = [f"{one.name}: {format_seconds(one.target.wall_s)}" for one in found]
    figure, (panel,) = drawing.row_panels(labels, 1)
    panel.axvspan(1 - AIM, 1 + AIM, color=GREY, alpha=0.15, lw=0, label=f"within {AIM:.0%}")
    panel.axvline(1, color=INK, lw=0.6)
    for name, (colour, marker) in zip(found[0].misses(), GUESSES, strict=True):
        ratios = [1 + one.misses()[name] for one in found]
        panel.plot(ratios, range(len(found)), marker, color=colour, ms=5, label=name)
    drawing.unit_axis(panel, "x", "ratio", log=True)
    panel.set(xlabel="predicted time over measured time (log scale)")
    series = [] if theirs else [one for own in scaling.programs(view.series) for one in own.series]
    return drawing.chart(figure, view, scaling.error_words(found), series, False)


def _workers(asked: Figure, number: int | None = None) -> Workers:
    return machines(number or asked.workers, asked.worker_cores, asked.disk, asked.network)


def _draw_race(times: Axes, sizes: Axes, race: Race, asked: Figure, look: dict[str, Any]) -> None:
    numbers = range(1, MOST_WORKERS + 1)
    lines = [race.on_hadoop(_workers(asked, n)) for n in numbers]
    times.plot(numbers, [line.seconds(SHOWN_BYTES) for line in lines], **look)
    if core := race.on_one_core(asked.disk):
        engine = race.core[0].engine
        words = drawing.printable(f"{race.hadoop.job} on {engine_words(engine, False)}")
        colour = drawing.look(engine)["color"]
        times.axhline(core.seconds(SHOWN_BYTES), color=colour, ls=look["ls"], lw=1.2, label=words)
        sizes.plot(numbers, [_finite(line.overtakes(core)) for line in lines], **look)


def _finite(size: float) -> float:
    return size if 0 < size < math.inf else math.nan


def projections(view: View) -> Chart | None:
    if not (every := scaling.races(view.series)):
        return None
    entered = [race for race in every if not race.hadoop.mostly_start_up]
    figure, (times, sizes) = drawing.panels(2.8, 2)
    looks = line_looks([(race.hadoop.name, race.hadoop.series[0]) for race in entered])
    for race, look in zip(entered, looks, strict=True):
        _draw_race(times, sizes, race, view.figure, look | {"ms": 3, "lw": 1.2})
    for panel, metric in ((times, "wall_s"), (sizes, "input_bytes")):
        drawing.unit_axis(panel, "y", metric, log=True)
        panel.set(xlim=(0.5, MOST_WORKERS + 0.5), xticks=[1, 4, 8, 12, 16], xlabel="workers")
        panel.grid(True)
    disks = f"with disks of {format_size(view.figure.disk)}/s (log scale)"
    times.set_title(f"Predicted time for {format_size(SHOWN_BYTES)},\n{disks}")
    sizes.set_title(f"Text from which Hadoop wins,\n{disks}")
    if not entered:
        times.text(0.5, 0.5, TOO_SMALL, transform=times.transAxes, ha="center", color=GREY)
    about = (
        f"Predicted, not measured. {workers_words(_workers(view.figure))} {assumptions(every)} "
        "Where the right panel has no mark, one core wins at any size. "
        f"{scaling.error_words(scaling.checks(view.series))} These lines rest on all the runs."
    )
    series = [one for race in every for one in (*race.hadoop.series, *race.core)]
    return drawing.chart(figure, view, about, series, False)


def _on_their_cluster(program: Program, theirs: Figure, size: float) -> float:
    work = program.runs[0].work
    on = _workers(theirs)
    reducers = getattr(program.series[0].configuration, "reducers", None)
    if not reducers:  # a job that shuffles next to nothing gains nothing from more
        reducers = on.slots if program.runs[0].shuffled > MIB else work.reducers
    return program.model.seconds(Work(size, math.ceil(size / SPLIT_BYTES), reducers or 1), on)


def elsewhere(view: View) -> Chart | None:
    theirs = view.figure
    rows = [
        (program, reported)
        for one in view.series
        if (reported := view.entry(theirs.reported, one))
        for program in scaling.programs([one])
    ]
    if not rows:
        return None
    series = [program.series[0] for program, _ in rows]
    figure, (panel,) = drawing.row_panels(map(view.label, series), 1)
    for place, (program, reported) in enumerate(rows):
        panel.plot(reported[0], place, "x", color=INK, label=drawing.printable(theirs.reported_by))
        if theirs.workers > MOST_WORKERS:
            drawing.note(panel, place, f"the model ends at {MOST_WORKERS} workers")
        elif program.mostly_start_up:
            drawing.note(panel, place, TOO_SMALL)
        else:
            their_s, size, *_ = *reported, program.runs[0].work.size  # ours, if they name none
            ours_s, engine = _on_their_cluster(program, theirs, size), series[place].engine
            label = drawing.printable(f"predicted from our runs on {engine}")
            panel.plot(ours_s, place, ls="none", mfc="white", label=label, **drawing.look(engine))
            words = f"{format_seconds(ours_s)} predicted, {format_seconds(their_s)} reported"
            drawing.beside(panel, max(their_s, ours_s), place, f"{format_size(size)}: {words}")
    drawing.unit_axis(panel, "x", "wall_s", log=True, room=0.8)
    panel.set(xlabel="wall time (log scale)")
    about = (
        f"Our programs, predicted for {theirs.workers} workers and the input that each row names. "
        f"{workers_words(_workers(theirs))} There is a map for each 128 MiB, as by default, which "
        f"costs more starts than one wave of long maps. {doubts([one for one, _ in rows])}"
    )
    return drawing.chart(figure, view, about, series, False)
