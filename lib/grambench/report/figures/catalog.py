"""What draws each kind of figure."""

from collections.abc import Callable

from grambench.report.figures import (
    bounds,
    changes,
    letters,
    lines,
    predictions,
    rows,
    scaling,
    timeline,
)
from grambench.report.figures.drawing import Chart
from grambench.report.views import View

PAINTERS: dict[str, Callable[[View], Chart | None]] = {
    "against": lines.against,
    "side-by-side": rows.side_by_side,
    "waterfall": changes.waterfall,
    "ratio": changes.ratios,
    "fit": scaling.fitted_lines,
    "projection": predictions.projections,
    "replay": predictions.errors,
    "elsewhere": predictions.elsewhere,
    "hypotheses": bounds.hypotheses,
    "letter-shares": letters.letter_shares,
    "memory-counters": rows.memory_counters,
    "memory-over-time": lines.memory_over_time,
    "part-sizes": changes.part_sizes,
    "timeline": timeline.task_timeline,
}


def paint(view: View) -> Chart | None:
    """None where the study has no data for the figure."""
    wanted = any(one.records for one in view.series)
    return PAINTERS[view.figure.kind](view) if wanted else None
