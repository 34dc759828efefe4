"""Checking an n-gram answer against its text, in constant memory and without counting again.

Each gram gets a random 64-bit number. The numbers of all occurrences in the text must add up to
those of the answer's rows, each times its count. A wrong answer passes by a chance of about one
in 2**64, and sorting 500 million grams in Python would take an hour.
"""

import operator
from pathlib import Path

from grambench.catalog import Count
from grambench.corpus.inputs import Source
from grambench.engines.python_counter import Reader
from grambench.formats import answers
from grambench.text.ngrams import grams_by_block


def can_audit(count: Count) -> bool:
    """Only an answer that holds every gram adds up."""
    return bool(count["n"]) and not count["top"] and count["min_count"] in (None, 1)


def _text_sum(count: Count, source: Source) -> int:
    rules = count["n"], count["tokens"], bool(count["keep_case"])
    files = Reader(list(map(str, source.files)), whole=False, progress=False).files()
    return sum(
        sum(map(hash, grams)) for blocks in files for grams in grams_by_block(blocks, *rules)
    )


def _answer_sum(folder: Path) -> int | None:
    """None unless the rows are well formed, and each comes after the one before it."""
    total, last = 0, b""
    for block in answers.blocks(folder):
        cells = block.replace(b"\n", b"\t").split(b"\t")
        grams, counts = cells[:-1:2], cells[1::2]
        rows = b"\n".join([*map(b"\t".join, zip(grams, counts, strict=False)), b""])
        if rows != block or b"\t0" in block or not all(map(bytes.isdigit, counts)):
            return None
        if not all(map(operator.lt, [last, *grams], grams)):
            return None
        total += sum(map(operator.mul, map(hash, grams), map(int, counts)))
        last = grams[-1]
    return total


def adds_up(folder: Path, count: Count, source: Source) -> bool:
    """Whether the answer in the folder is the one that the Python engine would give."""
    return _answer_sum(folder) == _text_sum(count, source)
