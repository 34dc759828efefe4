"""The figures that an experiment file declares. docs/reports.md describes them."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, ValidationInfo, model_validator

from grambench.formats.disks import HARD_DISK
from grambench.formats.findings import Finding
from grambench.formats.hypotheses import Names, Number, check_names
from grambench.formats.metrics import Metric, choose
from grambench.formats.parameters import as_text
from grambench.formats.yaml_file import as_number
from grambench.units import parse_size

# Each kind's usual title, and the keys that it takes beside the common ones.
COMMON_KEYS = "kind name title heading about order on_page"
KINDS = {
    "against": ("{measures} against {against}", "of against metrics lines log"),
    "side-by-side": ("{measures}", "of labels metrics log bars beside reported reported_by"),
    "waterfall": ("one change at a time", "of labels"),
    "ratio": ("what each change does", "of labels to reported_speed_up"),
    "fit": ("fixed cost and rate", "of lines labels"),
    "projection": ("more workers, predicted", "of lines worker_cores disk network"),
    "replay": ("the model's error", "of earlier_study"),
    "elsewhere": (
        "our programs, predicted for another cluster",
        "of labels reported reported_by workers worker_cores disk network",
    ),
    "hypotheses": ("the hypotheses against their bounds", ""),
    "letter-shares": ("how often each letter occurs", "of earlier_study"),
    "memory-counters": ("Hadoop's memory counters", "of labels"),
    "memory-over-time": ("memory over time", "of labels"),
    "part-sizes": ("the reducers' load", "of labels"),
    "timeline": ("where a job's time goes", "of labels"),
}


def _amount(value: Any) -> Any:
    value = as_number(value)
    return parse_size(value) if isinstance(value, str) else value


def _whole(value: Any) -> Any:
    value = as_number(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


Amount = Annotated[float, BeforeValidator(_amount)]
Whole = Annotated[int, BeforeValidator(_whole)]
Bases = Annotated[dict[str, str], BeforeValidator(lambda v: {"*": v} if type(v) is str else v)]


def flat(options: dict[str, Any]) -> dict[str, Any]:
    """Options, with the Hadoop keys and the parameters among them."""
    found = {key: value for key, value in options.items() if key not in ("settings", "parameters")}
    return (options.get("parameters") or {}) | found | (options.get("settings") or {})


def values_of(configuration: Any) -> dict[str, Any]:
    """All that a configuration asks for, by key."""
    keys = ("engine", "size", "books", "text", "language", "tokenised", "synthetic")
    own = {key: getattr(configuration, key) for key in keys} | configuration.count().options()
    own["parameters"] = {name: as_text(words) for name, words in configuration.parameters.items()}
    return flat(own | configuration.options())


class Figure(BaseModel, strict=True, allow_inf_nan=False):
    kind: str
    name: str | None = Field(default=None, pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]*$", max_length=100)
    title: str | None = None
    heading: Finding | None = None  # stands above it, in the place of the title
    about: str = ""
    order: Whole = 100
    on_page: bool = True  # False for one that repeats another: the page only links to it
    of: Names = ["*"]
    labels: dict[str, str] = {}
    metrics: list[Metric] | None = Field(default=None, min_length=1, max_length=4)
    against: str = "input_bytes"
    lines: Names | None = None
    log: list[str] | None = None
    bars: bool = False
    beside: list[str] = []
    reported: dict[str, list[Amount]] = {}
    reported_by: str = "reported by others"
    to: Bases = {}
    workers: Whole = Field(default=1, gt=0)
    worker_cores: Whole = Field(default=2, gt=0)
    disk: Amount = Field(default=HARD_DISK, gt=0)  # bytes a second, for each worker
    network: Amount = Field(default=125e6, gt=0)  # likewise
    reported_speed_up: Number | None = Field(default=None, gt=0)
    earlier_study: bool = False

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            own = KINDS[choose("kind", given.get("kind"), KINDS)][1]
            for key in given:
                choose("key", key, f"{COMMON_KEYS} {own}".split())
        return given

    @model_validator(mode="after")
    def _in_its_experiment(self, info: ValidationInfo) -> Self:
        check_names([*self.of, *self.labels, *self.reported, *self.to], info, patterns=True)
        check_names([*self.beside, *self.to.values()], info)
        if own := (info.data or {}).get("configurations"):
            keys = sorted({"read", "input_bytes"}.union(*map(values_of, own)))
            for key in [self.against, *(self.lines or [])]:
                choose("option", key, keys)
        for key in self.log or []:
            choose("axis", key, [self.against, *(self.metrics or ["wall_s", "peak_rss_bytes"])])
        return self
