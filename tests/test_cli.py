"""Paths, options and mistakes, as a user meets them."""

import gzip
import json
import os
import pty
import subprocess

import grambench as api
import numpy as np
import pytest
from conftest import GRAMBENCH
from grambench.cli import COMMANDS


@pytest.fixture(autouse=True)
def book(tmp_path):
    (tmp_path / "book.txt").write_text("a b a b null\n")
    return tmp_path / "book.txt"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_examples(grambench, command):
    assert f"  grambench {command}" in grambench(command, "--help").stdout.split("examples:")[1]


@pytest.mark.parametrize("n", ["0", "6", "-1", "2.5", "three", ""])
def test_a_wrong_n_gives_a_warning_and_3_grams(grambench, n):
    done = grambench("ngrams", "-i", "book.txt", "-n", n)
    assert done.stdout == "a b a\t1\na b null\t1\nb a b\t1\n"
    assert "counting 3-grams" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("-i missing.txt", 1, "No file matches 'missing.txt'"),
        ("--engine hadop", 2, "No engine called 'hadop'. Choose from: hadoop, hadoop-native"),
        ("--engine python -r 2", 2, "The python engine cannot honour reducers (-r)."),
        ("--threads 2 -r 2", 2, "The hadoop engine cannot honour threads (--threads)."),
        ("--partition letter -r 2", 2, "sets the number of reducers itself"),
        ("--partition letter -D mapred.reduce.tasks=2", 2, "sets the number of reducers itself"),
        ("--read whole --memory 1GB", 2, "cannot honour --memory"),
        ("--encoding klingon", 2, "No encoding called 'klingon'"),
        ("--encoding base64", 2, "No encoding called 'base64'"),
        ("--memory lots", 2, "'lots' is not a size"),
        ("-r 0", 2, "not a whole number from 1 up"),
        ("-D oops", 2, "not key=value"),
        ("-D mapreduce.job.reduces=0", 2, "use a whole number from 1 up"),
        ("-D mapreduce.input.fileinputformat.split.maxsize=big", 2, "use a whole number"),
        ("-i hdfs:///books", 2, "needs --cluster existing or managed"),
        ("-i gs://bucket/books --engine native", 2, "cannot reach gs://bucket/books"),
        ("-o book.txt --force", 1, "it is not an answer"),
    ],
)
def test_a_mistake_gets_a_sentence(grambench, arguments, code, message):
    done = grambench("ngrams", "-i", "book.txt", *arguments.split(), code=code)
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(("encoding", "text"), [("latin-1", "café"), ("windows-1252", "l’œil")])
def test_other_encodings(grambench, tmp_path, encoding, text):
    (tmp_path / "old").write_bytes(text.encode(encoding))
    done = grambench("ngrams", "-n", 1, "-i", "old", "--encoding", encoding)
    assert done.stdout == text.replace("’", "'") + "\t1\n"


def test_errors_in_a_packed_file_name_that_file(grambench, tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress(os.urandom(500).hex().encode())[:-20])
    assert "cut.gz is damaged" in grambench("letters", "-i", "cut.gz", code=1).stderr
    (tmp_path / "late.gz").write_bytes(gzip.compress("é".encode() * 700_001 + b"\xff"))
    done = grambench("letters", "-i", "late.gz", code=1)
    assert "late.gz is not valid UTF-8 at byte offset 1400002" in done.stderr


def test_folders_follow_links_and_report_what_they_skip(grambench, tmp_path, book):
    shelf = tmp_path / "shelf"
    (shelf / ".git").mkdir(parents=True)
    (shelf / ".git" / "config").write_text("hidden")
    (shelf / "_SUCCESS").write_text("marker")
    (shelf / "link").symlink_to(book)
    (shelf / "loop").symlink_to(shelf)
    done = grambench("ngrams", "-n", 1, "-i", "shelf")
    assert done.stdout == "a\t2\nb\t2\nnull\t1\n"
    assert all(name in done.stderr for name in (".git", "_SUCCESS", "loop"))
    (shelf / "broken").symlink_to("nowhere")
    assert "broken link" in grambench("ngrams", "-i", "shelf", code=1).stderr


def test_a_name_that_starts_with_a_dash(grambench, tmp_path):
    (tmp_path / "-notes.txt").write_text("word")
    assert grambench("ngrams", "-n", 1, "-i", "-notes.txt").stdout == "word\t1\n"


def test_force_replaces_only_an_answer(grambench, tmp_path):
    count = ["ngrams", "-i", "book.txt", "-o", "out"]
    grambench(*count, "-n", 5)
    assert "exists already" in grambench(*count, code=1).stderr
    grambench(*count, "-n", 1, "--top", 1, "--force")
    assert (tmp_path / "out" / "part-00000").read_text() == "a\t2\n"
    (tmp_path / "out" / "part-of-my-thesis").write_text("precious")
    assert "part-of-my-thesis is not an answer" in grambench(*count, "--force", code=1).stderr
    assert (tmp_path / "out" / "part-of-my-thesis").read_text() == "precious"


def test_a_record_names_no_place_on_this_machine(grambench, tmp_path, book):
    grambench("ngrams", "-n", 2, "-i", book, "--threads", 1, "--record", "run.json")
    text = (tmp_path / "run.json").read_text()
    record = json.loads(text)
    assert (record["format"], record["status"], record["cluster"]) == (1, "ok", None)
    assert record["answer"]["top"] == [["a b", 2], ["b a", 1], ["b null", 1]]
    assert (record["input"]["bytes"], record["options"]["threads"]) == (13, 1)
    assert str(tmp_path) not in text


def test_a_terminal_gets_a_table(book):
    ours, theirs = pty.openpty()
    subprocess.run([GRAMBENCH, "letters", "-i", book], stdout=theirs, check=True)
    lines = os.read(ours, 4096).decode().splitlines()
    assert [line.split() for line in lines[:2]] == [
        ["count", "share", "letter"],
        ["2", "25.00%", "a"],
    ]


def test_without_java_only_hadoop_is_missing(grambench, tmp_path):
    env = {"GRAMBENCH_JAVA": tmp_path / "no-java"}
    assert grambench("ngrams", "-n", 5, "-i", "book.txt", env=env).stdout == "a b a b null\t1\n"
    refusal = grambench("letters", "-i", "book.txt", "-r", 1, env=env, code=1).stderr
    assert "Java 17 or 21" in refusal and " install " in refusal
    report = grambench("doctor", env=env, code=1).stdout
    assert "ok        native engine" in report and "PROBLEM   Java" in report


def test_a_java_is_chosen_by_what_it_says_of_itself(grambench, tmp_path):
    java = tmp_path / "java-17" / "bin" / "java"
    java.parent.mkdir(parents=True)
    java.write_text("#!/bin/sh\necho 'openjdk full version \"25.0.1+8\"' >&2\n")
    java.chmod(0o755)
    assert str(java) not in grambench("doctor", env={"JAVA_HOME": java.parent.parent}).stdout


def test_init_copies_and_never_overwrites(grambench, tmp_path):
    assert "my-letters.yml" in grambench("init", "mine").stdout
    assert sorted(os.listdir(tmp_path / "mine/experiments")) == ["my-letters.yml", "my-ngrams.yml"]
    for name in ("my-letters", "my-ngrams", "letters"):
        assert f"{name}/" in grambench("study", name, "--dry-run", cwd=tmp_path / "mine").stdout
    grambench("init", "mine", "--all")
    assert (tmp_path / "mine" / "notebooks" / "letters.ipynb").exists()
    edited = tmp_path / "mine" / "experiments" / "ngrams.yml"
    edited.write_text(edited.read_text().replace("books: 1000", "books: 200"))
    assert "Nothing was copied" in grambench("init", "mine", "--all", code=1).stderr
    plan = grambench("study", "ngrams", "--dry-run", cwd=tmp_path / "mine").stdout
    assert "876 kB" in plan


def test_the_python_interface(book):
    grams = api.count_ngrams(book, 1, engine="python")
    assert grams.to_dict("list") == {"gram": ["a", "b", "null"], "count": [2, 2, 1]}
    letters = api.count_letters([book, str(book)], threads=1)
    assert letters.iloc[0].tolist() == ["a", 2, 0.25]
    with pytest.raises(api.GrambenchError, match="n is 7"):
        api.count_ngrams(book, 7)


def test_keywords_take_numpy_numbers_and_name_what_they_do_not_know(book):
    assert len(api.count_ngrams(book, np.int64(2), top=np.int32(2))) == 2
    for given, message in [
        ({"lowercase": False}, "No option called 'lowercase'. Choose from: .*keep_case,"),
        ({"alphabet": "all"}, "alphabet is for the letters job"),
        ({"threads": True}, "threads is True; use a whole number from 1 up"),
        ({"combiner": "no"}, "combiner is 'no'; use true or false"),
        ({"settings": "a=b"}, "settings is 'a=b'; use key=value"),
    ]:
        with pytest.raises(api.GrambenchError, match=message):
            api.count_ngrams(book, **given)


def test_a_record_times_what_was_asked_also_on_a_terminal(tmp_path):
    (tmp_path / "text").write_text(" ".join(map(str, [*range(30), 7])))
    ours, theirs = pty.openpty()
    words = ["ngrams", "-n", "1", "-i", "text", "--record", "r.json"]
    subprocess.run([GRAMBENCH, *words], stdout=theirs, cwd=tmp_path, check=True)
    lines = os.read(ours, 4096).decode().splitlines()
    assert len(lines) == 21 and lines[1].split() == ["2", "7"]
    record = json.loads((tmp_path / "r.json").read_text())
    assert record["answer"]["rows"] == 30 and "top" not in record["options"]


def test_a_small_count_imports_nothing_heavy(grambench):
    loaded = grambench("letters", "-i", "book.txt", env={"PYTHONPROFILEIMPORTTIME": 1}).stderr
    assert "grambench.count.run" in loaded
    assert not [name for name in ("pydantic", "yaml", "mrjob", "psutil") if name in loaded]


@pytest.mark.parametrize("selecting", [[], ["--top", 3], ["--min-count", 3]])
def test_python_gives_the_same_answer_when_it_spills(grambench, tmp_path, selecting):
    for number in range(230):  # each is a spill of its own, and so some are merged early
        (tmp_path / f"{number}.words").write_text(f"a b{number % 90} é c{number} a")
    count = ["ngrams", "-n", 1, "-i", "*.words", "--engine", "python", *selecting]
    spilled = grambench(*count, "--memory", 1).stdout
    assert spilled.startswith("a\t460\n") and spilled == grambench(*count).stdout
