"""What `check` found, and how it says so."""

import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from grambench.analysis.stats import number
from grambench.hadoop.job.failure import as_shown
from grambench.units import format_size

PASSED, FAILED, RULED_OUT = "passed", "FAILED", "ruled out"


def in_one_line(text: str) -> str:
    """For a cell of a table. A line that only points into the one above it says nothing there."""
    return " | ".join(" ".join(line.split()) for line in text.splitlines() if line.strip(" ^~"))


@dataclass(frozen=True)
class Tried:
    trial: str
    about: str
    outcome: str
    why: str = ""  # the likely fault, or what ruled the trial out
    evidence: str = ""  # the first row that differs, or the job's error
    repeated_by: str = ""  # the trial that shows it again, if that has another name

    @property
    def reason(self) -> str:
        return in_one_line(f"{self.trial}: {self.why}\n{self.evidence}")

    def __str__(self) -> str:
        words = self.why if self.outcome == RULED_OUT else self.about
        return f"{self.outcome:<11}{self.trial:<16}{words}"


@dataclass(frozen=True)
class Costs:
    combines: bool
    emitted_records: int
    shuffled_records: int
    shuffled_bytes: int

    def over(self, model: "Costs", name: str) -> float | None:
        theirs: int = getattr(model, name)
        return getattr(self, name) / theirs if theirs else None


COSTS = ("emitted_records", "shuffled_records", "shuffled_bytes")


@dataclass
class Checked:
    name: str
    tried: list[Tried] = field(default_factory=list)
    error: str | None = None  # why it gives no answer at all
    costs: Costs | None = None
    model_costs: Costs | None = None

    @property
    def failures(self) -> list[Tried]:
        return [one for one in self.tried if one.outcome == FAILED]

    @property
    def verdict(self) -> str:
        if self.error:
            return "fails"
        return "wrong" if self.failures else "right"

    @property
    def right(self) -> bool:
        return self.verdict == "right"

    def conclusion(self, repeat: Callable[[str], str]) -> str:
        """All that follows the list of trials. `repeat` gives the command for a trial."""
        parts = [_failure(one, repeat) for one in self.failures]
        if self.costs:
            parts.append("\n".join(self._cost_lines(self.costs)))
        if self.error:
            parts.append(f"{self.name} fails. {self.error}")
        elif self.failures:
            parts.append(f"{self.name} is wrong.")
        elif self.model_costs:
            parts.append(f"{self.name} is right: every trial gave the model's answer.")
        else:
            parts.append(f"{self.name} is right on this input: every trial gave the same answer.")
        return "\n".join(map(as_shown, "\n\n".join(parts).splitlines()))

    def _cost_lines(self, costs: Costs) -> Iterator[str]:
        for name in COSTS:
            count = getattr(costs, name)
            amount = format_size(count) if name.endswith("bytes") else f"{count:,}"
            line = f"{amount:>12}  {name.replace('_', ' ')}"
            if self.model_costs and (times := costs.over(self.model_costs, name)) is not None:
                line += f", {number(times)}× the model's"
            yield line


def _failure(tried: Tried, repeat: Callable[[str], str]) -> str:
    lines = [
        textwrap.fill(f"{tried.trial}: {tried.why}", 96),
        textwrap.indent(tried.evidence, "  "),
    ]
    lines.append(f"  To repeat it: {repeat(tried.repeated_by or tried.trial)}")
    return "\n".join(filter(None, lines))
