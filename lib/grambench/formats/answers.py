"""An answer on disk: part files, read in order of name."""

import heapq
import json
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from grambench.catalog import Count
from grambench.text.blocks import read_blocks

if TYPE_CHECKING:
    from grambench.formats.records import Answer

TOP_ROWS = 20
FIRST_ROWS = 100
OUTPUT_NAME = re.compile(r"part-(?:[mr]-)?\d+|_SUCCESS|\.(?:part-(?:[mr]-)?\d+|_SUCCESS)\.crc")
# It names the other files that a user's job wrote, so that --force can tell them from the user's.
LISTING = ".grambench-files"


def parts(folder: Path) -> list[Path]:
    return sorted(filter(Path.is_file, folder.glob("part-*")))


def other_files(folder: Path) -> list[Path]:
    """What a user's job wrote besides its part files."""
    known = {*parts(folder), folder / "_SUCCESS", folder / LISTING}
    return sorted(path for path in folder.rglob("*") if path.is_file() and path not in known)


def listing(names: Iterable[str]) -> str:
    """The text of LISTING, for files by their paths inside the answer."""
    return json.dumps([*names, LISTING])


def listed(text: bytes) -> set[str]:
    try:
        return set(json.loads(text))
    except (ValueError, TypeError):
        return set()  # then nothing is known to be the job's


def copy_answer(folder: Path, stream: BinaryIO) -> None:
    for part in parts(folder):
        with open(part, "rb") as file:
            shutil.copyfileobj(file, stream, 1 << 20)


def lines(folder: Path) -> Iterator[bytes]:
    for part in parts(folder):
        with open(part, "rb") as file:
            yield from file


def rows(folder: Path) -> Iterator[bytes]:
    """The lines of the part files or, if those are empty, of all else that the job wrote."""
    for path in [part for part in parts(folder) if part.stat().st_size] or other_files(folder):
        with open(path, "rb") as file:
            yield from file


def blocks(folder: Path) -> Iterator[bytes]:
    for part in parts(folder):
        with open(part, "rb") as file:
            yield from read_blocks(file, 1 << 20, b"\n")


def fingerprint(folder: Path) -> "Answer":
    """The digest and size of an answer, which may be anything at all until it is checked."""
    import hashlib

    from grambench.formats.records import Answer

    digest = hashlib.sha256()
    rows = 0
    for block in blocks(folder):
        digest.update(block)
        rows += block.count(b"\n")
    sizes = [part.stat().st_size for part in parts(folder)]
    return Answer(digest=digest.hexdigest(), rows=rows, part_bytes=sizes)


def most_frequent(folder: Path) -> list[tuple[str, int]]:
    best: list[tuple[int, bytes]] = []
    for block in blocks(folder):
        # Most rows have too few digits to matter, and the search passes over them quickly.
        digits = len(str(-best[-1][0])) if len(best) == TOP_ROWS else 1
        found = [
            (-int(match[1]), block[block.rfind(b"\n", 0, match.start()) + 1 : match.start()])
            for match in re.finditer(rb"\t(\d{%d,})\n" % digits, block)
        ]
        best = heapq.nsmallest(TOP_ROWS, best + found)
    return [(gram[:200].decode(errors="ignore"), -count) for count, gram in best]


def as_text(row: bytes) -> str:
    """As much of a row as a record keeps."""
    return row[:120].decode(errors="replace").rstrip("\n")


def describe(folder: Path, count: Count) -> "Answer":
    """The fingerprint, with all of the counts or, where they are many, the highest."""
    answer = fingerprint(folder)
    if not count.kind.columns:
        answer.checksum = sum(zlib.crc32(row.rstrip(b"\n")) for row in rows(folder))
        answer.first_rows = list(map(as_text, heapq.nsmallest(FIRST_ROWS, rows(folder))))
        return answer
    if not count.kind.large:
        cells = (line.decode().split("\t") for line in lines(folder))
        answer.letters = {row[0]: int(row[1]) for row in cells}
    else:
        answer.top = most_frequent(folder)
    return answer
