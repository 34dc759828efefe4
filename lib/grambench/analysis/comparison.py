"""One configuration against another: what verdicts, findings and figures all rest on."""

import math
from dataclasses import dataclass
from functools import cached_property

from grambench.analysis.results import Series, unlike
from grambench.analysis.stats import Ratio, Sample, number, ratio
from grambench.analysis.wording import metric_words, quantity, with_range
from grambench.formats.hypotheses import Claim

SUPPORTED, REFUTED, UNDECIDED = "supported", "refuted", "undecided"
OUTCOMES = {True: SUPPORTED, False: REFUTED, None: UNDECIDED}


@dataclass(frozen=True)
class Comparison:
    """`of` over `to`. A claim may put another metric, or a plain number, in the place of `to`'s."""

    of: Series
    to: Series
    metric: str = "wall_s"
    claim: Claim | None = None
    bounds: tuple[float, float] = (0, math.inf)

    @property
    def configurations(self) -> list[str]:
        return list(dict.fromkeys([self.of.id, self.to.id]))

    @property
    def to_metric(self) -> str:
        return (self.claim and self.claim.to_metric) or self.metric

    @cached_property
    def samples(self) -> tuple[Sample | None, Sample | None]:
        if self.claim and self.claim.to_value:
            return self.of.sample(self.metric), Sample((self.claim.to_value,))
        return self.of.sample(self.metric), self.to.sample(self.to_metric)

    @cached_property
    def obstacle(self) -> str | None:
        """Why the two cannot be compared, if they cannot."""
        sides = zip((self.of, self.to), (self.metric, self.to_metric), self.samples, strict=True)
        for series, metric, sample in sides:
            declared = series.configuration
            if not (declared or series.records):
                return f"{series.id} is not part of this study"
            if self.claim and declared and series.engine != declared.engine:
                return f"{series.id} ran on {series.engine}, not on the engine of the claim"
            if not series.ok:
                return f"{series.id}: {series.status}"
            if not sample:
                cluster = series.ok[0].cluster
                where = f"the {cluster} cluster" if cluster else f"the {series.engine} engine"
                remedy = "; a study with --cluster managed has it" if cluster == "embedded" else ""
                return f"{metric_words(metric)} was not measured on {where}{remedy}"
        if reason := unlike(self.of, self.to, bool(self.claim and self.claim.across_inputs)):
            return f"{self.of.id} and {self.to.id} ran on {reason}"
        return None

    @cached_property
    def ratio(self) -> Ratio | None:
        above, below = self.samples
        if self.obstacle or self._wrong_runs or not (above and below):
            return None
        return ratio(above, below)

    @property
    def words(self) -> str:
        """Such as "2× faster (1.8 to 2.2, 3 rounds)"."""
        if not self.ratio:
            return self.obstacle or ""
        if self.metric == "wall_s":
            return self.ratio.in_words()
        return self.ratio.in_words("more", "less")

    @property
    def _wrong_runs(self) -> str | None:
        """One wrong answer refutes that answers agree, however many right ones follow."""
        if self.metric == "answer":
            for series in (self.of, self.to):
                if wrong := sum(run.status == "wrong" for run in series.records):
                    runs = len(series.records)
                    return f"{series.id} gave a wrong answer in {wrong} of {runs} runs"
        return None

    @property
    def outcome(self) -> str:
        if self._wrong_runs:
            return REFUTED
        return OUTCOMES[self.ratio.within(*self.bounds)] if self.ratio else UNDECIDED

    @property
    def room(self) -> float:
        """How many times the ratio lies inside its nearer bound. Outside, it is under 1."""
        if not (self.ratio and self.ratio.value):
            return 0
        (least, most), value = self.bounds, self.ratio.value
        return min(value / least if least else math.inf, most / value)

    @property
    def measured(self) -> str:
        """In short, such as "5 s (a) against 10 s (b): 0.5× (0.4 to 0.6, 3 rounds)"."""
        if not self.ratio:
            return self._wrong_runs or self.obstacle or ""
        if self.metric == "answer":
            return "different answers" if self.ratio.differs else "the same answer"
        above, below = (sample.mean if sample else None for sample in self.samples)
        of = quantity(above, self.metric, beside_a_ratio=True)
        to = quantity(below, self.to_metric, beside_a_ratio=True)
        if self.to_metric != self.metric:
            of += f" ({metric_words(self.metric).lower()})"
            to += f" ({metric_words(self.to_metric).lower()})"
        elif self.of.id != self.to.id:
            of += f" ({self.of.label})"
            to += f" ({self.to.label})"
        return f"{of} against {to}: {self.ratio}"

    @property
    def evidence(self) -> str:
        if not self.ratio:
            return f"{self._wrong_runs or self.obstacle}."
        above = f"{self.of.id} = {with_range(self.samples[0], self.metric)}"
        below = f"{self.to.id} = {with_range(self.samples[1], self.to_metric)}"
        if self.claim and self.claim.to_value:
            below = quantity(self.claim.to_value, self.metric)
        elif self.to_metric != self.metric:
            below = f"{metric_words(self.to_metric).lower()} of {below}"
        sides = f"{metric_words(self.metric)} of {above}, against {below}"
        if self.metric == "answer":
            return f"{sides}: {'different' if self.ratio.differs else 'the same'}."
        return f"{sides}: {self.ratio}; claimed {self.claimed}."

    @property
    def claimed(self) -> str:
        (least, most), claim = self.bounds, self.claim
        if claim and claim.kind == "equal":
            return f"equal within {number(most)}×" if most > 1 else "equal"
        if claim and claim.kind == "monotonic" and claim.margin == 1:
            return "to fall" if claim.direction == "down" else "to grow"
        words = [f"at least {number(least)}×"] if least else []
        if math.isfinite(most):
            words.append(f"at most {number(most)}×")
        return " and ".join(words)
