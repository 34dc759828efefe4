"""The input stage: whatever the user names becomes a list of plain UTF-8 files."""

import codecs
import itertools
import os
import re
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

from grambench.corpus.decode import Text, codec_name
from grambench.corpus.walk import (
    AN_ANSWER,
    NOT_TEXT,
    Omitted,
    Place,
    document_kind,
    earlier_answers,
    is_skipped,
    matches,
    walk,
)
from grambench.errors import GrambenchError
from grambench.system.console import warn
from grambench.system.files import unchanged, write_blocks

PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz", ".tbz", ".tbz2", ".txz")
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2?|txz)(\.(gz|bz2|xz|zst))*$", re.IGNORECASE)
T = TypeVar("T")
Files = list[tuple[tuple[str, ...], Path]]  # each file's place in an input, and its plain text


@dataclass(frozen=True)
class RemoteFile:
    uri: str
    size: int
    skipped: bool  # hidden, or a marker, inside a folder that the user named


@dataclass(frozen=True)
class Given:
    """One input as the user named it. One on a cluster has no files here."""

    name: str
    files: Files
    is_file: bool  # if not, it stands for a folder, as an archive or a glob does too


@dataclass
class Source:
    """Plain UTF-8 files here, or paths on a cluster."""

    name: str
    files: list[Path]
    remote: list[str] = field(default_factory=list)
    encoding: str = "utf-8"  # of the remote paths
    on_cluster: list[RemoteFile] = field(default_factory=list)  # what they stand for, once listed
    language: str | None = None
    synthetic: bool = False
    repeated: bool = False
    digest: str | None = None  # set once the files are known to be valid
    given: list[Given] = field(default_factory=list)  # empty for an input that a study made
    joined: bool = False  # whether a study made it as one file, and not as a folder of books
    text_only: bool = False  # whether documents and pictures are left out

    def as_given(self) -> list[Given]:
        places: Files = [((path.name,), path) for path in self.files]
        return self.given or [Given(self.name, places, self.joined)]

    @property
    def size(self) -> int:
        here = sum(path.stat().st_size for path in self.files)
        return here + sum(file.size for file in self.on_cluster)

    def validate(self) -> str:
        """Refuse invalid bytes, and return the digest. The files are read only the first time."""
        import hashlib

        if self.digest:
            return self.digest
        whole = hashlib.sha256()
        for path in self.files:
            with open(path, "rb") as file:
                for _ in Text(file, str(path), "utf-8"):
                    pass
                file.seek(0)
                whole.update(hashlib.file_digest(file, "sha256").digest())
        self.digest = whole.hexdigest()
        return self.digest

    def sample(self, pieces: int = 48, size: int = 1024) -> str:
        """Pieces of text from even steps through the local files."""
        ends = list(itertools.accumulate(path.stat().st_size for path in self.files)) or [0]
        found = []
        for place in range(0, ends[-1], max(size, ends[-1] // pieces)):
            index = bisect_right(ends, place)
            with open(self.files[index], "rb") as file:
                file.seek(place - (ends[index - 1] if index else 0))
                found.append(file.read(size))
        return b"\n".join(found).decode(errors="ignore")

    def heads(self, files: int = 16, size: int = 16_384) -> Iterator[str]:
        """The beginnings of files from even steps through the local ones."""
        for path in self.files[:: max(1, len(self.files) // files)]:
            with open(path, "rb") as file:
                yield file.read(size).decode(errors="ignore")

    def warm(self) -> None:
        """Read the files, so that each timed run finds them in the page cache alike."""
        buffer = bytearray(1 << 20)
        for path in self.files:
            with open(path, "rb", buffering=0) as file:
                while file.readinto(buffer):
                    pass

    def write_list(self, path: Path) -> Path:
        """List the files in a file, since 10,000 names do not fit on a command line."""
        path.write_bytes(b"".join(os.fsencode(file.absolute()) + b"\0" for file in self.files))
        return path


def is_remote(path: str) -> bool:
    return re.match(r"(hdfs|gs)://", path) is not None


def report_skipped(names: Sequence[object], why: str = "hidden or system file") -> None:
    if names:
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        warn(f"Skipped ({why}): {', '.join(map(str, names[:3]))}{more}.")


def _without_omitted(found: Iterable[T | Omitted]) -> Iterator[T]:
    """For a count, which must not go on without a file that it could not read."""
    skipped: dict[str, list[str]] = {}
    try:
        for one in found:
            if not isinstance(one, Omitted):
                yield one
            elif one.status == "failed":
                raise GrambenchError(one.reason)
            else:
                skipped.setdefault(one.reason, []).append(one.label)
    finally:  # a study stops when it has books enough
        for why, labels in skipped.items():
            report_skipped(labels, why)


def find_files(name: str | Path) -> list[Path]:
    """The files that a file, folder or glob stands for, in order of name."""
    text, seen = os.fspath(name), set[str]()
    exact = os.path.lexists(text)

    def below(path: Path) -> Iterable[tuple[Path, Place] | Omitted]:
        if not exact and is_skipped(path.name) and path.name[0] != ".":  # `.*` asks for these
            return [Place.of(path).skipped("hidden or system file")]
        # A glob may match a file, and the folders above it too.
        return () if os.path.realpath(path) in seen else walk(path, Place.of(path), seen)

    found = [text] if exact else sorted(matches(text))
    files = [p for p, _ in _without_omitted(one for path in found for one in below(Path(path)))]
    if not files:
        raise GrambenchError(f"{text} holds no files." if found else f"No file matches {text!r}.")
    answers = _reported_answers(files, Path(text))
    return [file for file in files if file not in answers]


def _reported_answers(files: Sequence[Path], named: Path) -> set[Path]:
    answers = earlier_answers(files, [named])
    report_skipped(sorted({file.parent for file in answers}), AN_ANSWER)
    return answers


def file_name(name: str) -> str:
    """A name from an archive or a cluster, as far as a disk can hold it."""
    fitting = os.fsdecode(os.fsencode(name.replace("\0", ""))[-255:])
    return fitting if fitting.strip(".") else "unnamed"


def _transcode(stream: IO[bytes], name: str, encoding: str, scratch: Path, called: str) -> Path:
    """A plain copy. A job may ask what its file is `called`, so that is not left to chance."""

    def blocks() -> Iterator[bytes]:
        for number, text in enumerate(Text(stream, name, encoding)):
            # An engine drops one mark, which must not be the text's own.
            if number == 0 and text[0] == "\ufeff":
                yield codecs.BOM_UTF8
            yield text.encode()

    copy = Path(tempfile.mkdtemp(dir=scratch), file_name(called))
    with open(copy, "wb") as file:
        write_blocks(blocks(), file, scratch, f"Unpacking {name}")
    return copy


def _plain_texts(
    path: Path, encoding: str, scratch: Path, text_only: bool, name: str | None = None
) -> Iterator[tuple[tuple[str, ...], Path] | Omitted]:
    """The texts in a file, each with its place: its own name, or its path inside the archive."""
    if text_only and document_kind(path.name):
        yield replace(Place.of(path), label=name or str(path)).skipped(NOT_TEXT)
        return
    if path.suffix.lower() not in PACKED and path.is_file() and not name:
        with open(path, "rb") as file:
            if Text(file, str(path), encoding).encoding == "utf-8":
                yield (path.name,), path
                return
    from grambench.corpus.unpack import unpack  # its libraries are slow to import

    place = replace(Place.of(path), label=name or str(path))
    with unchanged([path]):
        for found in unpack(place, partial(path.open, "rb"), scratch):
            if isinstance(found, Omitted):
                yield found
                continue
            stream, inner = found
            called = inner.parts[-1]
            if text_only and document_kind(called):
                yield inner.skipped(NOT_TEXT)
            else:
                yield inner.parts, _transcode(stream, inner.label, encoding, scratch, called)


def plain_files(
    paths: Iterable[Path], encoding: str, scratch: Path, text_only: bool, name: str | None = None
) -> Iterator[Path]:
    """Each file that is plain UTF-8, and a plain copy in `scratch` of each text in the others.

    A file that goes by another `name` is always copied, so that an error can use that name.
    """
    found = (
        one for path in paths for one in _plain_texts(path, encoding, scratch, text_only, name)
    )
    return (text for _, text in _without_omitted(found))


def find_inputs(names: Sequence[str]) -> list[list[Path | None]]:
    """The files on this machine that each name stands for. None is standard input."""
    if "-" in names and not sys.stdin:
        raise GrambenchError("Standard input is closed, so `-i -` has nothing to read.")
    return [
        [] if is_remote(name) else [None] if name == "-" else [*find_files(name)] for name in names
    ]


def _given(
    name: str, found: Sequence[Path | None], encoding: str, scratch: Path, text_only: bool
) -> Given:
    if name == "-":
        text = _transcode(sys.stdin.buffer, "Standard input", encoding, scratch, "stdin")
        return Given(name, [((text.name,), text)], is_file=True)
    is_folder = os.path.isdir(name)
    is_file = os.path.lexists(name) and not is_folder and not ARCHIVE.search(name)
    if text_only and is_file and (kind := document_kind(name)):
        raise GrambenchError(
            f"{name} is a .{kind} file, not plain text. Save its text as a .txt file."
        )

    def texts() -> Iterator[tuple[tuple[str, ...], Path] | Omitted]:
        for path in filter(None, found):
            above = path.parent.relative_to(name).parts if is_folder else ()
            for one in _plain_texts(path, encoding, scratch, text_only):
                yield one if isinstance(one, Omitted) else ((*above, *one[0]), one[1])

    files = list(_without_omitted(texts()))
    if any(ARCHIVE.search(path.name) for path in filter(None, found)):
        answers = _reported_answers([Path(name, *place) for place, _ in files], Path(name))
        files = [(place, text) for place, text in files if Path(name, *place) not in answers]
    return Given(name, files, is_file)


def _each_once(found: Sequence[Sequence[Path | None]]) -> Iterator[list[Path | None]]:
    """Each input's files, without those that an earlier input has."""
    seen: set[str] = set()
    for files in found:
        real = {os.path.realpath(file): file for file in files if file}
        report_skipped([file for path, file in real.items() if path in seen], "reached twice")
        yield [file for path, file in real.items() if path not in seen]
        seen.update(real)


def gather(
    names: Sequence[str],
    found: Sequence[Sequence[Path | None]],
    encoding: str,
    scratch: Path,
    text_only: bool = False,
) -> Source:
    """`text_only` is for our counts. A user's job may want web pages, or one file twice."""
    encoding = codec_name(encoding)
    if text_only and len(names) > 1:
        found = list(_each_once(found))
    given = [_given(*one, encoding, scratch, text_only) for one in zip(names, found, strict=True)]
    files = [text for one in given for _, text in one.files]
    title = ", ".join(display_name(name) for name in names[:3]) + (", ..." if names[3:] else "")
    remote = [name for name in names if is_remote(name)]
    if not files and not remote:
        raise GrambenchError(f"{title} holds no files to count.")
    return Source(title, files, remote, encoding, given=given, text_only=text_only)


def display_name(path: str | Path) -> str:
    """A path's last part, fit for a record."""
    return os.fsencode(os.path.basename(os.path.abspath(path))).decode(errors="replace")
