"""A name for what follows from several configurations. docs/reports.md describes it."""

from typing import Self

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from grambench.formats.hypotheses import Names, check_names


class Estimate(BaseModel, extra="forbid", strict=True):
    name: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$")
    label: str | None = None
    of: Names  # without `at`, it is their geometric mean
    at: str | None = None  # the configuration to whose input their straight line is extended

    @model_validator(mode="after")
    def _in_its_experiment(self, info: ValidationInfo) -> Self:
        others = [self.at] if self.at else []
        if any("/" in name for name in self.of + others):
            raise ValueError("an estimate takes only configurations of its own experiment")
        check_names(self.of, info, patterns=True)
        check_names(others, info)
        if any(one.name == self.name for one in (info.data or {}).get("configurations", [])):
            raise ValueError(f"a configuration is called {self.name} too")
        return self
