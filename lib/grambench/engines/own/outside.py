"""What all outside programs share: placeholders in their words, and a version from their files."""

import hashlib
import os
import re
import subprocess
import sys
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from grambench.catalog import Count
from grambench.engines.base import Engine, Run, Unavailable
from grambench.errors import UsageError
from grambench.formats.parameters import as_text
from grambench.formats.programs import Peer
from grambench.options import Options

# A placeholder is a whole argument, so no text of the user's can become part of a script.
PLACEHOLDER = re.compile(r"\{(\w+)\}")
WRITTEN = re.compile(r""">\s*("[^"]*"|'[^']*'|\S+)""")  # as in `2> errors.log`
# Stored versions are digests of these keys, so the set must not grow.
FIRST_KEYS = {"command", "version", "jar", "ordered", "answers"}
Values = dict[str, list[str]]


def placeholders(words: Sequence[str]) -> set[str]:
    return {match[1] for match in map(PLACEHOLDER.fullmatch, words) if match}


def values_of(count: Count, options: Options) -> Values:
    return {name: [str(value)] for name, value in (count.options() | options).items()}


def fill(words: Sequence[str], values: Mapping[str, list[str]]) -> list[str]:
    names = ((word, PLACEHOLDER.fullmatch(word)) for word in words)
    return [text for word, name in names for text in (values[name[1]] if name else [word])]


def files_below(path: Path) -> list[Path]:
    """The file itself, or those in a folder."""
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return [file for file in found if file.is_file() and file.suffix != ".pyc"]


def named_files(words: Sequence[str], folder: Path) -> Iterator[Path]:
    """The files that a command names, also as in `-files a,lib#x` and `-mapper 'python a.py'`."""
    for word in (WRITTEN.sub("", word) for word in words):
        for name in dict.fromkeys([word, *re.split(r"[,#]", word), *re.split(r"[\s,#=\"']", word)]):
            if os.path.isfile(path := folder / name.removeprefix("file://")):
                yield path
    for flag, listed in pairwise(words):
        for name in listed.split(",") if flag == "-files" else ():
            if (path := folder / name.partition("#")[0]).is_dir():
                yield from files_below(path)


class PeerEngine(Engine):
    places: frozenset[str] = frozenset()  # the placeholders that are no option's
    patience_s: float | None = None  # how long the program may take to say what it needs

    def __init__(self, name: str, peer: Peer) -> None:
        self.name, self.peer, self.gives_answer = name, peer, peer.answers
        self.declared = peer  # with the places of its parameters still open
        self.parameters: dict[str, str] = {}  # their values, for the record
        self.folder = Path()  # where it works, and where the paths among its words start
        self._said: list[str] | None = None

    def take(self, values: Mapping[str, Sequence[str]]) -> None:
        """Put a configuration's parameters into its words."""
        self.peer = self.declared.with_values(values)
        used = self.declared.places()
        self.parameters = {name: as_text(words) for name, words in values.items() if name in used}

    @abstractmethod
    def sources(self) -> Iterable[Path]:
        """The program's files. It is a new version whenever one of them changes."""

    def check_placeholders(self, words: Sequence[str], count: Count, options: Options) -> None:
        known = sorted({*self.places, *count.options(), *options})
        if strange := placeholders(words) - set(known):
            raise UsageError(
                f"{self.name} has no value for {{{min(strange)}}}. It has: {', '.join(known)}."
            )

    def version(self) -> str:
        if self._said is None:
            self._said = self._ask_version().strip().splitlines()[:1]
        keys = FIRST_KEYS | self.declared.model_fields_set
        digest = hashlib.sha256(self.declared.model_dump_json(include=keys).encode())
        for path in self.sources():
            digest.update(b"\0" + path.read_bytes())
        return "+".join([*self._said, digest.hexdigest()[:12]])

    def _ask_version(self) -> str:
        if not self.peer.version:
            return ""
        try:
            command = fill(self.peer.version, {"python": [sys.executable]})
            return subprocess.check_output(
                command, stderr=subprocess.DEVNULL, text=True, cwd=self.folder
            )
        except (OSError, KeyError, subprocess.CalledProcessError):
            raise Unavailable(
                f"{self.name} is not installed: its version command failed."
            ) from None

    def prepare(self, run: Run) -> dict[str, str]:
        # Asked again, since the program may have been edited while the study ran.
        return {"engine": self.version(), **super().prepare(run)}
