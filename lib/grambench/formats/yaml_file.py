"""Reading a YAML file that a person wrote, with errors that name the line and the cause."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from grambench.errors import GrambenchError

# As in text that was copied from a web page: in the indent, after a dash, or after a key's colon.
NO_BREAK = re.compile(r"^[ -]*\xa0|(^[ -]*|[{,] *)[\w.]+:\xa0")
INT, FLOAT = "tag:yaml.org,2002:int", "tag:yaml.org,2002:float"


class _Typed:
    """A number that prints as it was typed, since 1.10 may be a version and 022 a file mode."""

    text: str

    def __repr__(self) -> str:
        return self.text


class _Whole(_Typed, int):
    pass


class _Fraction(_Typed, float):
    pass


def as_number(value: Any) -> Any:
    """The decimal number that a text spells, such as 010 or 1e-2. Anything else stays as it is."""
    if isinstance(value, str):
        for kind in (_Whole, _Fraction):
            with suppress(ValueError):
                number = kind(value)
                number.text = value
                return number
    return value


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:  # YAML would let it silently replace the first
                raise yaml.MarkedYAMLError(None, None, f"{key.value} is repeated", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except ValueError:
            return node.value  # it only looked like a number, as 0x_ does


# Nothing in our files is a date, so `label: 2026-12-27` is text.
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda loader, node: node.value)


class _AsTyped(_Loader):
    """YAML's own rules would make 8 of 010, and 90 of 1:30."""


for _tag in (INT, FLOAT):
    _AsTyped.add_constructor(_tag, lambda loader, node: as_number(node.value))


def read_yaml(path: Path, as_typed: bool = True) -> Any:
    try:
        return yaml.load(path.read_bytes(), _AsTyped if as_typed else _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        problem = str(error.problem)
        if "unhashable" in problem:
            problem = 'put a value that starts with { in quotes, as in name: "{n}"'
        raise GrambenchError(f"{path}, line {line}: {problem}.") from None
    except yaml.YAMLError as error:
        raise GrambenchError(f"{path} is not UTF-8 text: {str(error).splitlines()[0]}.") from None


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(_Whole, lambda dumper, number: dumper.represent_scalar(INT, number.text))
_Dumper.add_representer(
    _Fraction, lambda dumper, number: dumper.represent_scalar(FLOAT, number.text)
)


def as_yaml(data: Any) -> str:
    """A text from which `read_yaml` gets the same values, as they were typed."""
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True)


def blame_no_break_spaces(path: Path) -> None:
    """For a file that has failed. YAML takes such a space for a letter, and trips further on."""
    with suppress(yaml.YAMLError):
        lines = yaml.reader.Reader(path.read_bytes()).buffer.splitlines()
        for number, line in enumerate(lines, start=1):
            if NO_BREAK.search(line):
                raise GrambenchError(
                    f"{path}, line {number}: a no-break space stands where YAML needs a plain one."
                )
