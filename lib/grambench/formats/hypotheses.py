"""A hypothesis, as an experiment file states it. docs/reports.md describes its keys."""

import math
from fnmatch import filter as matching
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationInfo,
    model_validator,
)

from grambench.formats.metrics import Metric, choose, is_exact
from grambench.formats.yaml_file import as_number

USUAL_MARGIN = 1.25  # for a claim of no difference that states none
LEAST_CHANGE = 1.05  # what "faster", "more" and "grows" mean, unless the claim says otherwise


def _names(given: object) -> object:
    names = given if isinstance(given, list) else [given]
    if not all(isinstance(name, str) for name in names):
        raise ValueError("name configurations as text, in quotes if they are numbers")
    return names


Names = Annotated[list[str], BeforeValidator(_names), Field(min_length=1)]
Number = Annotated[float, BeforeValidator(as_number)]  # YAML takes 1e3 for text


class Claim(BaseModel, extra="forbid", strict=True, allow_inf_nan=False):
    claim: str
    name: str | None = None  # by which a finding names it
    figure: str | None = None  # the figure of its experiment that shows it
    kind: Literal["equal", "ratio", "monotonic"]
    metric: Metric
    of: Names
    to: Names | None = None
    to_metric: Metric | None = None
    to_value: Number | None = Field(None, gt=0)
    at_least: Number | None = Field(None, gt=0)
    at_most: Number | None = Field(None, gt=0)
    direction: Literal["up", "down"] | None = None
    within: Number | None = Field(None, ge=1)  # the factor that still counts as equal
    across_inputs: bool = False
    target: bool = False  # a goal of the author's, which gets an estimate and no verdict
    note: str | None = None  # what a reader must know of its past
    withdrawn: bool = False  # the rule that it tested is gone, so it gets no more rounds

    @property
    def margin(self) -> float:
        """The factor that still counts as no difference. Counted quantities need none."""
        if self.within:
            return self.within
        if is_exact(self.metric) and is_exact(self.to_metric or self.metric):
            return 1
        return USUAL_MARGIN if self.kind == "equal" else LEAST_CHANGE

    @property
    def bounds(self) -> tuple[float, float]:
        """Where each of its ratios must lie. For `monotonic`, that is the last over the first."""
        if self.kind == "equal":
            return 1 / self.margin, self.margin
        if self.kind == "monotonic":
            least = max(self.margin, math.nextafter(1, 2))  # no change is no growth
            return (0, 1 / least) if self.direction == "down" else (least, math.inf)
        if self._says_only_more_or_less:
            return (self.margin, math.inf) if self.at_least else (0, 1 / self.margin)
        return self.at_least or 0, self.at_most or math.inf

    @property
    def _says_only_more_or_less(self) -> bool:
        return bool(self.to) and {self.at_least, self.at_most} == {1, None}

    @property
    def paired(self) -> bool:
        return bool(self.to or self.to_metric or self.to_value)

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        ratio, monotonic = self.kind == "ratio", self.kind == "monotonic"
        faults = {
            "a ratio, and only a ratio, has at_least or at_most": (
                ratio != bool(self.at_least or self.at_most)
            ),
            "at_least is above at_most": self.at_most and (self.at_least or 0) > self.at_most,
            "a ratio needs to, to_metric or to_value": ratio and not self.paired,
            "monotonic takes no to, to_metric or to_value": monotonic and self.paired,
            "only monotonic has a direction": self.direction and not monotonic,
            "a ratio has a margin `within` only if its one bound is 1": (
                self.within and ratio and not self._says_only_more_or_less
            ),
            "a withdrawn claim needs a note that says why": self.withdrawn and not self.note,
            "only a ratio can be a target": self.target and not ratio,
            "to_value excludes to and to_metric": self.to_value and (self.to or self.to_metric),
            "`of` needs two configurations or more": not self.paired and len(self.of) < 2,
            "`to` needs one configuration, or one for each in `of`": (
                self.to and len(self.to) not in (1, len(self.of))
            ),
            "answers can only be equal": self.metric == "answer"
            and (self.kind != "equal" or self.within),
        }
        for fault, found in faults.items():
            if found:
                raise ValueError(fault)
        return self


def full_name(experiment: str, name: str) -> str:
    return name if "/" in name else f"{experiment}/{name}"


def check_names(names: list[str], info: ValidationInfo, patterns: bool = False) -> None:
    """Check the names against the experiment that is loading. Others' are not known yet."""
    experiment = info.data or {}
    known = [configuration.name for configuration in experiment.get("configurations", [])]
    if not known:
        return
    known += [estimate.name for estimate in experiment.get("estimates", [])]
    for name in names:
        own = name.removeprefix(f"{experiment.get('name')}/")
        if "/" not in own and not (patterns and matching(known, own)):
            choose("configuration", own, known)


def _in_its_experiment(claim: Claim, info: ValidationInfo) -> Claim:
    check_names([*claim.of, *(claim.to or [])], info)
    return claim


Hypothesis = Annotated[Claim, AfterValidator(_in_its_experiment)]
