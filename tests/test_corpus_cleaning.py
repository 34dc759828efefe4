"""Splitting and unwrapping lines, and removing Project Gutenberg's own text."""

import re

import pytest
from grambench.corpus.boilerplate import strip_gutenberg
from grambench.corpus.lines import split_lines, unwrap
from hypothesis import given, settings
from hypothesis import strategies as st

STORY = "\n".join(f"On day {day} the otter mended the weir." for day in range(30))
START = "*** START OF THE PROJECT GUTENBERG EBOOK OTTERS ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK OTTERS ***"
SMALL_PRINT = "***START**THE SMALL PRINT!**START***\nTerms.\n*END*THE SMALL PRINT! Ver.1*END*"


def stripped(*paragraphs):
    warnings = []
    lines = strip_gutenberg("\n\n".join(paragraphs).split("\n"), warnings.append)
    return re.sub("\n{3,}", "\n\n", "\n".join(lines).strip()), warnings


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("a\r\n\x0c\u2028", max_size=4)))
def test_lines_do_not_depend_on_where_blocks_end(blocks):
    expected = [line.decode() for line in "".join(blocks).encode().splitlines()]
    assert list(split_lines(blocks)) == expected


def test_unwrap_joins_paragraphs_only():
    long = "word " * 50 + "end"
    lines = ["", "One  ", "  two", " ", "", "three", long, long, "川の", "水", "물이", "깊다"]
    assert list(unwrap(lines)) == ["One two", "three", long, long, "川の水 물이 깊다"]


def test_unwrap_bounds_a_paragraph_without_losing_words():
    lines = list(unwrap(["ab"] * 25_000))
    assert [len(line.split()) for line in lines] == [10_000, 10_000, 5_000]


@pytest.mark.parametrize(
    "opening",
    [
        START,
        "***START OF THIS PROJECT GUTENBERG EBOOK OTTERS***",
        "***START OF THE PROJECT GUTENBERG EBOOK OTTERS OF THE\nUPPER RIVER***",
        "*** START OF THE PROJECT GUTENBERG EBOOK OTTERS",
        f"{START}\n\n\nProduced by A. Reader and\nB. Reader\n\nThis etext was scanned by C.",
        SMALL_PRINT,
        f"{SMALL_PRINT}\n\nTitle: Otters\n\n{START}",
    ],
)
@pytest.mark.parametrize(
    "closing",
    [
        f"{END}\n\nA licence.",
        "***END OF THIS PROJECT GUTENBERG EBOOK OTTERS OF\nTHE RIVER***\nA licence.",
        f"End of Project Gutenberg’s Otters, by\nA. Writer\n\n{END}\n\n{SMALL_PRINT}",
        "End of The Project Gutenberg Etext of Otters\n\nA closing note.",
    ],
)
def test_only_the_book_is_left(opening, closing):
    assert stripped("A header.", opening, STORY, closing) == (STORY, [])


def test_words_like_those_of_the_markers_stay_in_the_text():
    body = f"Otters\n\nProduced by the river itself.\n\nEnd of the first day.\n\n{STORY}"
    assert stripped(START, body, END) == (body, [])


def test_joined_books_and_collections_keep_every_work():
    book = ["A header.", START, STORY, END, "A licence."]
    assert stripped(*book * 3) == ("\n\n".join([STORY] * 3), [])
    sign_off = "End of Project Gutenberg's First Work, by\nA. Writer"
    assert stripped(START, STORY, sign_off, STORY, END) == (f"{STORY}\n\n{STORY}", [])


def test_a_text_without_markers_is_kept_whole():
    assert stripped("Produced by hand.", STORY) == (f"Produced by hand.\n\n{STORY}", [])


@pytest.mark.parametrize(
    ("paragraphs", "text", "warning"),
    [
        (["A header.", START, STORY], STORY, "no Gutenberg end marker"),
        ([STORY, END, SMALL_PRINT], STORY, "no Gutenberg start marker"),
        ([START, "Hello.", END], "Hello.", "almost nothing left"),
        ([START, STORY, END, "More.\n" * 800], STORY, "more than a licence"),
    ],
)
def test_doubtful_books_get_a_warning(paragraphs, text, warning):
    kept, (given_warning,) = stripped(*paragraphs)
    assert kept == text
    assert warning in given_warning
