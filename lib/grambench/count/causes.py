"""Why a user's count of letters or n-grams differs from ours: accents, case, or what a word is."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable

from grambench.catalog import Count
from grambench.corpus.inputs import Source
from grambench.count import rows
from grambench.count.comparer import Difference
from grambench.text.blocks import read_blocks
from grambench.text.letters import counts_as, frequency_rows

MOST_LETTER_ROWS = 5000
MOST_DIFFERENCES = 200_000
CAPITALS = {
    "folded": "",
    "apart": "It counts capitals apart, where we count E as e.",
    "dropped": "It leaves out capitals, where we count E as e.",
}
ACCENTS = {
    "folded": "",
    "dropped": "It leaves out letters with accents, where we count é as e.",
    "apart": "It counts letters with accents apart. We count é as e, unless `alphabet: all`.",
}
# What marks a gram that the answer has too many or too few, and the cause that this points to.
EXTRA_SIGNS = {
    r"[^\w' ]|_|(?<!\w)'|'(?!\w)": "It keeps punctuation in its words, as in {gram!r}.",
    r"^ | $|  |^$": "It counts empty words, as in {gram!r}.",
}
LACKING_SIGNS = {
    r"[^\x00-\x7f]": "It cuts words at accents, or drops those, and so lacks {gram!r}.",
    r"'": "It does not keep an apostrophe inside a word, and so lacks {gram!r}.",
    r"\d": "It does not take digits for part of a word, and so lacks {gram!r}.",
}
TOKENISED = "To keep your own idea of a word out of it, write `tokenised: true`."


def _counted(seen: Counter[str], capitals: str, accents: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for character, times in seen.items():
        if not character.isalpha() or (capitals == "dropped" and character.isupper()):
            continue
        letters = character.lower()
        if accents == "folded":
            letters = counts_as(character, "latin")
        elif accents == "dropped" and not character.isascii():
            letters = ""
        for letter in letters.upper() if capitals == "apart" and character.isupper() else letters:
            counts[letter] += times
    return counts


def letter_causes(given: Callable[[], Iterable[bytes]], count: Count, source: Source) -> list[str]:
    """Count the text under the usual mistakes, and name those that give this very answer."""
    answer = list(itertools.islice(given(), MOST_LETTER_ROWS))
    for key in (row.partition(b"\t")[0].decode() for row in answer):
        if not key.isalpha():
            return [f"It counts {key[:20]!r}, which is no letter."]
    seen: Counter[str] = Counter()
    for path in source.files if count["alphabet"] == "latin" else ():
        with open(path, "rb") as file:
            for block in read_blocks(file):
                seen.update(block.decode())
    for capitals, accents in itertools.product(CAPITALS, ACCENTS):
        counts = _counted(seen, capitals, accents)
        if counts and set(rows.completed(answer, counts)) == set(frequency_rows(counts)):
            return list(filter(None, [CAPITALS[capitals], ACCENTS[accents]]))
    return []


def gram_causes(differences: Iterable[Difference], count: Count) -> list[str]:
    """Each cause once, with the first gram that shows it."""
    extra, lacking = list[str](), list[str]()
    for found in itertools.islice(differences, MOST_DIFFERENCES):
        if not (found.ours and found.theirs):
            (extra if found.ours else lacking).append(found.key.decode(errors="replace"))
    causes = []
    if not count["keep_case"] and (gram := next((g for g in extra if g != g.lower()), None)):
        causes.append(f"It keeps capitals, as in {gram[:60]!r}, where we count in small letters.")
    if count["tokens"] == "words":
        causes += _shown_by(extra, EXTRA_SIGNS)
        causes += _shown_by(lacking, LACKING_SIGNS, unless=extra)
    if extra and not causes:
        if count["n"] > 1 and not lacking:
            return [f"Its grams may reach across the ends of lines, as in {extra[0][:60]!r}."]
        causes.append("It has another idea of what a word is.")
    return [*causes, TOKENISED] if causes else []


def _shown_by(grams: list[str], signs: dict[str, str], unless: Iterable[str] = ()) -> list[str]:
    causes = []
    for sign, cause in signs.items():
        shows = re.compile(sign).search
        gram = next(filter(shows, grams), None)
        if gram is not None and not any(map(shows, unless)):
            causes.append(cause.format(gram=gram[:60]))
            grams = [other for other in grams if not shows(other)]  # those are explained
    return causes
