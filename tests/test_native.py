"""The native program and its Hadoop tasks against the counting rules, stated plainly in Python."""

import bisect
import codecs
import filecmp
import itertools
import json
import os
import random
import re
import resource
import shutil
import struct
import subprocess
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import expected as literal
import pytest
from grambench.text.letters import LetterTally, frequency_rows, left_out_warning
from grambench.text.ngrams import TOKENS
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

NATIVE = Path(sys.executable).parent / "grambench-native"
MB = 10**6
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

seeded = settings(
    derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)


def run(*arguments, stdin=b"", **options):
    command = [NATIVE, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, timeout=300, **options)


def answer(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def peak_bytes(folder, *arguments):
    answer("measure", "--report", folder / "report", "--", NATIVE, *arguments)
    report = json.loads((folder / "report").read_text())
    assert report["exit_code"] == 0
    return report["max_rss_bytes"]


def write(folder, contents):
    paths = [folder / f"{number}.txt" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return paths


def grams_of(texts, n, tokens="words", keep_case=False):
    """The space keeps a byte order mark at the start of a text, as the tasks do."""
    counts = literal.gram_counts([f" {text}" for text in texts], n, tokens, keep_case)
    return Counter({gram.encode(): count for gram, count in counts.items()})


def rows_of(counts, top=None, min_count=1):
    rows = sorted(row for row in counts.items() if row[1] >= min_count)
    if top is not None:
        rows = sorted(rows, key=lambda row: -row[1])[:top]
    return b"".join(b"%b\t%d\n" % row for row in rows)


def letters_of(texts, alphabet):
    tally = LetterTally(alphabet)
    for text in texts:
        tally.add(text.encode())
    return tally


def without_bom(texts):
    return [text.removeprefix("\ufeff") for text in texts]


def random_words(count, vocabulary, line=12):
    chosen = random.Random(count)
    ends = itertools.cycle(" " * (line - 1) + "\n")
    return "".join(f"w{chosen.randrange(vocabulary)}{next(ends)}" for _ in range(count))


VECTORS = [
    v for v in ("avx512", "avx2", "portable") if not run("letters", "--vector", v).returncode
]
AWKWARD = [
    *"aAbzZ@[`{09_-'’.:^<=\t\0\x1c\x7f\x85\xa0\u2028\u3000\ufeff\xad",
    *"éÉßøﬁ™ªǅİıΣσςΑʰʕ\u212a\u2126я中😀𐐀\u037e\u1fef",
    *"\u0301\u0307\u0323\u0338\u0344\u0345\u1100\u1161\u11a8\u0958\u09c7\u09be\U0001171e",
    *"\u2060\u200c\u200dﬀﬃﬅ",
    *["a\u200cb", "\u200d\xadé", "e\xad\u0301", "\u1100\u2060\u1161", "a\xad'\xadB"],
    *["\r", "\n", "\r\n", "x" * 11, "x" * 15, "y" * 31, "the quick brown fox " * 4],
]
pieces = st.sampled_from(AWKWARD) | st.sampled_from([" ", " a ", " b ", "a b c "])
# The program follows a later Unicode than Python may, so the characters are old ones.
old_characters = st.characters(codec="utf-8").filter(
    lambda c: unicodedata.ucd_3_2_0.category(c) != "Cn"
)
short_texts = st.lists(pieces | pieces | old_characters, max_size=60).map("".join)
texts = st.builds(lambda a, times, b: a * times + b, short_texts, st.integers(1, 12), short_texts)
files = st.lists(texts, max_size=3)
sizes = st.integers(1, 5)
alphabets = st.sampled_from(["latin", "all"])
tops = st.none() | st.integers(0, 6)


def flags(**choices):
    """Draws a value for each flag; None leaves the flag out."""
    return st.fixed_dictionaries({k: st.sampled_from(v) for k, v in choices.items()}).map(
        lambda drawn: spelled(**drawn)
    )


def spelled(**values):
    return [f"--{k.replace('_', '-')}={v}" for k, v in values.items() if v is not None]


BLOCK_SIZES = [None, 1, 2, 3, 7, 64, 1000]
scanning = flags(vector=VECTORS, block_size=BLOCK_SIZES)
reading = flags(vector=VECTORS, block_size=BLOCK_SIZES, threads=[1, 2, 5], read=["stream", "whole"])
spilling = flags(spill_after=[None, None, 1, 5, 50])
record_sizes = flags(record_size=[None, 1, 30, 200])


@seeded
@given(files, alphabets, reading)
def test_letters_follow_the_rules(tmp_path, contents, alphabet, options):
    done = run("letters", "--alphabet", alphabet, *options, *write(tmp_path, contents))
    tally = letters_of(without_bom(contents), alphabet)
    warning = left_out_warning(tally.read, tally.left_out)
    assert done.stdout == b"".join(frequency_rows(tally.counts))
    assert done.stderr.decode() == (f"warning: {warning}\n" if warning else "")


@pytest.mark.parametrize("tokens", TOKENS)
@seeded
@given(files, sizes, st.booleans(), reading, spilling)
@example(["\ufeff\ufeffa b", "c\rd e"], 2, False, ["--block-size=1"], [])
def test_ngrams_follow_the_rules(tmp_path, tokens, contents, n, keep_case, options, spills):
    rules = ["--tokens", tokens, *["--keep-case"] * keep_case]
    found = answer("ngrams", "-n", n, *rules, *options, *spills, *write(tmp_path, contents))
    assert found == rows_of(grams_of(without_bom(contents), n, tokens, keep_case))


@seeded
@given(files, st.integers(1, 2), tops, st.integers(1, 4), reading, spilling)
def test_top_and_min_count(tmp_path, contents, n, top, min_count, options, spills):
    selection = spelled(top=top, min_count=min_count)
    found = answer("ngrams", "-n", n, *selection, *options, *spills, *write(tmp_path, contents))
    assert found == rows_of(grams_of(contents, n), top, min_count)


BROKEN = [b"\x80", b"\xc3", b"\xc0\xaf", b"\xe2\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"\xff"]


@seeded
@given(texts, st.sampled_from(BROKEN), texts, st.booleans(), st.booleans(), reading)
def test_the_first_invalid_byte_is_named(tmp_path, before, broken, after, bom, letters, options):
    start = codecs.BOM_UTF8 * bom + before.encode()
    paths = write(tmp_path, ["fine", start + broken + after.encode(), b"\xff"])
    done = run(*(["letters"] if letters else ["ngrams", "-n2"]), *options, *paths)
    assert (done.returncode, done.stdout) == (3, b"")
    assert f"{paths[1]}: invalid UTF-8 at byte {len(start)};" in done.stderr.decode()
    assert b"--encoding" in done.stderr


def shared_characters():
    """What Unicode 14 assigns; under a later Python, the part of it that Python can name."""
    tables = unicodedata if unicodedata.unidata_version == "14.0.0" else unicodedata.ucd_3_2_0
    everything = map(chr, range(sys.maxunicode + 1))
    return [c for c in everything if tables.category(c) not in ("Cn", "Cs", "Co")]


@pytest.mark.parametrize(
    "pattern",
    [
        "{c} {d}",
        "a{c}Σ {c}Σ aΣ{c} aΣ{c}a",
        pytest.param("a'{c}'a e{c}\u0301 {c}\u0323\u0301 {d}\u0338", marks=pytest.mark.slow),
        pytest.param("a\u200c{c}\u200da {c}\xad{d} ﬁ{c}", marks=pytest.mark.slow),
    ],
)
def test_every_character(tmp_path, pattern):
    characters = [c for c in shared_characters() if "{d}" in pattern or not is_syllable(c)]
    text = "\n".join(pattern.format(c=c, d=unicodedata.normalize("NFD", c)) for c in characters)
    paths = write(tmp_path, [text])
    for tokens, keep_case in [("words", False), ("whitespace", False), ("chars", True)]:
        found = answer("ngrams", "-n1", "--tokens", tokens, *["--keep-case"] * keep_case, *paths)
        assert found.split(b"\n") == rows_of(grams_of([text], 1, tokens, keep_case)).split(b"\n")
    for alphabet in ("latin", "all"):
        expected = b"".join(frequency_rows(letters_of([text], alphabet).counts)).split(b"\n")
        for vector in VECTORS:
            found = answer("letters", "--alphabet", alphabet, "--vector", vector, *paths)
            assert found.split(b"\n") == expected


def is_syllable(character):
    return unicodedata.name(character, "").startswith(("CJK UNIFIED", "HANGUL SYLLABLE"))


@pytest.mark.parametrize("n, vocabulary", [(2, 50), (4, 50), (5, 50), (4, MB), (5, MB)])
def test_many_buckets_and_both_key_widths(tmp_path, n, vocabulary):
    text = random_words(80_000, vocabulary)
    paths, expected = write(tmp_path, [text]), rows_of(grams_of([text], n))
    for options in (["--threads=1"], ["--threads=3"], ["--threads=2", "--spill-after=9000"]):
        assert answer("ngrams", "-n", n, "--block-size=4096", *options, *paths) == expected


def limited(kind, limit):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (limit, limit))}


def test_thousands_of_files_and_runs_need_few_descriptors(tmp_path):
    contents = [f"a b{number % 700} c" for number in range(3000)]
    (tmp_path / "list").write_bytes(b"".join(bytes(p) + b"\0" for p in write(tmp_path, contents)))
    (tmp_path / "spill").mkdir()
    options = spelled(
        files0_from=tmp_path / "list", tmp=tmp_path / "spill", spill_after=1, threads=2
    )
    found = answer("ngrams", "-n2", *options, **limited(resource.RLIMIT_NOFILE, 20))
    assert found == rows_of(grams_of(contents, 2))
    assert not list((tmp_path / "spill").iterdir())


@pytest.mark.parametrize(
    "n, vocabulary, line", [(1, 10**9, 12), (3, 10**9, MB), (5, MB // 10, 100)]
)
def test_memory_stays_near_the_limit(tmp_path, n, vocabulary, line):
    count = [
        "ngrams",
        "-n",
        n,
        "--threads=2",
        *write(tmp_path, [random_words(MB, vocabulary, line)]),
    ]
    free = peak_bytes(tmp_path, *count, "--output", tmp_path / "free")
    bound = peak_bytes(tmp_path, *count, "--output", tmp_path / "bound", "--memory", 21 * MB)
    assert bound < 1.2 * 21 * MB < free
    assert filecmp.cmp(tmp_path / "free", tmp_path / "bound", shallow=False)


@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_text_larger_than_memory_is_sorted_in_passes(tmp_path, n, threads):
    """Few words, so the text goes to a file. The grams that start `m m` overfill one bucket."""
    chosen, words = random.Random(n), [f"{c}{i}" for c in "az" for i in range(400)]
    lines = [" ".join(chosen.choices(words, k=chosen.randrange(12))) for _ in range(3000)]
    lines += [f"m m {' '.join(chosen.choices(words, k=3))}" for _ in range(120_000)]
    lines += [" ".join(chosen.choices(words, k=20_000))]
    grams = Counter(
        " ".join(line[at : at + n])
        for line in map(str.split, lines)
        for at in range(len(line) + 1 - n)
    )
    expected = "".join(f"{gram}\t{4 * count}\n" for gram, count in sorted(grams.items()))
    limit = (4 + 8 * threads) << 20
    count = ["ngrams", "-n", n, "--threads", threads, "--memory", limit]
    count += write(tmp_path, ["\n".join(lines * 4)])
    assert peak_bytes(tmp_path, *count, "--output", tmp_path / "out") < 1.2 * limit
    assert (tmp_path / "out").read_text().split("\n") == expected.split("\n")


def test_only_whole_reading_holds_the_file(tmp_path):
    count = ["letters", "--threads=2", *write(tmp_path, [b"some words " * 4 * MB])]
    assert peak_bytes(tmp_path, *count) < 32 * MB
    assert peak_bytes(tmp_path, *count, "--read=whole") > 44 * MB


@pytest.mark.slow
def test_a_token_of_128_mib(tmp_path):
    token = "é" * (64 << 20)
    paths = write(tmp_path, [f"a {token.upper()}\na b"])
    expected = f"a b\t1\na {token}\t1\n".encode()
    assert answer("letters", *paths).split()[-2] == b"%d" % len(token)
    assert answer("ngrams", "-n2", "--memory", 64 * MB, *paths) == expected
    blocks = answer("task", "ngrams-map", "-n2", stdin=paths[0].read_bytes())
    assert answer("task", "ngrams-reduce", stdin=shuffled(blocks)) == expected


@pytest.mark.parametrize(
    "options, cause",
    [
        (["missing.txt"], "missing.txt"),
        (["."], "not a regular file"),
        (["--files0-from=nolist"], "nolist"),
        (["--memory=1000"], "--memory"),
        (["--tmp=nowhere"], "nowhere"),
        (["--output=nowhere/out"], "nowhere/out"),
        (["--output=out"], "Cannot write out"),
        (["--tmp=.", "--spill-after=1"], "Cannot spill"),
    ],
)
def test_a_failure_is_one_sentence(tmp_path, options, cause):
    paths = write(tmp_path, [random_words(1000, 1000)])
    full_disk = limited(resource.RLIMIT_FSIZE, 100)
    done = run("ngrams", "-n2", *options, *paths, cwd=tmp_path, **full_disk)
    assert done.returncode == 1
    assert cause in done.stderr.decode() and done.stderr.count(b"\n") == 1


@on_linux
def test_a_full_disk_is_named(tmp_path):
    done = run("letters", "--output=/dev/full", *write(tmp_path, ["a"]))
    assert done.returncode == 1
    assert done.stderr.startswith(b"Cannot write /dev/full: No space left on device")


@on_linux
def test_memory_that_runs_out_gets_a_remedy_that_works(tmp_path):
    count = ["ngrams", "-n3", "--top=1", "--threads=1", *write(tmp_path, [random_words(MB, 10**9)])]
    little = limited(resource.RLIMIT_AS, 50 * MB)
    done = run(*count, **little)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
    assert done.stderr.startswith(b"Out of memory; give a smaller --memory")
    assert answer(*count, "--memory", 20 * MB, **little) == answer(*count)


@on_linux
def test_the_program_asks_for_no_loader():
    """Without a loader, nothing can bring in a library of the host."""
    elf = NATIVE.read_bytes()
    assert elf[:6] == b"\x7fELF\x02\x01"  # 64 bits, little-endian
    start, size, count = struct.unpack_from("<Q14xHH", elf, 32)
    segments = {struct.unpack_from("<I", elf, start + size * i)[0] for i in range(count)}
    load, interpreter = 1, 3
    assert load in segments and interpreter not in segments, "is the static C library installed?"


@on_linux
def test_the_program_counts_in_an_empty_root(tmp_path):
    if os.geteuid():
        pytest.skip("only root may change the root folder")
    shutil.copy(NATIVE, tmp_path / "program")
    write(tmp_path, ["Olé olé OLÉ"])
    command = ["/program", "ngrams", "-n2", "--threads=2", "/0.txt"]
    found = subprocess.check_output(command, preexec_fn=lambda: os.chroot(tmp_path))
    assert found.decode() == "olé olé\t2\n"


def test_a_closed_pipe_ends_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [
        NATIVE,
        "ngrams",
        "-n2",
        "--threads=3",
        *write(tmp_path, [random_words(50_000, 999)]),
    ]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_version_names_the_sources():
    assert re.fullmatch(rb"grambench-native \d+\.\d+\.\d+\+[0-9a-f]{12}\n", answer("--version"))


def shuffled(*outputs):
    """Sorts records by key alone, as Hadoop does."""
    records = b"".join(outputs).splitlines(keepends=True)[::-1]
    return b"".join(sorted(records, key=lambda record: record.partition(b"\t")[0]))


def grams_in(block):
    grams = []
    for mark, rest in re.findall(rb"([\x10-\x1f]|^)([^\0-\x1f]+)(?:\t\d+)?", block):
        grams.append(grams[-1][: mark[0] - 0x10] + rest if mark else rest)
    return grams


def from_typed_bytes(data):
    strings = []
    while data:
        kind, size = struct.unpack_from(">bi", data)
        assert kind == 7
        strings.append(data[5 : 5 + size])
        data = data[5 + size :]
    return b"".join(b"%b\t%b\n" % pair for pair in zip(strings[::2], strings[1::2], strict=True))


@seeded
@given(files, alphabets, st.booleans(), scanning)
def test_the_letter_tasks(contents, alphabet, in_mapper, options):
    options = [*options, "--alphabet", alphabet, *["--no-in-mapper-combiner"] * (not in_mapper)]
    combined = []
    for text in contents:
        done = run("task", "letters-map", *options, stdin=text.encode())
        tally = letters_of([text], alphabet)
        counters = {"counted": tally.counts.total(), "read": tally.read, "left out": tally.left_out}
        for name, value in counters.items():
            assert f"reporter:counter:grambench,Letters {name},{value}\n".encode() in done.stderr
        assert done.stdout.count(b"\n") == (
            len(tally.counts) if in_mapper else tally.counts.total()
        )
        combined.append(answer("task", "letters-sum", stdin=shuffled(done.stdout)))
    counts = letters_of(contents, alphabet).counts
    copied = answer("task", "identity", stdin=shuffled(*combined))
    total = {"grambench_letters_total": str(counts.total())}
    found = answer("task", "letters-divide", stdin=copied, env=total)
    assert found == b"".join(frequency_rows(counts))


@seeded
@given(files, sizes, st.booleans(), scanning, spilling, record_sizes, st.data())
def test_the_ngram_tasks(tmp_path, contents, n, in_mapper, scan, spills, records, data):
    tokens, keep_case = data.draw(st.sampled_from(TOKENS)), data.draw(st.booleans())
    counts = grams_of(contents, n, tokens, keep_case)
    points = sorted(data.draw(st.lists(st.sampled_from([b"", b"b", *counts]), max_size=2)))
    (tmp_path / "points").write_bytes(b"".join(point + b"\n" for point in points))
    options = [*spelled(tokens=tokens, split_points=tmp_path / "points"), *scan, *spills, *records]
    options += ["--no-in-mapper-combiner"] * (not in_mapper) + ["--keep-case"] * keep_case

    reducers = [[] for _ in range(len(points) + 1)]
    for text in contents:
        mapped = answer("task", "ngrams-map", "-n", n, *options, stdin=text.encode())
        parts = [[] for _ in reducers]
        for block in mapped.splitlines(keepends=True):
            grams = grams_in(block)
            assert grams == sorted(set(grams))
            assert in_mapper or block == grams[0] + b"\t1\n"
            (reducer,) = {bisect.bisect_right(points, gram) for gram in grams}
            parts[reducer].append(block)
        for blocks, part in zip(reducers, parts, strict=True):
            if part and data.draw(st.booleans()):
                part = [answer("task", "ngrams-combine", *records, stdin=shuffled(*part))]
                assert part[0] == shuffled(part[0])
            blocks += part
    found = [answer("task", "ngrams-reduce", *records, stdin=shuffled(*b)) for b in reducers]
    assert b"".join(found) == rows_of(counts)


gram_counts = st.dictionaries(
    st.text("ab é", min_size=1, max_size=3).map(str.encode), st.sampled_from([1, 2, 9, 2**40])
)


@seeded
@given(st.lists(gram_counts.filter(bool)), tops, st.integers(1, 4), st.booleans(), record_sizes)
def test_the_reducer_selects_after_summing(blocks, top, min_count, typed, records):
    lines = [rows_of(block).replace(b"\n", b"\x10")[:-1] + b"\n" for block in blocks]
    options = [*spelled(top=top, min_count=min_count), *records, *["--typed-bytes"] * typed]
    found = answer("task", "ngrams-reduce", *options, stdin=shuffled(*lines))
    expected = rows_of(sum(map(Counter, blocks), Counter()), top, min_count)
    assert (from_typed_bytes(found) if typed else found) == expected


@pytest.mark.parametrize(
    "task, stdin, code, cause",
    [
        ("letters-map", b"a\xff\n", 3, "invalid UTF-8"),
        ("letters-map --no-in-mapper-combiner", b"a\xff\n", 3, "invalid UTF-8"),
        ("ngrams-map -n2", b"a\xff\n", 3, "invalid UTF-8"),
        ("ngrams-reduce", b"a\xff\t1\n", 3, "invalid UTF-8"),
        ("letters-sum", b"a\tmany\n", 1, "a count"),
        ("letters-divide", b"a\t1\n", 1, "grambench_letters_total"),
        ("ngrams-combine", b"b\t1\na\t1\n", 1, "out of order"),
        ("ngrams-reduce", b"a\t1\tb\n", 1, "each with a count"),
        ("ngrams-reduce", b"a\t1\x10b\t\n", 1, "each with a count"),
    ],
)
def test_a_task_refuses_bad_input(task, stdin, code, cause):
    done = run("task", *task.split(), stdin=stdin)
    assert done.returncode == code
    assert cause in done.stderr.decode()
