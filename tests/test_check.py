"""`check` on real Hadoop: each common fault gets its own diagnosis, and right jobs pass."""

import csv
import shlex
from pathlib import Path

import pytest
from grambench import check, run_job
from grambench.coach import diagnosis
from grambench.coach.check import _only_rounding
from grambench.count.comparer import Difference
from grambench.formats.library import shipped
from scratch import write

BOOKS = {
    "books/a.txt": "to be or not to be\nthat is the question\nto to to be sure\nthe end of a\n",
    "books/b.txt": "tremendous thoughts be brief\nthe quick brown fox\nnot to be or\n",
}
WORDS = "def mapper(self, _, line):\n    for word in line.split():\n        yield word, 1\n"
LENGTHS = WORDS.replace("word, 1", "word[0], len(word)")
SUM = "def reducer(self, key, values):\n    yield key, sum(values)\n"
MEAN = "def reducer(self, key, values):\n    v = list(values)\n    yield key, sum(v) / len(v)\n"
JAVA = (shipped("examples") / "WordCount.java").read_text()


def mrjob(*methods):
    body = "".join(f"    {line}\n" for line in "".join(methods).splitlines())
    return f"import os, random\nfrom mrjob.job import MRJob\nclass Job(MRJob):\n{body}"


RIGHT = mrjob(WORDS, SUM, "combiner = reducer")
COUNTS_VALUES = mrjob(WORDS, SUM, "def combiner(self, k, values):\n    yield k, len(list(values))")
TOP = mrjob(
    WORDS,
    "def reducer_init(self):\n    self.all = []\n",
    "def reducer(self, key, values):\n    self.all.append((-sum(values), key))\n",
    "def reducer_final(self):\n    yield from sorted(self.all)[:2]\n",
)
FAULTS = {
    "mean of means": (mrjob(LENGTHS, MEAN, "combiner = reducer"), "combiner-once", "MEAN_OF_MEANS"),
    "right only once": (COUNTS_VALUES, "combiner-again", "ONLY_ONCE"),
    "top two": (TOP, "many-reducers", "ONE_REDUCER"),
    "running total": (
        mrjob(
            WORDS,
            "total = 0\ndef reducer(self, key, values):\n",
            "    self.total += sum(values)\n    yield key, self.total\n",
        ),
        "many-reducers",
        "REDUCER_STATE",
    ),
    "first value": (
        mrjob(LENGTHS, "def reducer(self, key, values):\n    yield key, next(values)"),
        "other-order",
        "ORDER",
    ),
    "line numbers": (
        mrjob("n = 0\ndef mapper(self, _, line):\n    self.n += 1\n    yield line, self.n\n"),
        "many-splits",
        "MAPPER_STATE",
    ),
    "file between tasks": (
        mrjob(
            WORDS,
            "def mapper_final(self):\n    open('seen', 'w').close()\n",
            "def reducer(self, key, values):\n    yield key, os.path.exists('seen')\n",
        ),
        "retry",
        "SHARED_STATE",
    ),
    "chance": (mrjob(WORDS.replace(", 1", ", random.random()"), SUM), "plain-again", "UNSTABLE"),
    "needs its combiner": (
        mrjob(
            WORDS,
            "def combiner(self, key, values):\n    yield key, [sum(values)]\n",
            "def reducer(self, key, values):\n    yield key, sum(v[0] for v in values)\n",
        ),
        "plain",
        "NEEDS_COMBINER",
    ),
}


@pytest.fixture(autouse=True)
def with_books(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(BOOKS)


def outcomes(checked, outcome):
    return [row.trial for row in checked.trials.itertuples() if row.outcome == outcome]


def says(text, fault):
    return getattr(diagnosis, fault) in " ".join(str(text).split())


@pytest.mark.parametrize(
    "name",
    [n if n == "right only once" else pytest.param(n, marks=pytest.mark.slow) for n in FAULTS],
)
def test_each_fault_fails_one_trial_and_is_named(name):
    program, trial, fault = FAULTS[name]
    write({"job.py": program})
    checked = check("job.py", "books")
    assert not checked.right and outcomes(checked, "FAILED") == [trial]
    assert says(checked, fault) and f"run_job('job.py', 'books', trial=\"{trial[:5]}" in str(
        checked
    )


@pytest.mark.slow
def test_the_command_that_it_gives_repeats_the_wrong_row(grambench):
    write({"my job.py": FAULTS["mean of means"][0]})
    said = grambench("check", "my job.py", "-i", "books", code=1).stdout
    wrong = said.partition("here:")[2].splitlines()[0].split()
    command = shlex.split(said.partition("To repeat it: grambench ")[2].splitlines()[0])
    assert "\t".join(wrong) in grambench(*command).stdout.splitlines()
    assert "\t".join(wrong) not in grambench(*command[:-2], "--no-combiner").stdout.splitlines()


def test_a_misspelt_reducer_is_named_and_a_helper_of_such_a_name_is_not():
    helper = "def combine(self, word):\n    return word\n"
    uses = WORDS.replace("yield word", "yield self.combine(word)")
    write({"job.py": mrjob(uses, helper, SUM.replace("reducer", "reduce"))})
    said = str(check("job.py", "books"))
    assert "method `reduce`. Did you mean `reducer`?" in said and "`combine`" not in said


@pytest.mark.slow
def test_a_job_for_one_reducer_can_say_so():
    write({"top.py": TOP, "own.py": TOP + "    JOBCONF = {'mapred.reduce.tasks': 1}\n"})
    for checked in (check("top.py", "books", reducers=1), check("own.py", "books")):
        assert checked.right
        assert outcomes(checked, "ruled out") == [
            "many-reducers",
            "combiner-once",
            "combiner-again",
        ]


@pytest.mark.slow
def test_a_script_that_forgets_its_last_key(grambench):
    forgetful = (
        "import sys\nlast, total = None, 0\nfor line in sys.stdin:\n    key, n = line.split()\n"
        "    if last and key != last:\n        print(last, total, sep='\\t')\n        total = 0\n"
        "    last, total = key, total + int(n)\n"
    )
    write({"reducer.py": forgetful})
    words = ["--mapper", "examples/mapper.py", "--reducer", "reducer.py", "-i", "books"]
    said = grambench("check", *words, code=1).stdout
    assert says(said, "LAST_KEY") and "(no such row)" in said


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ["examples/letter_frequency.py"],
        ["examples/WordCount.java"],
        ["--mapper", "examples/mapper.py", "--reducer", "examples/reducer.py"]
        + ["--combiner", "examples/reducer.py"],
    ],
)
def test_our_examples_pass_every_trial(grambench, words):
    said = grambench("check", *words, "-i", "books").stdout
    assert said.count("passed ") == 7 and "is right" in said


@pytest.mark.slow
def test_java_that_shares_a_static_field_and_combines_only_once():
    shares = JAVA.replace(
        "Tool {", "Tool {\n  static long each;\n  static class Counts extends Sum {"
        " protected void reduce(Text w, Iterable<LongWritable> all, Context c)"
        " throws IOException, InterruptedException {"
        " long n = 0; for (LongWritable one : all) n++; c.write(w, new LongWritable(n)); } }",
    )  # fmt: skip
    shares = shares.replace("setCombinerClass(Sum", "setCombinerClass(Counts")
    shares = shares.replace("sum.set(total)", "sum.set(total * each)")
    # It also leaves a file in its folder, and would fail if it found that again.
    start = 'each = 1; if (!new java.io.File("temp").mkdir()) return 3; Job job ='
    write({"WordCount.java": shares.replace("Job job =", start)})
    checked = check("WordCount.java", "books")
    assert outcomes(checked, "FAILED") == ["combiner-again", "retry"]
    assert not Path("temp").exists()


def test_a_class_gets_a_row_each_whatever_its_programs_do(grambench):
    write(
        {
            "class/=syntax é.py": "def broken(:\n",
            "class/bad/Bad.java": "class Bad { int }",
            "class/endless.py": "while True: pass\n",
            "class/essay.pdf": "%PDF",
        }
    )
    words = ["check", "class", "-i", "books", "-o", "marks.csv", "--timeout", 2]
    assert "0 of 4 are right" in grambench(*words, code=1).stdout
    with open("marks.csv", encoding="utf-8-sig") as file:
        rows = {row["submission"]: row for row in csv.DictReader(file)}
    assert {row["verdict"] for row in rows.values()} == {"fails"}
    assert "SyntaxError" in rows["'=syntax é.py"]["reason"]
    assert "does not compile" in rows["bad"]["reason"]
    assert "time limit" in rows["endless.py"]["reason"]
    assert "not one program" in rows["essay.pdf"]["reason"]
    assert "exists already" in grambench(*words, code=2).stderr


@pytest.mark.slow
def test_marks_against_a_model(grambench):
    write(
        {
            "model.py": RIGHT,
            "class/counts.py": COUNTS_VALUES,
            "class/crashes.py": mrjob(WORDS.replace(", 1", ", 1 / 0")),
            "class/endless.py": mrjob("def mapper(self, _, line):\n    while True: pass"),
            "class/letters.py": mrjob(LENGTHS, SUM),
            "class/pair/mapper.py": (shipped("examples") / "mapper.py").read_text(),
            "class/pair/reducer.py": (shipped("examples") / "reducer.py").read_text(),
        }
    )
    words = ["class", "-i", "books", "--against", "model.py", "-o", "marks.csv", "--timeout", 25]
    grambench("check", *words, code=1)
    with open("marks.csv", encoding="utf-8-sig") as file:
        counts, crashes, endless, letters, pair = csv.DictReader(file)
    assert (counts["verdict"], counts["combines"]) == ("wrong", "yes")
    assert says(counts["reason"], "ONLY_ONCE")
    assert "ZeroDivisionError" in crashes["reason"] and "did not end" in endless["reason"]
    assert letters["verdict"] == "wrong" and says(letters["reason"], "NOT_THE_MODELS")
    assert (pair["verdict"], pair["combines"], pair["shuffled_records"]) == ("right", "no", "31")
    assert (
        float(pair["emitted_records_over_model"]) == 1 < float(pair["shuffled_records_over_model"])
    )


def test_the_trials_do_what_they_say():
    """A task notes each start, and a reducer shows its values as they come."""
    notes = Path("starts").absolute()
    start = f"def mapper_init(self):\n    open({str(notes)!r}, 'a').write('x')\n"
    values = "def reducer(self, key, values):\n    yield key, list(values)\n"
    write({"job.py": mrjob(start, LENGTHS, values)})

    def lengths(trial):
        return dict(run_job("job.py", "books", trial=trial).answer.values)["b"]

    assert lengths("other-order") == [5, 5, 2, 2, 2, 2, 2] and notes.read_text() == "x"
    assert lengths("retry") == [2, 2, 2, 2, 2, 5, 5] and notes.read_text() == "xxx"


@pytest.mark.parametrize(
    ("ours", "theirs", "rounding"),
    [
        (b"4.1234565", b"4.123457", True),
        (b"4.13", b"4.12", False),
        (b"4.123456512345", b"4.123457012345", False),  # a double has no such excuse
        (b"1000001", b"1000002", False),
    ],
)
def test_only_a_floats_last_digits_are_forgiven(ours, theirs, rounding):
    assert _only_rounding(Difference(b"k", [b"k\t" + ours], [b"k\t" + theirs])) is rounding
