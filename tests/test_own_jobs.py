"""Jobs of the user's own, from `grambench job` and as engines, on Apache Hadoop."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from itertools import starmap
from pathlib import Path

import grambench.jobs  # noqa: F401  (mrjob needs its stand-ins)
import mrjob
import pytest
import yaml
from clusters import find_python
from grambench.catalog import request
from grambench.cli import main
from grambench.count import rows
from grambench.engines.own.mrjob_file import HOST
from grambench.engines.peer import peer_engine
from grambench.engines.pipeline.tasks import _build_archive
from grambench.errors import GrambenchError
from grambench.formats.experiments import load_experiment
from grambench.formats.library import shipped
from grambench.formats.programs import Peer
from grambench.formats.records import read_record
from grambench.hadoop.clusters.embedded import EmbeddedCluster
from grambench.hadoop.keys import ONE_AT_A_TIME
from grambench.hadoop.settings.checks import key_warnings
from grambench.study.study import Study
from scratch import write

THEIRS = Path(mrjob.__file__).parent / "examples"
BOOKS = {"a b, [c].txt": "The red fox\nthe red hen città\n", "_notes.txt": "A red hen\r\n"}
WORDS = Counter(" ".join(BOOKS.values()).lower().split())
PAIR = {"mapper": "examples/mapper.py", "reducer": "examples/reducer.py"}

EVERYTHING = """
import yaml  # an installed package
from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob
from mrjob.protocol import TextProtocol
from mrjob.step import MRStep

class Index(MRJob):
    FILES = ["data/stop.txt#stop"]
    JOBCONF = {"my.mark": "!", "my.other": "lost"}
    SORT_VALUES = True
    OUTPUT_PROTOCOL = TextProtocol

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--between")
        self.add_file_arg("--more")

    def steps(self):
        return [
            MRStep(mapper_init=self.load, mapper=self.note, mapper_final=self.tell),
            MRStep(reducer=self.join),
        ]

    def load(self):
        self.stop = {*open("stop").read().split(), *yaml.safe_load(open(self.options.more))}
        self.seen = set()

    def note(self, _, line):
        from helper import words
        self.increment_counter("Mine", "lines")
        self.seen |= set(words(line)) - self.stop

    def tell(self):
        for word in self.seen:
            yield word, jobconf_from_env("map.input.file")

    def join(self, word, files):
        marks = jobconf_from_env("my.mark") + jobconf_from_env("my.other")
        yield word, self.options.between.join(files) + marks

if __name__ == "__main__":
    Index.run()
"""
MEAN = """
from mrjob.job import MRJob

class Mean(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield "length", len(word)

    def combiner(self, key, lengths):
        yield key, len(list(lengths))  # not what the reducer expects

    def reducer(self, key, lengths):
        yield key, sum(lengths)
"""


@pytest.fixture(autouse=True)
def with_books(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({f"books/{name}": text for name, text in BOOKS.items()})


def counts(output, key=str):
    return {key(word): int(count) for word, count in re.findall(r"(.*)\t(.*)\n", output)}


def counter(errors, name):
    return int(re.search(rf"([\d,]+)  {name}\n", errors)[1])


def experiment(engines, *configurations, **defaults):
    data = {"question": "?", "engines": engines, "defaults": defaults}
    write({"mine.yml": yaml.safe_dump(data | {"configurations": list(configurations)})})


def complete(*only):
    study = Study()
    path, loaded = study.find("mine.yml")
    with study.opened([path], study.plan(loaded, only)[0]) as runner:
        return {record.configuration.removeprefix("mine/"): record for record in runner.complete()}


def planned(options=None, **keys):
    engine = peer_engine("mine", Peer(**keys))
    count, options = request(None, options or {})
    engine.check(count, options)
    return engine, engine.resolve(count, options, 1000)


def test_an_mrjob_runs_unchanged_with_all_that_it_brings(grambench):
    write(
        {
            "my job/index (1).py": "\ufeff" + EVERYTHING.replace("\n", "\r\n"),
            "my job/helper.py": "def words(line): return line.lower().split()",
            "my job/data/stop.txt": "the\n",
            "more words.yml": "[a]",
        }
    )
    Path("books/_notes.txt").write_text(BOOKS["_notes.txt"], "utf-16")  # it keeps its name
    done = grambench(
        *("job", "my job/index (1).py", "-i", "books", "-r", 2, "--profile", "tuned"),
        *("-D", "my.other=?", "--record", "run.json"),
        *("--", "--between", " '$x\" ", "--more", "more words.yml"),
    )
    one, two = "input/a b, _c_.txt", "input/x_notes.txt"
    both = f"{one} '$x\" {two}"
    wanted = {"città": one, "fox": one, "hen": both, "red": both}
    assert sorted(done.stdout.splitlines()) == [f"{k}\t{v}!?" for k, v in wanted.items()]
    assert counter(done.stderr, "Mine: lines") == 3
    assert "warning" not in done.stderr
    record = read_record(Path("run.json"))
    assert [job.reducers for job in record.jobs] == [0, 2]
    assert (record.cluster, record.options["pack"]) == ("embedded", False)
    assert "step 2 took" in grambench("explain", "run.json").stdout


def test_scripts_run_as_students_save_them(grambench):
    mapper = "#!/bin/sh\ntr -d '\\r' | tr 'A-Z ' 'a-z\\n' | grep -vxFf stop.txt | sed 's/$/\t1/'\n"
    reducer = (shipped("examples") / "reducer.py").read_text().replace("env python3", "python")
    write({"hw/map": mapper.replace("\n", "\r\n"), "hw/stop.txt": "the\n"})
    write({"hw/my reducer.py": "\ufeff" + reducer.replace("\n", "\r\n")})
    done = grambench(
        *("job", "--mapper", "hw/map", "--reducer", "hw/my reducer.py", "--file", "hw/stop.txt"),
        *("--combiner", "python 'hw/my reducer.py'", "-i", "books", "--profile", "tuned"),
    )
    assert counts(done.stdout) == {word: n for word, n in WORDS.items() if word != "the"}
    assert "1 map task," in done.stderr  # packed
    assert counter(done.stderr, "Combine output records") == len(WORDS) - 1


def test_the_examples_agree_with_the_reference_whatever_their_protocol():
    engines = {
        "grams": {"mrjob": "examples/ngrams.py", "arguments": ["-n", "{n}"]},
        "letters": {"mrjob": "examples/letter_frequency.py"},
        "java": {"jar": "examples/WordCount.java", "ordered": False},
        "pair": PAIR,
    }
    experiment(
        engines,
        {"name": "grams", "engine": "grams", "n": 2, "reducers": 2, "combiner": False},
        {"name": "letters", "engine": "letters", "job": "letters"},
        {"name": "java", "engine": "java", "n": 1, "reducers": 4, "profile": "tuned"},
        {"name": "pair", "engine": "pair", "n": 1, "text": "It’s it's\n"},
        job="ngrams",
        text="The red fox\nthe red hen città\n",
    )
    runs = complete()
    assert [name for name, run in runs.items() if run.status != "ok"] == ["pair"]
    assert "`tokenised: true`" in runs["pair"].reason
    assert {run.cluster for run in runs.values()} == {"embedded"}
    assert runs["grams"].jobs[0].counter("Combine input records") == 0
    assert len(runs["java"].answer.part_bytes) == runs["java"].jobs[0].reducers == 4
    assert runs["letters"].answer.letters["e"] == runs["letters"].jobs[1].counter("counted") - 18


def test_a_combiner_that_changes_the_answer_is_caught():
    write({"mean.py": MEAN})
    grid = {"name": "{combiner}", "grid": {"combiner": [False, True]}}
    experiment({"mean": {"mrjob": "mean.py"}}, grid, engine="mean", text="red foxes\n")
    wrong = complete("True")["True"]
    assert wrong.status == "wrong"
    assert "mine/True counted 'length' 2 times; mine/False has 8." in wrong.reason
    assert "combiner" in wrong.reason


def test_the_first_answer_holds_across_a_resume_and_for_its_own_input_only():
    def engine(name, script):
        return {name: {"command": ["sh", "-c", f"echo {name} >> ran; {script}", "-", "{inputs}"]}}

    engines = engine("a", "cat $1") | engine("b", "tac $1") | engine("c", "head -1 $1")
    other = {"name": "other", "engine": "c", "text": "z\n"}
    experiment(engines, {"name": "{engine}", "grid": {"engine": [*"abc"]}}, other, text="x\ny\n")
    assert [complete(name)[name].status for name in ("a", "b", "other")] == ["ok"] * 3
    assert Path("ran").read_text().split() == ["a", "b", "c"]  # a's record was enough
    assert "mine/c has nothing where mine/a has 'y\\n'" in complete("c")["c"].reason


def test_an_answer_with_nothing_to_agree_with_is_not_called_right():
    engines = {"a": {"command": ["false"]}, "b": {"command": ["true"]}}
    experiment(engines, {"name": "{engine}", "grid": {"engine": [*"ab"]}}, text="x\n")
    run = complete()["b"]
    assert run.status == "failed" and "mine/a, which it must agree with, failed" in run.reason


@pytest.mark.parametrize(
    ("pair", "right"),
    [
        (("a", 1), True),
        (("a", 1 / 3), True),
        (("a", "0.333"), True),
        (("a", [1, 0.33333]), True),
        ((None, ["a", 1]), True),
        (("a", 2), False),
        (("a", 0.3), False),
        (("a", 0.33334), False),
        (("a", [1, 0.5]), False),
        (("a", "nan"), False),
        (("a", None), False),
    ],
)
def test_a_letter_may_come_with_its_count_or_its_frequency(pair, right):
    (row,) = rows.completed(starmap(rows.row, [pair]), {"a": 1, "b": 2})
    assert (row == b"a\t1\t0.333333333\n") == right


def test_a_gram_may_be_a_list():
    assert rows.row(["red", "fox"], 2) == rows.row(None, "red fox\t2") == b"red fox\t2\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([THEIRS / "mr_spark_wordcount.py"], "has a SparkStep as step 1"),
        (["examples/ngrams.py", "--", "--size", "2"], "ngrams.py: unrecognized arguments: --size"),
        (["examples/ngrams.py", "--", "-r", "emr"], "mrjob's option runner"),
        (["examples/mapper.py"], "For a plain script, use --mapper"),
        (["broken.py"], 'broken.py", line 1'),
        (["--mapper", "broken.py", "--record", "broken.py"], "would replace"),
        (["absent.py"], "There is no file absent.py"),
        (["--mapper", "python3 absent.py"], "There is no file absent.py"),
        (["--mapper", "cat", "-r", "2"], "has no reducer"),
        (["--reducer", "cat"], "Name either"),
        (["broken.jar"], "is not a jar"),
        (["broken.jar", "--", "WordCount"], "{input} {output}"),
    ],
)
def test_what_cannot_run_is_refused_by_name(words, message, capfd):
    write({"broken.py": "import nothing_of_that_name", "broken.jar": "text"})
    assert main(["job", "-i", "books", *map(str, words)]) == 2
    assert message in capfd.readouterr().err


@pytest.mark.parametrize(
    ("engine", "rest", "message"),
    [
        ({"mrjob": "a.py", "mapper": "b.py"}, {}, "exactly one of"),
        ({"mapper": "cat", "combiner": "cat"}, {}, "combiner goes with"),
        (PAIR, {"combiner": True}, "has no combiner"),
        (PAIR, {"engine": "native"}, "needs a job"),
    ],
)
def test_a_wrong_engine_is_refused_before_anything_runs(engine, rest, message):
    experiment({"mine": engine}, {"name": "a", "engine": "mine", "text": "x"} | rest)
    with pytest.raises(GrambenchError, match=message):
        Study().plan(load_experiment(Path("mine.yml")))[0]


def test_each_file_of_a_job_is_part_of_its_version():
    job = f"import helper\n{MEAN}    FILES = ['stop.txt']\n"
    files = {"job.py": job, "helper.py": "import deep", "deep/a.py": "", "stop.txt": ""}
    write(files)
    versions = {planned(mrjob="job.py")[0].version()}
    for name, text in files.items():
        write({name: f"{text}\n# changed"})
        versions.add(planned(mrjob="job.py")[0].version())
    write({"unrelated.py": ""})
    assert planned(mrjob="job.py")[0].version() in versions and len(versions) == len(files) + 1


@pytest.mark.parametrize(("code", "packed"), [("Mapper", True), ("getInputSplit", False)])
def test_tuning_packs_a_jars_files_only_if_it_does_not_ask_for_them(code, packed):
    with zipfile.ZipFile("job.jar", "w") as jar:
        jar.writestr("Job.class", code)
    assert planned({"profile": "tuned"}, jar="job.jar")[1]["pack"] == packed
    assert planned(jar="job.jar")[1] == {"cluster": "embedded", "settings": ONE_AT_A_TIME}


def test_a_key_that_only_the_job_reads_is_not_called_ignored():
    assert not list(key_warnings(EmbeddedCluster(), "wordcount.case.sensitive", own_job=True))
    (said,) = key_warnings(EmbeddedCluster(), "mapreduce.task.io.sort.mbs", own_job=True)
    assert "ignore" not in said and "The nearest real key is mapreduce.task.io.sort.mb." in said


@pytest.mark.parametrize("version", ["3.9", "3.11", "3.12", "3.13"])
def test_an_mrjobs_task_runs_on_a_python_without_mrjob(version, tmp_path):
    if not (python := find_python(version)):
        pytest.skip(f"there is no Python {version}")
    _build_archive(tmp_path)
    task = [shutil.copy(HOST, tmp_path), "task", "-", shipped("examples") / "word_count.py"]
    output = subprocess.check_output([python, "-S", *task, "--mapper"], input=b"Red\n")
    assert output == b'"red"\t1\n'


def test_init_copies_the_examples(grambench):
    grambench("init", "mine")
    ours = {path.name for path in shipped("examples").glob("*.*") if path.suffix != ".yml"}
    assert set(os.listdir("mine/examples")) == ours >= {"word_count.py", "WordCount.java"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ["mr_most_used_word.py"],
        ["mr_next_word_stats.py"],
        ["mr_wc.py"],
        ["mr_grep.py", "-e", "the [a-z]*s "],
        ["mr_words_containing_u_freq_count.py"],
    ],
    ids=lambda words: words[0],
)
def test_mrjobs_own_examples_give_what_its_own_runner_gives(grambench, words):
    job, arguments = THEIRS / words[0], words[1:]
    texts = THEIRS / "docs-to-classify" / "chants_democratic-whitman-america.txt"
    # Its local runner starts a Python for each task, and each needs the stand-ins.
    write({"site/sitecustomize.py": "import grambench.jobs"})
    theirs = subprocess.check_output(
        [sys.executable, job, "-q", "--no-conf", "-r", "local", "--no-bootstrap-mrjob"]
        + ["--num-cores", "1", "--python-bin", sys.executable, *arguments, texts],
        env={**os.environ, "PYTHONPATH": os.path.abspath("site")},
        encoding="utf-8",
    )
    ours = grambench("job", job, "-i", texts, "--", *arguments).stdout
    # Hadoop writes a tab after a key that has no value.
    assert sorted(map(str.rstrip, ours.splitlines())) == sorted(
        map(str.rstrip, theirs.splitlines())
    )
    assert ours


@pytest.mark.slow
def test_a_failing_task_shows_its_own_traceback(grambench):
    write({"mean.py": MEAN.replace("len(word)", "len(word) / 0")})
    errors = grambench("job", "mean.py", "-i", "books", code=1).stderr
    assert "ZeroDivisionError" in errors and 'mean.py", line 7, in mapper' in errors


@pytest.mark.slow
def test_a_jar_ships_files_from_the_working_folder(grambench):
    write({"student/upper.sh": "tr a-z A-Z\n"})
    done = grambench(
        *("job", EmbeddedCluster().tool_jar("streaming"), "-i", "books/_notes.txt", "--"),
        *("-files", "student/upper.sh", "-mapper", "sh upper.sh"),
        *("-input", "{input}", "-output", "{output}"),
    )
    assert done.stdout == "A RED HEN\t\n"


@pytest.mark.slow
def test_a_students_word_count_goes_from_one_command_to_counters_on_yarn(grambench, managed):
    done = grambench(
        "job", "examples/word_count.py", "-i", "books", "--cluster", "managed", "--record", "r.json"
    )
    assert counts(done.stdout, json.loads) == WORDS
    assert counter(done.stderr, "Map output records") == WORDS.total()
    assert counter(done.stderr, "Reduce output records") == len(WORDS)
    (job,) = read_record(Path("r.json")).jobs
    succeeded = [task.kind for task in job.tasks if task.status == "succeeded"]  # some are twins
    assert sorted(succeeded) == ["map", "map", "reduce"]
