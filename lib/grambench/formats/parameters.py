"""An experiment's `parameters`: values of the user's own, which become a program's arguments."""

import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from grambench.errors import UsageError
from grambench.options import setting_text

PLACE = re.compile(r"\{(\w+)\}")
PATHS = re.compile(r"input\d*|inputs|output|tmp|list|python")  # the places that grambench fills


def check_declared(declared: Any, taken: Collection[str]) -> None:
    if not isinstance(declared, dict):
        raise UsageError("`parameters` is a mapping of names to defaults, as in {r: 1, flags: []}.")
    for name in declared:
        if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z]\w*", name)):
            raise UsageError(f"name a parameter with letters, digits and _, and not {name!r}.")
        if name in taken or PATHS.fullmatch(name):
            raise UsageError(f"{name} means something already; call the parameter my_{name}.")


def words_of(name: str, value: Any) -> list[str]:
    """A list stands for so many words, and an empty one for none."""
    values = value if isinstance(value, list) else [value]
    if any(isinstance(one, list | dict | None) for one in values):
        raise UsageError(f"{name} is {value!r}; use a word, a number or a list of them.")
    return list(map(setting_text, values))


def as_text(words: Sequence[str]) -> str:
    """A value as figures, tables and records show it."""
    return words[0] if len(words) == 1 else shlex.join(words) or "none"


def filled(words: Sequence[str], values: Mapping[str, Sequence[str]]) -> list[str]:
    """Places that are no parameter's stay as they are."""

    def inside_a_word(place: re.Match[str]) -> str:
        if len(own := values.get(place[1], [place[0]])) != 1:
            raise UsageError(f"{place[1]} is a list, so {place[0]} must be a whole word.")
        return own[0]

    found: list[str] = []
    for word in words:
        if (whole := PLACE.fullmatch(word)) and whole[1] in values:
            found += values[whole[1]]
        else:
            found.append(PLACE.sub(inside_a_word, word))
    return found
