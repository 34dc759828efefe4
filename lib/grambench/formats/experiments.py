"""Experiment files. docs/formats.md describes them."""

import itertools
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    model_validator,
)

from grambench.catalog import JOB_OPTIONS, JOBS, Count, request, sizes_in
from grambench.errors import GrambenchError, UsageError, unknown
from grambench.formats import parameters
from grambench.formats.estimates import Estimate
from grambench.formats.figures import Figure
from grambench.formats.findings import Finding
from grambench.formats.hypotheses import Hypothesis
from grambench.formats.library import find_base
from grambench.formats.programs import Peer
from grambench.formats.records import first_problem, require_known_format
from grambench.formats.yaml_file import as_number, as_yaml, blame_no_break_spaces, read_yaml
from grambench.options import ENGINE_OPTIONS, SIZE, WHOLE, Option, Options, read_options

NAME = r"[A-Za-z0-9][A-Za-z0-9_.-]*"
OPTIONS = JOB_OPTIONS | ENGINE_OPTIONS
INPUTS = ("size", "books", "text")
NUMBER = BeforeValidator(as_number)  # YAML takes 08 and 1e-2 for text


def _books(value: Any) -> Any:
    try:
        return value if value == "all" else WHOLE.tidy(as_number(value))
    except ValueError:
        raise UsageError(f"books is {value!r}; use all, or {WHOLE.wanted}.") from None


class Strict(BaseModel, extra="forbid", strict=True, allow_inf_nan=False):
    pass


class Configuration(Strict, extra="allow"):
    """Besides these fields it has one for each option, which is None where the file is silent."""

    name: str = Field(pattern=f"^{NAME}$")
    label: str | None = None
    like: str | None = None  # the configuration that it was derived from
    swept: dict[str, Any] = {}  # its own point of the grid that it came from
    parameters: dict[str, list[str]] = {}  # the words of each of the experiment's parameters
    engine: str
    most_repeats: Annotated[int | None, NUMBER] = Field(None, gt=0)
    job: str | None = None  # None for a job of the user's own, whose rows we do not know
    # The input: one of size, books and text
    language: Annotated[str, AfterValidator(str.lower)] = "main"  # as a corpus names its folders
    size: Annotated[int, BeforeValidator(Option("size", SIZE, "").read)] | None = None
    books: Annotated[int | Literal["all"], BeforeValidator(_books)] | None = None
    text: str | None = None
    tokenised: bool = False
    synthetic: bool = False  # generated text, whatever the study's corpus

    if TYPE_CHECKING:

        def __getattr__(self, option: str) -> Any: ...

    def count(self) -> Count:
        return request(self.job, self.model_extra or {})[0]

    def options(self) -> Options:
        return request(self.job, self.model_extra or {})[1]


class Experiment(Strict):
    format: Literal[1] = 1
    name: str  # the file's, without .yml
    question: str
    notebook: str = Field("general", pattern=f"^{NAME}$")
    scale: Annotated[float | None, NUMBER] = Field(None, gt=0)  # it overrides the study's
    default_scale: Annotated[float, NUMBER] = Field(1, gt=0)  # in a study that has no scale
    needs: str | None = None  # hardware without which it is not worth running
    engines: dict[str, Peer] = {}
    parameters: dict[str, Any] = {}  # with their defaults
    configurations: list[Configuration] = Field(min_length=1)
    estimates: list[Estimate] = []
    hypotheses: list[Hypothesis] = []
    figures: list[Figure] | None = None
    findings: list[Finding] | None = None
    headline: list[Finding] = []  # the findings that the page opens with
    terms: dict[str, str] = {}  # words that the page explains

    @model_validator(mode="after")
    def _parameters_are_used(self) -> Self:
        used = {name for program in self.engines.values() for name in program.places()}
        if unused := self.parameters.keys() - used:
            name = min(unused)
            raise ValueError(f'no engine has "{{{name}}}" among its words, so {name} does nothing')
        return self

    def id_of(self, configuration: Configuration) -> str:
        return f"{self.name}/{configuration.name}"

    def configuration(self, name: str) -> Configuration | None:
        """By the name of its runs. One of `language: others` runs as NAME-1, NAME-2 and so on."""
        for one in self.configurations:
            numbered = re.fullmatch(rf"{re.escape(one.name)}-\d+", name)
            if one.name == name or (one.language == "others" and numbered):
                return one
        return None


def _merged(base: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    """A key with a dot in it is one of Hadoop's, and Hadoop's keys add to those of the base."""
    dotted = {key: value for key, value in entry.items() if "." in str(key)}
    merged = base | {key: value for key, value in entry.items() if key not in dotted}
    layers = [base.get("settings", {}), entry.get("settings", {}), dotted]
    if all(isinstance(layer, dict) for layer in layers):
        merged["settings"] = layers[0] | layers[1] | layers[2]
    return merged


def _filled(text: Any, point: dict[str, Any], as_name: bool) -> Any:
    for key, value in point.items() if isinstance(text, str) else ():
        if isinstance(value, list):
            value = parameters.as_text(parameters.words_of(key, value))
        # A name is part of a file's name, and a value may be anything: -Xmx1g, say.
        word = re.sub(r"[^A-Za-z0-9_.-]+", "_", str(value)) if as_name else str(value)
        text = text.replace(f"{{{key}}}", word)
    return re.sub(r"^-(?=\d)", "minus", text).lstrip("_.-") if as_name and point else text


def _with_range(entry: dict[str, Any], grid: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """The name and the grid of an entry, in which `n: 1-5` is short for a grid over n."""
    name = entry["name"]
    if not (sizes := sizes_in((entry | grid).get("n"))):
        return name, grid
    return name if "{n}" in name or "n" in grid else name + "-n{n}", grid | {"n": list(sizes)}


def _expand(defaults: Any, entries: Any) -> list[dict[str, Any]]:
    """Apply `defaults`, `like` and `grid`."""
    if not (isinstance(defaults, dict) and isinstance(entries, list)):
        raise UsageError("`defaults` must be a mapping, and `configurations` a list.")
    if misplaced := defaults.keys() & {"like", "grid"}:
        raise UsageError(f"`{min(misplaced)}` belongs to a configuration, not to `defaults`.")
    expanded: dict[str, dict[str, Any]] = {}
    for entry in entries:
        if not isinstance(entry, dict) or not isinstance(entry.get("name"), str):
            raise UsageError(
                f"each configuration needs a name, in quotes if a number or a {{key}}: {entry}"
            )
        entry = dict(entry)  # an alias may stand for the same mapping twice
        grid, like = entry.pop("grid", {}), entry.pop("like", None)
        if isinstance(grid, dict):
            entry["name"], grid = _with_range(entry if like else defaults | entry, grid)
        if not isinstance(grid, dict) or not all(isinstance(v, list) and v for v in grid.values()):
            raise UsageError(f"{entry['name']}: a grid is a mapping of lists, as in n: [1, 2].")
        if like is not None and str(like) not in expanded:
            raise UsageError(f"{entry['name']} is like {like!r}, which does not come before it.")
        if misplaced := grid.keys() & {"name", "like", "grid", "swept"}:
            raise UsageError(f"{entry['name']}: `{min(misplaced)}` cannot be part of a grid.")
        base = _merged({}, defaults) if like is None else expanded[str(like)] | {"label": None}
        for values in itertools.product(*grid.values()):
            point = dict(zip(grid, values, strict=True))
            one = _merged(base, entry | point)
            one["like"], one["swept"] = None if like is None else str(like), point
            one["name"] = _filled(entry["name"], point, as_name=True)
            one["label"] = _filled(one.get("label"), point, as_name=False)
            if one["name"] in expanded:
                example = "-".join(f"{{{key}}}" for key in grid)
                hint = f' Put the values into the name, as in name: "{example}".' if grid else ""
                raise UsageError(f"two configurations are called {one['name']!r}.{hint}")
            expanded[one["name"]] = one
    return list(expanded.values())


def _with_parameters(entry: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """A parameter may have the name of an option of the entry's job, such as n. Then it is both."""
    kind = JOBS.get(str(entry.get("job")))
    options = {k: v for k, v in entry.items() if k not in names or (kind and k in kind.options)}
    return options | {"parameters": {k: parameters.words_of(k, entry[k]) for k in names}}


def _configuration(entry: dict[str, Any], declared: Collection[str]) -> Configuration:
    known = {*Configuration.model_fields, *OPTIONS, *declared, "grid"} - {"parameters"}
    try:
        if strange := entry.keys() - known:
            listed = [*sorted(known - {"swept"}), "a Hadoop key, or a name under `parameters`"]
            raise unknown("key", min(map(str, strange)), listed)
        entry = _with_parameters(entry, declared)
        given = read_options(OPTIONS, {name: as_number(entry.get(name)) for name in OPTIONS})
        configuration = Configuration.model_validate(entry | dict.fromkeys(OPTIONS) | given)
        if sum(entry.get(name) is not None for name in INPUTS) != 1:
            raise UsageError("give its input as exactly one of size, books and text (books: all).")
        configuration.count()
    except ValidationError as error:
        raise UsageError(f"{entry['name']}: {first_problem(error)}.") from None
    except UsageError as error:
        raise UsageError(f"{entry['name']}: {error}") from None
    return configuration


def _require_text(key: object, value: Any) -> None:
    """An escape such as \\ud800 gives half a character, which no file or command can hold."""
    if isinstance(value, dict | list):
        for inner in value.items() if isinstance(value, dict) else ((key, one) for one in value):
            _require_text(*inner)
    if re.search("[\ud800-\udfff]", f"{key}{value if isinstance(value, str) else ''}"):
        raise UsageError(f"{key!a} holds an escape that stands for no character.")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """Turn whatever is wrong with a file into one line that names it."""
    try:
        yield
    except (ValidationError, RecursionError, GrambenchError) as error:
        blame_no_break_spaces(path)
        if isinstance(error, ValidationError):
            raise GrambenchError(f"{path}: {first_problem(error)}.") from None
        if isinstance(error, RecursionError):
            raise GrambenchError(f"{path}: an alias (*name) stands inside what it names.") from None
        if isinstance(error, UsageError):
            raise GrambenchError(f"{path}: {error}") from None
        raise


def _extended(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """`defaults` and `hypotheses` add to the base's. Any other key replaces it."""
    data = base | own
    if "headline" not in own:  # a page would open with the base's sentences twice
        data.pop("headline", None)
    if all(isinstance(one.get("defaults"), dict) for one in (base, own)):
        data["defaults"] = _merged(_merged({}, base["defaults"]), own["defaults"])
    if all(isinstance(one.get("hypotheses"), list) for one in (base, own)):
        data["hypotheses"] = base["hypotheses"] + own["hypotheses"]
    return data


def _read(path: Path, as_typed: bool = True, extending: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A file's keys, with those of its base. `extending` are the files that led to this one."""
    with _blaming(path):
        data = read_yaml(path, as_typed)
        require_known_format(path, data)
        if not isinstance(data, dict):
            raise UsageError("it must be a mapping, with a question and configurations.")
        _require_text("", data)
        if "extends" not in data:
            return data
        base, chain = find_base(str(data.pop("extends")), path), (*extending, path)
        if any(map(base.samefile, chain)):
            circle = " extends ".join(one.stem for one in (*chain, base))
            raise UsageError(f"{circle}, which is a circle. Rename a file, or change `extends`.")
        return _extended(_read(base, as_typed, chain), data)


def load_experiment(path: Path, as_typed: bool = True) -> Experiment:
    data = _read(path, as_typed)
    with _blaming(path):
        if not re.fullmatch(NAME, path.stem):
            raise UsageError("name the file with letters, digits, '.', '_' and '-' only.")
        declared, defaults = data.get("parameters", {}), data.pop("defaults", {})
        parameters.check_declared(declared, {*Configuration.model_fields, *ENGINE_OPTIONS, "grid"})
        if isinstance(defaults, dict):
            defaults = declared | defaults
        entries = _expand(defaults, data.get("configurations"))
        data |= {
            "name": path.stem,
            "configurations": [_configuration(e, declared) for e in entries],
        }
        return Experiment.model_validate(data)


def self_contained(path: Path) -> bytes:
    """The experiment as one file that needs no other."""
    if "extends" not in read_yaml(path):
        return path.read_bytes()
    heading = f"# {path.stem}, with all that it takes from the experiment that it extends.\n"
    return (heading + as_yaml(_read(path))).encode()
