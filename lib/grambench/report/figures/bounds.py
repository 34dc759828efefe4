"""An experiment's hypotheses, each against its bounds."""

import math
import textwrap

from matplotlib.transforms import blended_transform_factory

from grambench.analysis.comparison import REFUTED, SUPPORTED, UNDECIDED, Comparison
from grambench.analysis.verdicts import FOR_A_TARGET, Verdict, estimate, judged
from grambench.formats.hypotheses import Claim
from grambench.report.figures import drawing
from grambench.report.figures.drawing import GREEN, GREY, INK, RED, Chart
from grambench.report.views import View

COLOURS = {SUPPORTED: GREEN, REFUTED: RED, UNDECIDED: GREY}


def _label(verdict: Verdict, check: Comparison | None) -> str:
    if check is None:
        return ""
    twice = sum(other.of is check.of for other in verdict.checks) > 1
    name = check.of.id.removeprefix(f"{verdict.experiment}/")
    return f"{name} / {check.to.name}" if twice else name


def _claim_words(claim: Claim) -> str:
    if claim.withdrawn:
        return f"Withdrawn: {claim.claim}"
    return f"Target: {claim.claim}" if claim.target else claim.claim


def hypotheses(view: View) -> Chart | None:
    found = sorted(judged(view.results, view.experiment), key=lambda one: one.hypothesis.target)
    if not any(series.records for verdict in found for series in verdict.series):
        return None
    ran = [check.of for verdict in found for check in verdict.checks if check.ratio]
    ran.sort(key=lambda one: one.experiment != view.experiment)
    # As every figure does, it keeps to one machine.
    others = {one.id for one in ran if not one.typical.machine.may_be(ran[0].typical.machine)}
    rows = [
        (verdict, check)
        for verdict in found
        if (kept := [check for check in verdict.checks if check.of.id not in others])
        for check in [None, *kept]
    ]
    figure, (panel,) = drawing.row_panels([_label(*row) for row in rows], 1)
    figure.set_figheight(0.6 + 0.145 * len(rows))
    panel.tick_params(axis="y", labelsize=7)
    edges = panel.get_yaxis_transform()
    margin = blended_transform_factory(figure.transFigure, panel.transData)
    for row, (verdict, check) in enumerate(rows):
        claim = verdict.hypothesis
        if check is None:
            text = drawing.printable(_claim_words(claim), 105)
            heading = panel.text(0.005, row, text, transform=margin, va="center", size=7)
            heading.set(
                in_layout=False, weight="bold", bbox={"fc": "white", "ec": "none", "pad": 0}
            )
        elif check.ratio and claim.metric != "answer":
            for bound, arrow, side in zip(check.bounds, "><", ("least", "most"), strict=True):
                if 0 < bound < math.inf:
                    panel.plot(bound, row, arrow, color=INK, mfc="white", label=f"bound: at {side}")
            drawing.ratio_mark(panel, row, check.ratio, COLOURS[check.outcome])
            outcome = FOR_A_TARGET[check.outcome] if claim.target else check.outcome
            words = f"{estimate(claim, check.ratio)}, {outcome}"
            panel.text(1.01, row, words, transform=edges, va="center", size=7)
        else:
            words = check.outcome if check.ratio else textwrap.shorten(check.evidence, 70)
            drawing.note(panel, row, drawing.printable(words), COLOURS[check.outcome])
    drawing.unit_axis(panel, "x", "ratio", log=True)
    panel.spines["left"].set_visible(False)
    panel.set_xlabel("the ratio that the claim names (log scale)")
    about = (
        "The band is the 98% interval. A claim holds if the band lies wholly where its arrow "
        "points."
    )
    if others:
        about += f" Left out, as measured on another machine: {', '.join(sorted(others))}."
    series = [one for _, check in rows if check and check.ratio for one in (check.of, check.to)]
    return drawing.chart(figure, view, about, series, False)
