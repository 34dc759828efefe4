"""What all figures share: their look, their captions, and the way they are saved."""

import io
import math
import textwrap
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib.style
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from grambench.analysis.results import Series
from grambench.analysis.stats import Ratio, Sample
from grambench.analysis.wording import circumstances, quantity
from grambench.formats.disks import slowed_sentence
from grambench.formats.records import Record
from grambench.report.findings import sentence
from grambench.report.views import View

WIDTH = 6.5  # inches: the text of a page with margins of one inch
# The Okabe-Ito colours, which readers with colour blindness can tell apart.
BLUE, SKY, GREEN, ORANGE = "#0072b2", "#56b4e9", "#009e73", "#e69f00"
RED, PINK, GREY, INK = "#d55e00", "#cc79a7", "#8c8c8c", "#222222"
ENGINES = {
    "hadoop": (BLUE, "s"),
    "hadoop-java": (RED, "P"),
    "hadoop-native": (PINK, "D"),
    "python": (ORANGE, "o"),
    "native": (GREEN, "^"),
}
# Each kind of file, with the stamps that would make two drawings of one figure differ.
FORMATS = {
    "png": ["Software"],
    "svg": ["Date", "Creator"],
    "pdf": ["CreationDate", "Creator", "Producer"],
}
STYLE = {
    "font.size": 8,
    "pdf.fonttype": 42,  # TrueType, since publishers refuse Type 3
    "text.parse_math": False,  # a $ in a user's label is a dollar
    "svg.fonttype": "none",
    "svg.hashsalt": "grambench",  # else each file gets random ids
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


@dataclass
class Chart:
    """A picture, and the words that go beside it."""

    title: str
    caption: str
    figure: Figure


@contextmanager
def house_style() -> Iterator[None]:
    """Our style, whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


def printable(text: str, longest: int = 10_000) -> str:
    """Text that SVG can hold."""
    text = "".join(c if c.isprintable() else " " for c in text)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def look(engine: str) -> dict[str, Any]:
    """An engine's colour and marker, which depend on its name alone."""
    colour, marker = ENGINES.get(engine) or (GREY, "vPX*ph<>"[zlib.crc32(engine.encode()) % 8])
    return {"color": colour, "marker": marker}


def panels(
    height: float, columns: int = 1, rows: int = 1, width: float = WIDTH, **options: Any
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def row_panels(
    names: Iterable[str], columns: int, series: Sequence[Series] = (), **options: Any
) -> tuple[Figure, list[Axes]]:
    """Panels side by side that share one labelled row for each thing.

    Given the rows' `series`, a single run among repeated ones is labelled as such.
    """
    labels = [printable(name, 72) for name in names]
    if any(len(one.ok) > 1 for one in series):
        for row, one in enumerate(series):
            if len(one.ok) == 1:
                labels[row] += " [single run]"
    labels = [textwrap.fill(label, 32) for label in labels]
    lines = max((label.count("\n") + 1 for label in labels), default=1)
    height = 0.7 + (0.11 + 0.07 * lines) * len(labels)
    figure, axes = panels(height, columns, sharey=True, **options)
    axes[0].set_yticks(range(len(labels)), labels)
    axes[0].set_ylim(len(labels) - 0.4, -0.6)
    for panel in axes:
        panel.tick_params(axis="y", length=0)
        panel.grid(axis="x")
    return figure, axes


def unit_axis(panel: Axes, which: str, metric: str, log: bool = False, room: float = 0) -> None:
    """Ticks that carry their unit, and `room` for words beside the marks. Call it after drawing."""
    axis = panel.xaxis if which == "x" else panel.yaxis
    low, high = axis.get_data_interval()
    if low > high:  # nothing was drawn
        axis.set_ticks([])
        return
    if log and low > 0:
        start, end = low / 1.6, high * 1.6
        panel.set(**{f"{which}scale": "log", f"{which}lim": (start, end * (end / start) ** room)})
        steps = (1,) if high > 100 * low else (1, 3) if high > 8 * low else (1, 2, 5)
        narrow = which == "x" and len(panel.figure.axes) > 1
        if narrow and high > 8 * low:
            steps = (1,)
        axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=4 if narrow else 9))
        axis.set_minor_locator(ticker.NullLocator())
    else:
        panel.set(**{f"{which}lim": (0, (high * 1.06 or 1) * (1 + room))})
        whole = metric.endswith("splits")
        axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole))
    axis.set_major_formatter(lambda value, _: _tick(value, metric))


def scaled(title: str, log: bool) -> str:
    return f"{title} (log scale)" if log else title


def _tick(value: float, metric: str) -> str:
    if value == 0:
        return "0"
    if metric.endswith("_s") and value >= 1:
        return f"{value:,.10g} s"  # round seconds are not round minutes
    return f"{value:g}×" if metric == "ratio" else quantity(value, metric)


def note(panel: Axes, row: float, text: str, colour: str = GREY) -> None:
    """Words in the place of a row's mark."""
    place = panel.get_yaxis_transform()
    panel.text(
        0.01, row, text, transform=place, va="center", color=colour, size=7.5, style="italic"
    )


def note_absence(panel: Axes, row: float, series: Series) -> None:
    colour = RED if series.status in ("failed", "wrong") else GREY
    note(panel, row, "not measured" if series.ok else series.status_words, colour)


def whisker(panel: Axes, row: float, sample: Sample | None) -> None:
    if sample and sample.low < sample.high:
        panel.plot([sample.low, sample.high], [row, row], color=INK, lw=0.9, marker="|", ms=4)


def ratio_mark(panel: Axes, row: int, found: Ratio, colour: str) -> None:
    panel.plot(
        [found.low, found.high], [row, row], color=colour, lw=5, alpha=0.35, solid_capstyle="butt"
    )
    panel.plot(found.value, row, "o", color=colour, ms=5)


def beside(panel: Axes, x: float, row: float, text: str) -> None:
    panel.annotate(text, (x, row), (6, 0), textcoords="offset points", va="center", size=7.5)


def add_legend(figure: Figure) -> None:
    """One legend above the panels, with each label once, for those that have none."""
    found: dict[str, Any] = {}
    for panel in figure.axes:
        if not panel.get_legend():
            handles, labels = panel.get_legend_handles_labels()
            found |= dict(zip(labels, handles, strict=True))
    if found:
        longest = max(map(len, found)) + 9  # in letters, with its mark
        columns = len(found) if sum(len(label) + 9 for label in found) < 105 else 105 // longest
        figure.legend(
            list(found.values()), list(found), loc="outside upper left", ncols=max(1, columns)
        )
        figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(found) / max(1, columns)))


def absentees(series: Sequence[Series], most: int = 6) -> str:
    """A line has no place to mark a missing point, so the caption names it."""
    names = [f"{one.id} ({one.status})" for one in series if not one.ok]
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return f"Missing: {', '.join(names[:most])}{more}." if names else ""


def _repetitions(series: Sequence[Series]) -> str:
    counts = sorted({count for one in series if one.ok for count in one.repeats})
    if not counts:
        return "No run succeeded."
    if counts == [1]:
        return "A single run each, so no spread is known."
    runs = " to ".join(map(str, dict.fromkeys((counts[0], counts[-1]))))
    return f"Geometric means of {runs} runs, with the range where one is drawn."


def note_slowed(figure: Figure, runs: Sequence[Record]) -> None:
    """This is drawn into the picture, which may be shown without its caption."""
    if words := slowed_sentence(runs):
        figure.supxlabel(words, x=0.008, ha="left", size=7, color="#555555")
        figure.set_figheight(figure.get_figheight() + 0.15)


def chart(
    figure: Figure, view: View, about: str, series: Sequence[Series], repetitions: bool = True
) -> Chart:
    """Add the legend. The heading and the caption stay text, so the picture fits any report."""
    add_legend(figure)
    declared = view.figure
    if declared.kind not in ("projection", "elsewhere"):  # which state a disk of their own
        note_slowed(figure, [run for one in series for run in one.ok])
    heading = declared.heading and sentence(view.results, view.experiment, declared.heading)
    parts = [declared.about.strip(), about.strip()]
    if heading:
        parts.insert(0, view.title if view.title.endswith(("?", ".")) else f"{view.title}.")
    if repetitions:
        parts.append(_repetitions(series))
    parts.append(circumstances(run for one in series for run in one.records))
    if view.left_out:
        names = ", ".join(one.id for one in view.left_out)
        parts.append(f"Left out, as measured on another machine: {textwrap.shorten(names, 120)}.")
    caption = " ".join(filter(None, parts))
    return Chart(printable(heading or view.title), printable(caption), figure)


def _lay_out(figure: Figure, dpi: int) -> None:
    """Place the panels for good: laying out is the slow part, and once is enough."""
    engine = figure.get_layout_engine()
    if not isinstance(engine, ConstrainedLayoutEngine):
        return
    figure.set_dpi(dpi)
    engine.execute(figure)
    figure.set_layout_engine(None)
    # The solver's last bits differ from run to run, and an SVG's ids are hashes of these positions.
    for axes in figure.axes:
        left, bottom, width, height = (round(x, 6) for x in axes.get_position(original=True).bounds)
        axes.set_position((left, bottom, width, height))


def render(drawn: Chart, kind: str, dpi: int = 150) -> bytes:
    file = io.BytesIO()
    _lay_out(drawn.figure, dpi)
    drawn.figure.savefig(file, format=kind, dpi=dpi, metadata=dict.fromkeys(FORMATS[kind]))
    return file.getvalue()
