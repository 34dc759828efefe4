"""Judging hypotheses against a study's results."""

import itertools
import math
from dataclasses import dataclass

from grambench.formats.hypotheses import Claim, full_name
from grambench.report.analysis.results import Results, Series, unlike
from grambench.report.analysis.stats import (
    COUNTED,
    LOOKS,
    MOST_ROUNDS,
    PAIRED,
    Ratio,
    Sample,
    number,
    ratio,
)
from grambench.report.analysis.wording import input_words, metric_words, quantity, with_range

SUPPORTED, REFUTED, UNDECIDED = "supported", "refuted", "undecided"
OUTCOMES = {True: SUPPORTED, False: REFUTED, None: UNDECIDED}


@dataclass(frozen=True)
class Term:
    """One side of a comparison: a metric of a series, or a plain number."""

    series: Series | None
    metric: str
    sample: Sample | None

    def __str__(self) -> str:
        if self.series is None and self.sample:
            return quantity(self.sample.median, self.metric)
        return f"{self.series and self.series.id} = {with_range(self.sample, self.metric)}"


@dataclass(frozen=True)
class Check:
    """One comparison of a hypothesis."""

    subject: str
    outcome: str
    evidence: str
    ratio: Ratio | None  # None if the sides cannot be compared
    sides: tuple[Term, Term]


@dataclass(frozen=True)
class Verdict:
    experiment: str
    hypothesis: Claim
    checks: list[Check]
    series: list[Series]

    @property
    def outcome(self) -> str:
        if self.hypothesis.withdrawn:
            return REFUTED
        outcomes = {check.outcome for check in self.checks}
        return next(one for one in (REFUTED, UNDECIDED, SUPPORTED) if one in outcomes)

    @property
    def needs(self) -> str:
        """What it would take to decide an undecided claim."""
        if self.outcome != UNDECIDED or self.hypothesis.target:
            return ""
        least, most = self.hypothesis.bounds
        open_ = [check.ratio for check in self.checks if check.outcome == UNDECIDED]
        needed = [(one.rounds_to_decide(least, most), one) for one in open_ if one]
        # One comparison can refute a claim, but it takes all of them to support it.
        if against := [pair for pair in needed if not least <= pair[1].value <= most]:
            rounds, found = min(against, key=lambda pair: pair[0] - pair[1].rounds)
        elif all(open_):
            rounds, found = max(needed, key=lambda pair: pair[0] - pair[1].rounds)
        else:
            return "It needs runs that can be compared."
        if math.isinf(rounds):
            return f"It lies so near its bound that it needs over {MOST_ROUNDS:,} more rounds."
        more = rounds - found.rounds
        words = f"{more} more round{'s' * (more > 1)}"
        if found.basis != PAIRED:
            return f"It needs at least {words}, side by side."
        beyond = f" A budget adds none beyond {LOOKS[-1]} in all." * (rounds > LOOKS[-1])
        return f"It needs about {words}.{beyond}"

    @property
    def evidence(self) -> list[str]:
        runs = [run for series in self.series for run in series.ok]
        lines = [note.strip()] if (note := self.hypothesis.note) else []
        lines += dict.fromkeys(check.evidence for check in self.checks)
        lines += [self.needs] * bool(self.needs)
        return lines + [f"Input: {input_words(runs)}."] * bool(runs)


def bounds_words(claim: Claim) -> str:
    if claim.kind == "equal":
        return f"equal within {number(claim.bounds[1])}×" if claim.bounds[1] > 1 else "equal"
    if claim.kind == "monotonic":
        return "to fall" if claim.direction == "down" else "to grow"
    bounds = {"at least": claim.at_least, "at most": claim.at_most}
    return " and ".join(f"{words} {number(bound)}×" for words, bound in bounds.items() if bound)


def _obstacle(results: Results, claim: Claim, terms: list[Term]) -> str | None:
    """Why these terms cannot be compared, if they cannot."""
    measured = [(term.series, term) for term in terms if term.series]
    for series, term in measured:
        experiment = series.experiment
        if experiment not in results.experiments:
            return f"The experiment {experiment} is not part of this study."
        if series.id not in results.series:
            return f"{experiment} has no configuration called {series.name!r}."
        if series.variant:
            return f"{series.id} ran only as the variant {series.variant}."
        if not series.ok:
            return f"{series.id}: {series.status}."
        if not term.sample:
            cluster = series.ok[0].cluster
            where = f"the {cluster} cluster" if cluster else f"the {series.engine} engine"
            return f"{metric_words(term.metric)} was not measured on {where}."
    for (one, _), (other, _) in itertools.pairwise(measured):
        if reason := unlike(one, other, claim.across_inputs):
            return f"{one.id} and {other.id} ran on {reason}."
    return None


def _check(results: Results, claim: Claim, above: Term, below: Term) -> Check:
    subject = above.series.name if above.series else ""
    if obstacle := _obstacle(results, claim, [above, below]):
        return Check(subject, UNDECIDED, obstacle, None, (above, below))
    assert above.sample and below.sample
    found = ratio(above.sample, below.sample)
    other = "" if below.metric == above.metric else f"{metric_words(below.metric).lower()} of "
    evidence = f"{metric_words(above.metric)} of {above}, against {other}{below}: "
    if claim.metric == "answer":
        evidence += "different." if found.differs else "the same."
    else:
        evidence += f"{found}; claimed {bounds_words(claim)}."
    return Check(subject, OUTCOMES[found.within(*claim.bounds)], evidence, found, (above, below))


def judge(results: Results, experiment: str, claim: Claim) -> Verdict:
    def term(name: str, metric: str) -> Term:
        series = results[full_name(experiment, name)]
        return Term(series, metric, series.sample(metric))

    terms = [term(name, claim.metric) for name in claim.of]
    if claim.to_value:
        partners = [Term(None, claim.metric, Sample((claim.to_value,), exact=True))]
    elif claim.paired:
        partners = [term(name, claim.to_metric or claim.metric) for name in claim.to or claim.of]
    else:
        partners = terms[:1]
    if claim.kind == "monotonic":
        # Each step, and the two ends, which show a fall that is too slow for any one step.
        ends = [(terms[-1], terms[0])] * (len(terms) > 2)
        pairs = [*zip(terms[1:], terms, strict=False), *ends]
    else:
        pairs = list(zip(terms if claim.paired else terms[1:], itertools.cycle(partners)))
    checks = [_check(results, claim, above, below) for above, below in pairs]
    return Verdict(experiment, claim, checks, [t.series for t in terms + partners if t.series])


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
    if not claim.to_value or found.basis == COUNTED:
        return str(found)
    value, low, high = (
        quantity(x * claim.to_value, claim.metric) for x in (found.value, found.low, found.high)
    )
    return f"{value} ({low} to {high}, {found.source})"


def target_words(target: Verdict) -> str:
    claim = target.hypothesis
    found = [
        f"{check.subject}: {estimate(claim, check.ratio)}." if check.ratio else check.evidence
        for check in target.checks
    ]
    return f"Target: {claim.claim} {' '.join(dict.fromkeys(found))}"
