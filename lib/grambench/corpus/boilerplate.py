"""Removing Project Gutenberg's headers, credits and licences from a stream of lines."""

import itertools
import re
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator

_START = re.compile(r"[\s\ufeff]*\*{3}\s*START OF (TH(E|IS) )?(COPYRIGHTED )?PROJECT GUTENB", re.I)
# Before the START marker came in, the licence stood first and this line closed it.
_SMALL_PRINT_END = re.compile(r"[\s\[\"]*\*+ ?END[* ]+THE SMALL PRINT", re.I)
_END = re.compile(
    r"\s*\*{3}\s*(END OF (TH(E|IS) )?(COPYRIGHTED )?PROJECT GUTENB"
    r"|START: FULL LICENSE|START\*+THE SMALL PRINT)",
    re.I,
)
_SIGN_OFF = re.compile(r"[\s*]*End of (th(e|is) )?Project Gutenberg", re.I)
_CREDIT = re.compile(
    r"^\W*((this )?(e-?text|e-?book|text file|file) (was )?)?"
    r"(produced|prepared|transcribed|scanned|digitized)( and \w+)?:? (by|from)\b"
    r"|Project Gutenberg|Distributed Proofread|\bin our series\b",
    re.I,
)

_HEADER_LINES = 1000
_FOOTER_LINES = 700  # the licence and the header of a following book stay well below this
_NOTE_LINES = 12
_ALMOST_NOTHING = 500


class _Reader(Iterator[str]):
    """Lines that can be looked at before they are taken."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._rest = iter(lines)
        self._ahead: deque[str] = deque()

    def __next__(self) -> str:
        return self._ahead.popleft() if self._ahead else next(self._rest)

    def peek(self, count: int) -> list[str]:
        self._ahead.extend(itertools.islice(self._rest, max(0, count - len(self._ahead))))
        return list(itertools.islice(self._ahead, count))

    def skip(self, count: int) -> None:
        deque(itertools.islice(self, count), maxlen=0)


def strip_gutenberg(lines: Iterable[str], warn: Callable[[str], object]) -> Iterator[str]:
    """Keep the text of the book, or of each book where several are joined in one file."""
    reader = _Reader(lines)
    start = _find_start(reader.peek(_HEADER_LINES))
    reader.skip(start or 0)
    marker = None if start is None else next(reader)
    while True:
        if marker is not None:
            reader.skip(_opening_length(marker, reader.peek(100)))
        kept, ending = yield from _body(reader)
        if marker is None and ending is None:
            return  # it is no book of Gutenberg's
        if marker is None:
            warn("has no Gutenberg start marker, so its beginning is kept")
        elif ending is None or _START.match(ending):
            warn("has no Gutenberg end marker, so its ending is kept; it may be cut short")
        if kept < _ALMOST_NOTHING:
            warn(f"has almost nothing left without its Gutenberg text: {kept} characters")
        marker = ending if ending and _START.match(ending) else _skip_footer(reader, warn)
        if marker is None:
            return


def has_header(head: str) -> bool:
    """Whether a file that begins with this text has Gutenberg's header."""
    return "GUTENBERG" in head.upper() and _find_start(head.splitlines()) is not None


def _find_start(head: list[str]) -> int | None:
    small_print = None
    for number, line in enumerate(head):
        if _START.match(line):
            return number
        if _SMALL_PRINT_END.match(line):
            small_print = number
        elif _SIGN_OFF.match(line) or (_END.match(line) and "SMALL PRINT" not in line.upper()):
            break  # any marker from here on is in the footer, or in the next book
    return small_print


def _opening_length(marker: str, ahead: list[str]) -> int:
    """How many lines are the rest of a wrapped marker, and the volunteers' notes after it."""
    position = 0
    if _START.match(marker) and not marker.rstrip().endswith("*"):
        title = itertools.takewhile(lambda line: line.strip() and not _END.match(line), ahead[:3])
        position = next((n for n, line in enumerate(title, 1) if line.rstrip().endswith("*")), 0)
    for is_text, group in itertools.groupby(ahead[position:], lambda line: bool(line.strip())):
        paragraph = list(group)
        if is_text and not _is_credit(paragraph):
            break
        position += len(paragraph)
    return position


def _is_credit(paragraph: list[str]) -> bool:
    text = " ".join(" ".join(paragraph).split())
    closes = any(_END.match(line) or _SIGN_OFF.match(line) for line in paragraph)
    return len(text) < 500 and not closes and bool(_CREDIT.search(text))


def _body(reader: _Reader) -> Generator[str, None, tuple[int, str | None]]:
    """Give a book's lines; return how many characters they held, and the line that ended it."""
    kept = 0
    for line in reader:
        if "***" in line and (_END.match(line) or _START.match(line)):
            return kept, line
        if not _SIGN_OFF.match(line):
            kept += len(line.strip())
            yield line
            continue
        # With more than a closing note after it, a sign-off only ends one work of a collection.
        ahead = reader.peek(100)
        note = list(itertools.takewhile(lambda later: not _END.match(later), ahead))
        if len(note) < 100 and sum(bool(later.strip()) for later in note) <= _NOTE_LINES:
            return kept, line
        reader.skip(next((n for n, later in enumerate(ahead[:3]) if not later.strip()), 0))
    return kept, None


def _skip_footer(lines: Iterator[str], warn: Callable[[str], object]) -> str | None:
    """Read on to the next book's start marker, if there is one."""
    dropped, marker = 0, None
    for line in lines:
        if _START.match(line):
            marker = line
            break
        dropped += 1
    if dropped > _FOOTER_LINES:
        warn(f"lost {dropped:,} lines after an end marker, which is more than a licence")
    return marker
