"""A finding: a sentence with places for computed values. docs/reports.md describes it."""

import re
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ValidationInfo, model_validator

from grambench.formats.hypotheses import check_names
from grambench.formats.metrics import Metric, choose, known_metric

PLACE = re.compile(r"\{([^{}]*)\}")
# How many configurations each kind of place names.
SIDES = {"time": 1, "value": 1, "input": 1, "cores": 1, "ratio": 2, "change": 2}


class Place(NamedTuple):
    """What stands between two braces, such as `ratio stock tuned cpu_s`."""

    kind: str
    names: list[str]
    metric: str


def read_place(text: str) -> Place:
    kind, *words = text.split() or [""]
    sides = SIDES[choose("place", kind, SIDES)]
    names, metrics = words[:sides], words[sides:]
    most_metrics = 0 if kind in ("time", "input", "cores") else 1
    if len(names) < sides or len(metrics) > most_metrics:
        form = " ".join([kind, *"AB"[:sides]])
        raise ValueError(f"write {{{text}}} as {{{form}}}, with the names of configurations")
    return Place(kind, names, known_metric(metrics[0]) if metrics else "wall_s")


class Finding(BaseModel, strict=True):
    says: str = ""
    about: str = ""  # words in front of it
    claim: str | None = None  # the name of a claim; it is shown only while that is supported
    reported: str = ""  # what an earlier study found, to stand beside it
    # Without `says`: `of` against `to`, or the advice that the hypotheses follow.
    kind: Literal["contrast", "advice"] = "contrast"
    of: str = ""
    to: str = ""
    metric: Metric = "wall_s"

    @property
    def places(self) -> list[Place]:
        return [read_place(text) for text in PLACE.findall(self.says)]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, str):
            return {"says": given}
        if isinstance(given, dict):
            for key in given:
                choose("key", key, cls.model_fields)
        return given

    @model_validator(mode="after")
    def _in_its_experiment(self, info: ValidationInfo) -> Self:
        if self.says:
            if self.model_fields_set & {"kind", "of", "to", "metric"}:
                raise ValueError("a finding with `says` takes no kind, of, to or metric")
            check_names([name for place in self.places for name in place.names], info)
        elif not self.about:
            raise ValueError("a finding needs `says`, or else `about`, `of` and `to`")
        elif self.kind == "contrast":
            check_names([self.of, self.to], info)
        claims = (info.data or {}).get("hypotheses")
        if self.claim and claims is not None:
            names = [claim.name for claim in claims if claim.name]
            if not names:
                raise ValueError(f"give one of the hypotheses `name: {self.claim}`")
            choose("claim", self.claim, names)
        return self
