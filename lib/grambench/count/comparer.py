"""Whether two answers agree: rows in any order, and numbers as numbers, equal to nine digits.

A row is a key, a tab and a value, or a value alone. A key is text, even if it looks like a number.
"""

import heapq
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from grambench.formats.answers import as_text

if TYPE_CHECKING:
    from grambench.formats.records import Record

NUMBER = re.compile(rb"(?<![\w.])(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)(?![\w.])")
KEPT_DIFFERENCES = 5
TOLERANCE = 1e-9  # fractions that are added up in another order differ in their last digits


class Difference(NamedTuple):
    """The rows of one key, on each side."""

    key: bytes
    ours: list[bytes]
    theirs: list[bytes]


def differences(
    ours: Iterable[bytes], theirs: Iterable[bytes], tolerance: float = TOLERANCE
) -> Iterator[Difference]:
    """The keys whose rows differ. Each side must be sorted by its bytes, as `sorted` does it."""
    loose: tuple[list[bytes], list[bytes]] = [], []  # the rows without a key
    merged = heapq.merge(_keyed(ours, 0, loose[0]), _keyed(theirs, 1, loose[1]))
    for key, group in itertools.groupby(merged, lambda one: one[0]):
        sides: tuple[list[bytes], list[bytes]] = [], []
        for _, side, row in group:
            sides[side].append(row)
        if found := _unequal(*sides, len(key), tolerance):
            yield Difference(key[:-1], *found)
    if found := _unequal(*loose, 0, tolerance):
        yield Difference(b"", *found)


def _keyed(
    rows: Iterable[bytes], side: int, loose: list[bytes]
) -> Iterator[tuple[bytes, int, bytes]]:
    for row in rows:
        if (end := row.find(b"\t") + 1) > 0:
            yield row[:end], side, row
        else:
            loose.append(row)


def _unequal(
    ours: list[bytes], theirs: list[bytes], key_length: int, tolerance: float
) -> tuple[list[bytes], list[bytes]] | None:
    """Both lists from the first pair of rows that differ, if there is one."""
    if ours == theirs:
        return None

    def parsed(rows: list[bytes]) -> list[tuple[list[bytes], list[float], bytes]]:
        pieces = ((NUMBER.split(row[key_length:].rstrip(b"\n")), row) for row in rows)
        found = [(own[::2], list(map(_number, own[1::2])), row) for own, row in pieces]
        # Rounded, so that a last digit in one number cannot outweigh all of the next.
        return sorted(found, key=lambda one: (one[0], [float(f"{x:.6g}") for x in one[1]], one[1]))

    first, second = parsed(ours), parsed(theirs)
    for place, (a, b) in enumerate(itertools.zip_longest(first, second)):
        if not (
            a
            and b
            and a[0] == b[0]
            and all(_equal(x, y, tolerance) for x, y in zip(a[1], b[1], strict=True))
        ):
            return [one[2] for one in first[place:]], [one[2] for one in second[place:]]
    return None


def _number(text: bytes) -> float:
    return int(text) if len(text) < 300 and text.lstrip(b"-").isdigit() else float(text)


def _equal(one: float, other: float, tolerance: float) -> bool:
    if isinstance(one, int) and isinstance(other, int):  # a count is off even by one in a billion
        return one == other
    return math.isclose(one, other, rel_tol=tolerance)


def mark_wrong(
    record: "Record", found: Sequence[Difference], name: str, other: str, hint: str
) -> None:
    """Say in the record how its answer differs, given its first differences."""
    pairs = [(b"".join(one.ours[:1]), b"".join(one.theirs[:1])) for one in found]
    record.status, record.differences = "wrong", [(as_text(a), as_text(b)) for a, b in pairs]
    words = in_words(name, pairs[0][0], other, pairs[0][1])
    record.reason = f"{words}{hint} This run counts in no mean or claim."


def first_differences(ours: Iterable[bytes], theirs: Iterable[bytes]) -> list[Difference]:
    return list(itertools.islice(differences(ours, theirs), KEPT_DIFFERENCES))


def first_other_byte(name: str, ours: Iterable[bytes], other: str, theirs: Iterable[bytes]) -> str:
    """The first rows that differ, in words. Our own engines must agree to the byte, in order."""
    for got, wanted in itertools.zip_longest(ours, theirs, fillvalue=b""):
        if got != wanted:
            return in_words(name, got, other, wanted)
    return f"{name} does not give the same answer each time, or the input has changed."


def in_words(name: str, got: bytes, other: str, wanted: bytes) -> str:
    (key, *counted), (right_key, *expected) = _fields(got), _fields(wanted)
    counts = [*counted[:1], *expected[:1]]
    if key == right_key and len(set(counts)) == 2 and all(map(str.isdecimal, counts)):
        times = [f"{int(count[:99]):,}" for count in counts]
        return f"{name} counted {key[:80]!r} {times[0]} times; {other} has {times[1]}."
    return f"{name} has {_shown(got)} where {other} has {_shown(wanted)}."


def _fields(row: bytes) -> list[str]:
    return row.decode(errors="replace").rstrip("\n").split("\t")


def _shown(row: bytes) -> str:
    return repr(row[:120].decode(errors="replace")) if row else "nothing"
