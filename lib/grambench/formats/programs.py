"""A program of the user's, as an experiment file or a command line names it."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, Self

from pydantic import BaseModel, model_validator

from grambench.formats import parameters

HADOOPS_JAR = "examples"
WORD_LISTS, COMMANDS = ("command", "arguments", "files"), ("mapper", "combiner", "reducer")


class Peer(BaseModel, extra="forbid", strict=True):
    """An outside program that is timed and checked as an engine."""

    command: list[str] = []
    version: list[str] | None = None  # a command; if it fails, the peer's runs are skipped
    jar: str | list[str] | None = None  # or Java sources; `command` follows `hadoop jar JAR`
    ordered: bool = True  # has no effect: rows may always come in any order
    answers: bool = True  # False for a yardstick such as cat, which counts nothing
    mrjob: str | None = None
    arguments: list[str] = []  # the MRJob's own, or Streaming's options for a mapper
    mapper: str | None = None
    combiner: str | None = None
    reducer: str | None = None
    files: list[str] = []  # for each task's working folder; of a command, those that it needs

    @property
    def java(self) -> list[str]:
        """The paths that `jar` names."""
        return [self.jar] if isinstance(self.jar, str) else self.jar or []

    @model_validator(mode="after")
    def _is_one_program(self) -> Self:
        kinds = [self.command or self.jar, self.mrjob, self.mapper]
        faults = {
            "give exactly one of command, jar, mrjob and mapper": sum(map(bool, kinds)) != 1,
            "reducer goes with mapper": self.reducer and not self.mapper,
            "combiner goes with mapper and reducer": self.combiner and not self.reducer,
            "arguments goes with mrjob or mapper": self.arguments and kinds[0],
        }
        for fault, found in faults.items():
            if found:
                raise ValueError(fault)
        return self

    def places(self) -> set[str]:
        """The names that stand in braces among its words."""
        words = [word for key in WORD_LISTS for word in getattr(self, key)]
        words += [getattr(self, key) or "" for key in COMMANDS]
        return set(parameters.PLACE.findall(" ".join(words)))

    def with_values(self, values: Mapping[str, Sequence[str]]) -> Self:
        """The program with the words of these parameters in their places."""
        own: dict[str, Any] = {k: parameters.filled(getattr(self, k), values) for k in WORD_LISTS}
        quoted = {name: [shlex.join(words)] for name, words in values.items()}
        for key in COMMANDS:
            if command := getattr(self, key):
                (own[key],) = parameters.filled([command], quoted)
        return self.model_copy(update=own)
