"""The files that a path, a folder or a glob stands for, each of them once."""

import glob
import os
import re
import stat
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

_SYSTEM_FILES = ("_success", "thumbs.db", "desktop.ini", "__macosx")
_OURS = re.compile(r"\.(manifest\.tsv|lock$|catalog-|grambench-)")  # not worth a warning
_DOCUMENT = re.compile(
    r"\.(jpe?g|png|gif|svg|bmp|tiff?|webp|mp[34]|ogg|wav|midi?|pdf|epub|mobi|docx?|odt|rtf|xlsx?"
    r"|x?html?|css|js|rdf|sql|exe|pyc)(\.(gz|bz2|xz|zst))*$"
)
_PART_FILE = re.compile(r"part-([mr]-)?\d{5}")
NOT_TEXT, AN_ANSWER = "not plain text", "an earlier answer"


@dataclass(frozen=True)
class Omitted:
    label: str
    key: str
    status: Literal["skipped", "failed"]
    reason: str


@dataclass(frozen=True)
class Place:
    """Where a text lies, on the disk or inside an archive."""

    label: str  # for messages, such as `books.zip/a/1.txt`
    key: str  # the same from any working folder
    parts: tuple[str, ...]  # its place in a corpus; the last says how it is packed

    @classmethod
    def of(cls, path: Path) -> "Place":
        return cls(str(path), os.path.realpath(path), (path.absolute().name,))

    def below(self, name: str, parts: tuple[str, ...]) -> "Place":
        return Place(f"{self.label.rstrip('/')}/{name}", f"{self.key}/{name}", parts)

    def skipped(self, reason: str) -> Omitted:
        return Omitted(self.label, self.key, "skipped", reason)

    def failed(self, reason: str) -> Omitted:
        return Omitted(self.label, self.key, "failed", f"{self.label} {reason}.")


def is_skipped(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FILES


def document_kind(name: str) -> str | None:
    """Such as `html` or `png`, if the name's ending says that the file is no plain text."""
    found = _DOCUMENT.search(name.lower())
    return found[1] if found else None


def earlier_answers(files: Collection[Path], named: Collection[Path]) -> set[Path]:
    """Hadoop's part files, where they lie in folders of their own among the books.

    A folder that was named, or that holds nothing but answers, is meant to be read.
    """
    parts = {file for file in files if _PART_FILE.fullmatch(file.name)}
    folders = {file.parent for file in parts}
    if all(file.parent in folders for file in files):
        return set()
    return {file for file in parts if file.parent not in named}


def unreadable(error: BaseException) -> str:
    """The end of a sentence about a file that could not be read."""
    detail = getattr(error, "strerror", None) or str(error) or "it ends too soon"
    return f"is damaged or cannot be read: {detail}"


def walk(
    path: Path, place: Place, seen: set[str], named: bool = True
) -> Iterator[tuple[Path, Place] | Omitted]:
    """Every file in or below `path`, in order of name, but for the real paths in `seen`."""
    try:
        mode, real = path.stat().st_mode, os.path.realpath(path)
        if real in seen:
            yield place.skipped("reached twice")
            return
        seen.add(real)
        if stat.S_ISDIR(mode):
            for child in sorted(path.iterdir()):
                below = place.below(child.name, (*place.parts, child.name))
                if not is_skipped(child.name):
                    yield from walk(child, below, seen, named=False)
                elif not _OURS.match(child.name):
                    yield below.skipped("hidden or system file")
        elif stat.S_ISREG(mode) or named:  # a pipe is read only if it was asked for
            yield path, place
        else:
            yield place.skipped("link or special file")
    except OSError as error:
        broken = path.is_symlink() and not os.path.exists(path)
        yield place.failed("is a broken link" if broken else unreadable(error))


def matches(pattern: str) -> Iterator[str]:
    """As `glob` with `**`, which would follow a link in a circle until the system stops it."""
    steps = pattern.split("/")
    if "**" not in steps:
        yield from glob.glob(pattern)
        return
    at = steps.index("**")
    rest, seen = "/".join(steps[at + 1 :]) or "*", set()
    for root in sorted(glob.glob("/".join(steps[:at]) + "/")) if at else ["."]:
        for folder, inner, _ in os.walk(root, followlinks=True):
            real = os.path.realpath(folder)
            inner[:] = [] if real in seen else sorted(n for n in inner if not is_skipped(n))
            if real not in seen:
                seen.add(real)
                yield from matches(os.path.join(glob.escape(folder), rest))
