"""One source file in, the lines of its running text out."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from grambench.corpus import formats
from grambench.corpus.boilerplate import strip_gutenberg
from grambench.corpus.decode import Text, codec_name, is_misread
from grambench.corpus.inputs import Source
from grambench.corpus.lines import split_lines, unwrap
from grambench.corpus.walk import Place
from grambench.errors import UsageError
from grambench.system import console
from grambench.system.files import require_room, unchanged

FORMATS = ("auto", "plain", "leipzig", "paisa", "conll")
_HEAD_LINES = 200


@dataclass(frozen=True)
class Options:
    encoding: str = "utf-8"
    format: str = "auto"
    strip_gutenberg: bool = False
    unwrap: bool = False

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise UsageError(f"No format '{self.format}'. Choose from: {', '.join(FORMATS)}.")
        codec_name(self.encoding)


def clean(
    stream: IO[bytes], place: Place, options: Options, warn: Callable[[str], object]
) -> tuple[str, Iterator[str]] | None:
    """A source's format and its lines; None for a Leipzig table, which holds no text."""
    name, plain = place.parts[-1], options.format == "plain"
    if not plain and formats.is_leipzig_table(name):
        return None
    text = Text(stream, place.label, options.encoding)
    lines = split_lines(text)
    head = list(itertools.islice(lines, _HEAD_LINES))
    if not plain and formats.is_leipzig_table(name, head):
        return None
    if is_misread("\n".join(line[:1000] for line in head), text.encoding):
        warn(f"looks like UTF-8 but was read as {text.encoding}, which garbles its accents")
    kind = formats.recognise(name, head) if options.format == "auto" else options.format
    lines = itertools.chain(head, lines)
    # These have a sentence or a paragraph a line already, and no Gutenberg text.
    if kind == "leipzig":
        return kind, formats.leipzig_text(lines)
    if kind == "paisa":
        return kind, formats.paisa_text(lines)
    if kind == "conll":
        return kind, formats.conll_text(lines)
    if not plain and formats.is_numbered(head):
        warn("has numbered lines, which are kept; --format leipzig drops the numbers")
    return kind, _running_text(lines, options, warn)


def _running_text(
    lines: Iterator[str], options: Options, warn: Callable[[str], object]
) -> Iterator[str]:
    if options.strip_gutenberg:
        lines = strip_gutenberg(lines, warn)
    return unwrap(lines) if options.unwrap else lines


def cleaned(source: Source, options: Options, scratch: Path) -> Source:
    """The input of a count, as copies in `scratch` without what the options remove."""
    copies = {}
    for number, path in enumerate(dict.fromkeys(source.files)):
        copies[path] = scratch / str(number) / path.name  # a job may ask what its file is called
        copies[path].parent.mkdir()
        require_room(scratch, path.stat().st_size, f"Cleaning {path.name}")
        with unchanged([path]), open(path, "rb") as file, open(copies[path], "wb") as copy:
            lines = split_lines(Text(file, str(path), "utf-8"))
            lines = _running_text(lines, options, partial(_warn_about, path.name))
            copy.writelines(f"{line}\n".encode() for line in lines)
    given = [
        replace(one, files=[(place, copies[path]) for place, path in one.files])
        for one in source.given
    ]
    return replace(source, files=[copies[path] for path in source.files], given=given)


def _warn_about(name: str, words: str) -> None:
    console.warn(f"{name} {words}.")
