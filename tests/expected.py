"""Texts that try the counting rules, and a slow, literal reading of those rules.

Nothing here comes from grambench, so the engines are held to something other than themselves.
"""

import re
import unicodedata
from collections import Counter

BOM = "\ufeff"
TYPESET = str.maketrans(
    {"\xad": "", "\u2060": ""} | {c: unicodedata.normalize("NFKC", c) for c in "ﬀﬁﬂﬃﬄﬅﬆ"}
)
# Characters for which the rules have a special case.
TRICKY = (
    "aAbEI   \t''’-_.:1ΣΣσΑİıßﬁﬆ™éǅʰ\u0301\u0345\xa0\xad\0\x85\u2028\u2060\u200c\u200d\ufffd日😀𐐀"
)

# File name and text. The names try Hadoop's habits, and the texts the rules.
FILES = {
    "plain.txt": "Don’t stop—DON'T  stop, café_2!\n",
    "bom crlf.txt": f"{BOM}The cat sat\r\nthe cat ran\r\n",
    "two,boms.txt": f"{BOM}{BOM}mark kept here\n",
    "lone:cr.txt": "one two\rthree four\r",
    "[no final newline].txt": "the end of",
    "_underscore.txt": "file joins nothing\n",
    "-dash.txt": "caf\u00e9 cafe\u0301 CAF\u00c9 A\u030a \u212b\n",
    "100%25 $HOME `id`.txt": "ΟΔΟΣ ΟΔΟΣ. Σ ΣΑΣ' İstanbul ıI straße ﬁne ™ ª ǅ\n",
    "\"quoted\" 'name'.txt": "'tis rock'n'roll a''b it’s dogs' 3.14 x²\n",
    # A NUL nearer to the start would show that the file is no text.
    "not-really.snappy": " " * 1024
    + "no\u00a0break\ttab\x00nul\x0cfeed\u2028line\x85next\u200bzero\n",
    "nested/deeper/日本語.txt": "日本語 の 文章。한국어 😀 emoji😀smile 👩\u200d💻 я Ø\n",
    "nested/{braces}*?.txt": 'null NaN "quoted" back\\slash 1\t2\n\n\n   \n',
    "typeset.txt": "ﬁnal fi\xadnal FI\u2060NAL ﬀ ﬂ ﬃ ﬄ ﬅ ﬆ ﬁ\u0301 o\xad\u0308 it\xad’\xads \xad\n",
    "joiners.txt": "می\u200cروم क्\u200dष \u200cx\u200d a\u200c\u200db c'\u200cd e\u200c\xadf\n",
    "empty.txt": "",
    "only-a-bom.txt": BOM,
}


def write_files(folder, files=FILES):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return folder


def _lines(texts, keep_case=False, spelling=None):
    for text in texts:
        for line in re.split("\r\n|\r|\n", text.removeprefix(BOM)):
            line = unicodedata.normalize("NFC", line.translate(spelling or {}))
            yield line if keep_case else line.lower()


def _words(line):
    line = line.replace("’", "'")
    inside = [unicodedata.category(c)[0] in "LMN" for c in line]
    kept = ""
    for i, c in enumerate(line):
        joins = c in "'\u200c\u200d" and 0 < i < len(line) - 1 and inside[i - 1] and inside[i + 1]
        kept += c if inside[i] or joins else " "
    return [word for word in kept.split(" ") if word]


def _chars(line):
    return [c for word in _words(line) for c in word if unicodedata.category(c)[0] in "LMN"]


def _pieces(line):
    breaks = ("Cc", "Zs", "Zl", "Zp")
    kept = "".join(" " if unicodedata.category(c) in breaks else c for c in line)
    kept = kept.replace(BOM, " ")
    return [piece for piece in kept.split(" ") if piece]


def gram_counts(texts, n, tokens="words", keep_case=False):
    split = {"words": _words, "chars": _chars, "whitespace": _pieces}[tokens]
    counts = Counter()
    for line in _lines(texts, keep_case, None if tokens == "whitespace" else TYPESET):
        words = split(line)
        counts.update(" ".join(words[i : i + n]) for i in range(len(words) - n + 1))
    return counts


def ngrams(texts, n, tokens="words", top=None, min_count=1, keep_case=False):
    counts = gram_counts(texts, n, tokens, keep_case)
    rows = sorted((g.encode(), c) for g, c in counts.items() if c >= min_count)
    if top:
        rows = sorted(rows, key=lambda row: -row[1])[:top]
    return "".join(f"{gram.decode()}\t{count}\n" for gram, count in rows)


def letters(texts, alphabet="latin"):
    counts = Counter()
    for c in "".join(_lines(texts)):
        if unicodedata.category(c)[0] == "L":
            folded = re.findall("[a-z]", unicodedata.normalize("NFKD", c).lower())
            counts.update(folded if alphabet == "latin" else c)
    total = counts.total()
    return "".join(f"{c}\t{counts[c]}\t{counts[c] / total:.9f}\n" for c in sorted(counts))


def answer_in(folder):
    return "".join(part.read_bytes().decode() for part in sorted(folder.glob("part-*")))
