"""Tokens and n-grams, as UTF-8 bytes, whose order is the order of the answer."""

from __future__ import annotations

import heapq
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from grambench.text.blocks import BLOCK_BYTES, beyond_ascii, normalise, read_blocks

TOKENS = ("words", "chars", "whitespace")
SIZES = (1, 2, 3, 4, 5)

# What only typesets a word, and its plain spelling: soft hyphen, word joiner, ligatures.
TYPESET = {
    "\xad": "",
    "\u2060": "",
    **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"])),
}
JOINERS = "\u200c\u200d"
# How Unicode's names begin for the letters of scripts that are written without spaces.
_UNSPACED = re.compile("(HALFWIDTH )?(CJK|IDEOGRAPHIC|HIRAGANA|KATAKANA|THAI|LAO|KHMER|MYANMAR)")

# Starting with the apostrophe itself lets the regular expression skip to the next one.
_LOOSE_APOSTROPHE = re.compile(rb"'(?:(?![^ \n'])|(?<![^ \n']'))")
_LOOSE_JOINER = re.compile(f"[{JOINERS}](?:(?![^ \n'{JOINERS}])|(?<![^ \n'{JOINERS}].))")


def _separates(character: str, tokens: str) -> bool:
    category = unicodedata.category(character)
    if tokens == "whitespace":
        # A byte order mark stands inside a text that was joined from files.
        return character.isspace() or category == "Cc" or character == "\ufeff"
    return category[0] not in "LMN" and not (tokens == "words" and character in "'" + JOINERS)


def _ascii_table(tokens: str) -> bytes:
    table = bytearray(32 if c < 128 and _separates(chr(c), tokens) else c for c in range(256))
    table[ord("\r")] = table[ord("\n")] = ord("\n")
    return bytes(table)


_ASCII_TABLES = {tokens: _ascii_table(tokens) for tokens in TOKENS}


def spaced(block: bytes, tokens: str, keep_case: bool = False) -> bytes:
    """Normalise a block, and leave only spaces and LFs between its tokens."""
    text = normalise(block, keep_case).translate(_ASCII_TABLES[tokens])
    if tokens == "words":
        text = text.replace("’".encode(), b"'")
    others = set(beyond_ascii(text))
    # These come first in the rules. They are rare, so starting again is cheaper than looking early.
    if tokens != "whitespace" and (typeset := others.intersection(TYPESET)):
        for character in typeset:
            block = block.replace(character.encode(), TYPESET[character].encode())
        return spaced(block, tokens, keep_case)
    if separators := "".join(sorted(c for c in others if _separates(c, tokens))):
        text = re.sub(f"[{separators}]", " ", text.decode()).encode()
    if tokens == "whitespace":
        return text
    if tokens == "chars":
        return text.translate(None, b" ").decode().replace("", " ").encode()
    if others.intersection(JOINERS):
        text = _LOOSE_JOINER.sub(" ", text.decode()).encode()
    return _LOOSE_APOSTROPHE.sub(b" ", text)


def grams_by_block(
    blocks: Iterable[bytes], n: int, tokens: str, keep_case: bool = False
) -> Iterator[list[bytes]]:
    """The n-grams of one file, in lists that stay short however long a block is."""
    words: list[bytes] = []
    for block in blocks:
        for text in read_blocks(io.BytesIO(spaced(block, tokens, keep_case)), 2 * BLOCK_BYTES):
            if n == 1:
                yield text.split()
                continue
            # A line end becomes a word, NUL, whose grams are dropped: quicker than a loop on lines.
            words = words[1 - n :] + text.replace(b"\n", b" \0 ").split()
            grams = map(b" ".join, zip(*[words[start:] for start in range(n)]))
            yield [gram for gram in grams if 0 not in gram]


def unspaced_warning(sample: str) -> str | None:
    """What to say if counting the words of a text like this would count whole phrases."""
    letters = Counter(filter(str.isalpha, sample))
    total = sum(letters.values())
    unspaced = sum(k for c, k in letters.items() if _UNSPACED.match(unicodedata.name(c, "")))
    if unspaced * 20 <= total:
        return None
    return (
        f"{unspaced / total:.0%} of the letters are in a script written without spaces, so whole "
        "phrases count as words; --tokens chars counts characters."
    )


def select(
    rows: Iterable[tuple[bytes, int]], top: int | None, min_count: int
) -> Iterable[tuple[bytes, int]]:
    """Apply --min-count and --top to (gram, count) rows."""
    if min_count > 1:
        rows = (row for row in rows if row[1] >= min_count)
    return rows if top is None else heapq.nsmallest(top, rows, key=lambda row: (-row[1], row[0]))


def count_rows(rows: Iterable[tuple[bytes, int]]) -> Iterable[bytes]:
    return map(b"%b\t%d\n".__mod__, rows)
