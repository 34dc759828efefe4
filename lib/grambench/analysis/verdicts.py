"""Judging hypotheses against a study's results."""

import itertools
import math
from dataclasses import dataclass

from grambench.analysis.comparison import REFUTED, SUPPORTED, UNDECIDED, Comparison
from grambench.analysis.results import Results, Series
from grambench.analysis.stats import LOOKS, Ratio
from grambench.analysis.wording import input_words, quantity
from grambench.formats.hypotheses import Claim, full_name

FOR_A_TARGET = {SUPPORTED: "met", REFUTED: "missed", UNDECIDED: "open"}


@dataclass(frozen=True)
class Verdict:
    experiment: str
    hypothesis: Claim
    checks: list[Comparison]
    series: list[Series]

    @property
    def configurations(self) -> list[str]:
        """Those whose runs it rests on, also through an estimate."""
        return list(dict.fromkeys(one.id for side in self.series for one in side.sources))

    @property
    def outcome(self) -> str:
        outcomes = {check.outcome for check in self.checks}
        return next(one for one in (REFUTED, UNDECIDED, SUPPORTED) if one in outcomes)

    @property
    def word(self) -> str:
        """The outcome as it is shown. A target is no claim, so it is only met or missed."""
        return FOR_A_TARGET[self.outcome] if self.hypothesis.target else self.outcome

    @property
    def worst(self) -> Comparison:
        """Of the comparisons with the claim's own outcome, the one that fits it least."""
        return min((c for c in self.checks if c.outcome == self.outcome), key=lambda c: c.room)

    def next_look(self, check: Comparison) -> int | None:
        """After how many rounds to look at a comparison again. None if it gets no more."""
        if not check.ratio or check.ratio.counted or self.hypothesis.withdrawn:
            return None
        if check.ratio.estimated:  # it has no rounds of its own to count
            return None
        # Stopping at whichever round happens to decide would give too many false verdicts.
        decided = check.outcome != UNDECIDED or self.outcome == REFUTED
        if decided and check.ratio.rounds in (0, *LOOKS):
            return None
        return next((look for look in LOOKS if look > check.ratio.rounds), None)

    @property
    def needs(self) -> str:
        """What comes next for an undecided claim."""
        if self.outcome != UNDECIDED or self.hypothesis.target or self.hypothesis.withdrawn:
            return ""
        open_ = [check for check in self.checks if check.outcome == UNDECIDED]
        if not all(check.ratio for check in open_):
            return "It needs runs that can be compared."
        if looks := list(filter(None, map(self.next_look, open_))):
            return f"The next look at it is after {min(looks)} rounds."
        if any(check.ratio and check.ratio.estimated for check in open_):
            return "It needs more repeats of the runs that it is estimated from."
        return f"After {LOOKS[-1]} rounds, it is still too near its bound to call."

    @property
    def evidence(self) -> list[str]:
        runs = [run for series in self.series for run in series.ok]
        lines = [note.strip()] if (note := self.hypothesis.note) else []
        lines += dict.fromkeys(check.evidence for check in self.checks)
        if self.needs:
            lines.append(self.needs)
        if runs:
            lines.append(f"Input: {input_words(runs)}.")
        return lines


def _growth(claim: Claim, series: list[Series]) -> list[Comparison]:
    """The two ends decide, unless a step clearly goes the wrong way."""
    allowed = (0, claim.margin) if claim.direction == "down" else (1 / claim.margin, math.inf)
    ends = Comparison(series[-1], series[0], claim.metric, claim, claim.bounds)
    if len(series) == 2:
        return [ends]
    steps = (Comparison(b, a, claim.metric, claim, allowed) for a, b in itertools.pairwise(series))
    return [ends, *(step for step in steps if step.outcome == REFUTED or not step.ratio)]


def judge(results: Results, experiment: str, claim: Claim) -> Verdict:
    own = [results[full_name(experiment, name)] for name in claim.of]
    bases = [results[full_name(experiment, name)] for name in claim.to or []]
    if claim.kind == "monotonic":
        return Verdict(experiment, claim, _growth(claim, own), own)
    if claim.paired:
        pairs = zip(own, itertools.cycle(bases or own))
    else:
        pairs = zip(own[1:], itertools.cycle(own[:1]))
    checks = [Comparison(of, to, claim.metric, claim, claim.bounds) for of, to in pairs]
    return Verdict(experiment, claim, checks, own + bases)


def judged(results: Results, only: str | None = None) -> list[Verdict]:
    """The claims and the targets of the whole study, or of one experiment."""
    return [
        judge(results, name, claim)
        for name, experiment in results.experiments.items()
        for claim in experiment.hypotheses
        if only in (None, name)
    ]


def verdicts(results: Results, only: str | None = None) -> list[Verdict]:
    return [one for one in judged(results, only) if not one.hypothesis.target]


def targets(results: Results, only: str | None = None) -> list[Verdict]:
    return [one for one in judged(results, only) if one.hypothesis.target]


def estimate(claim: Claim, found: Ratio) -> str:
    """A ratio to a plain number reads better in that number's unit."""
    if not claim.to_value or found.counted:
        return str(found)
    value, low, high = (
        quantity(x * claim.to_value, claim.metric) for x in (found.value, found.low, found.high)
    )
    return f"{value} ({low} to {high}, {found.source})"


def target_words(target: Verdict) -> str:
    claim = target.hypothesis
    found = [
        f"{check.of.name}: {estimate(claim, check.ratio)}." if check.ratio else check.evidence
        for check in target.checks
    ]
    return f"Target {target.word}: {claim.claim} {' '.join(dict.fromkeys(found))}"
