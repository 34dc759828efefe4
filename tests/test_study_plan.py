"""A study reports the program, the configuration and the input that it has now, and no other."""

import json
from pathlib import Path

import pytest
from grambench.analysis.results import read_results
from grambench.analysis.verdicts import verdicts
from grambench.cli import main
from grambench.errors import GrambenchError
from grambench.formats.folder import StudyFolder
from grambench.report.page.runs import run_command
from grambench.study.study import Study
from scratch import write
from test_report_support import SETTING, runs, study, text
from test_report_support import experiment as plain_experiment
from test_study import WORDS, complete, experiment, shell

NATIVE = {"name": "a", "engine": "native", **WORDS}
BOOKS = {"name": "a", "engine": "native", "job": "ngrams", "n": 1, "books": "all"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stored():
    return {path: path.read_bytes() for path in Path("results").rglob("*") if path.is_file()}


def test_after_an_edit_is_undone_the_first_runs_count_again():
    engines = {"mine": shell("sh count*", files=["count.sh"])}
    name = experiment(NATIVE | {"engine": "mine"}, engines=engines)
    made = []
    for script in ("", "sleep 0.1", ""):
        write({"count.sh": f"{script}\nprintf 'a\\t1\\nb\\t2\\n'"})
        made += complete(name)
    first, second = made
    results = read_results("quick")
    assert [run.started for run in results["mine/a"].records] == [first.started]
    assert [one.records[0].started for one in results.apart] == [second.started]


def test_an_edited_program_leaves_each_experiment_that_uses_it():
    engines = {"mine": shell("sh count*", files=["count.sh"])}
    name = experiment(NATIVE | {"engine": "mine"}, NATIVE | {"name": "b"}, engines=engines)
    write({"count.sh": "printf 'a\\t1\\nb\\t2\\n'", "twin.yml": Path(name).read_text()})
    complete(name)
    complete("twin.yml")
    assert [len(one.ok) for one in read_results("quick").of(None)] == [1, 1, 1, 1]
    write({"count.sh": "printf 'b\\t2\\na\\t1\\n'"})
    complete(name)
    assert [len(one.ok) for one in read_results("quick").of(None)] == [1, 1, 0, 1]


def test_an_edited_configuration_has_no_runs_and_a_new_label_costs_none():
    complete(experiment(NATIVE, NATIVE | {"name": "b"}, NATIVE | {"name": "c"}))
    experiment(NATIVE | {"n": 2}, NATIVE | {"name": "b"}, NATIVE | {"name": "c", "label": "C"})
    assert main(["run", "mine.yml/b"]) == 0
    assert [len(one.ok) for one in read_results("quick").of("mine")] == [0, 2, 1]


@pytest.mark.parametrize(
    "other", [["--corpus", "B/books"], ["--scale", "2"], ["--engine", "python"], ["-D", "a=b"]]
)
def test_other_options_never_change_a_study(other, capsys):
    write({"A/books/1": "a", "B/books/1": "b"})
    complete(experiment(BOOKS), corpus="A/books")
    before = stored()
    assert main(["study", *other]) == 2
    assert "my-quick (--name)" in capsys.readouterr().err
    assert main(["run", "mine/a", *other]) == 0
    said = capsys.readouterr().out
    assert "In the study quick: " in said and "Not kept: " in said
    assert stored() == before


def test_a_closed_study_takes_nothing_and_its_command_repeats_a_run_elsewhere(capsys):
    write({"books/1": "a"})
    complete(experiment(BOOKS | {"books": 1}), name="shut", corpus="books", scale=0.1)
    file = Path("results/shut/study.json")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"closed": True}))
    before = stored()
    assert main(["study", "--name", "shut"]) == 2 and "is closed" in capsys.readouterr().err
    assert main(["run", "mine/a", "--name", "shut"]) == 0 and stored() == before
    results = read_results("shut")
    words = run_command(results, results.records[0]).replace("mine/a", "mine.yml/a").split()
    assert main(words[1:]) == 0 and Study("my-shut").setting.scale == 0.1


def test_a_study_names_the_cluster_that_its_runs_will_use(capsys):
    assert main(["study", "costs", "--dry-run"]) == 0
    assert "Study quick: synthetic text, on the managed cluster." in capsys.readouterr().err


def test_study_goes_on_with_its_own_experiment_which_reads_what_it_says(capsys):
    (record,) = complete(
        experiment({"name": "a", "engine": "native", "job": "letters", "size": 5000})
    )
    assert record.input.bytes == pytest.approx(5000, abs=40)
    assert main(["study", "--dry-run"]) == 0
    listed = capsys.readouterr().out
    assert "mine/a" in listed and "letters/00" not in listed


def test_what_a_corpus_leaves_out_is_named():
    write({"books/emma.txt": "a", "books/en/1": "b", "books/french/1": "c"})
    study = Study(corpus="books")
    (note,) = study.plan(study.find(experiment(BOOKS))[1])[1]
    assert note.endswith("are read: french. That leaves out emma.txt, en.")


def test_a_sweep_of_books_shows_how_many_there_were():
    write({f"books/{number}": "a" for number in range(3)})
    complete(experiment(BOOKS | {"name": "b{books}", "grid": {"books": [2, 100]}}), corpus="books")
    assert [one.value("books") for one in read_results("quick").of("mine")] == [2, 3]


def test_a_command_cannot_harm_the_corpus_or_a_later_run():
    write({"books/1": "a\n", "books/2": "b\n"})
    engines = {
        "uniq": {"command": ["uniq", "{inputs}"], "answers": False},
        "right": {"command": ["sh", "-c", "sed 's/$/\t1/' $@", "-", "{inputs}"]},
    }
    grid = {"name": "{engine}", "grid": {"engine": [*engines]}}
    made = complete(experiment(BOOKS | grid, engines=engines), corpus="books", repeats=3)
    assert {(run.engine, run.status) for run in made} == {("uniq", "failed"), ("right", "ok")}
    assert Path("books/2").read_text() == "b\n"


def test_a_book_in_another_encoding_points_to_prepare():
    write({"books/1": b"caf\xe9"})
    with pytest.raises(GrambenchError, match="books/1 is not valid UTF-8.*corpus prepare"):
        complete(experiment(BOOKS), corpus="books")


def test_a_damaged_reference_is_worked_out_again_and_native_runs_need_no_hadoop(grambench):
    env = {"GRAMBENCH_CACHE": Path("cache").absolute()}
    grambench("study", experiment(NATIVE), env=env)
    (kept,) = Path("cache/answers").iterdir()
    kept.write_text("")
    assert "answer right" in grambench("run", "mine/a", env=env).stderr
    assert not list(Path("cache").glob("hadoop-*"))


def test_answers_that_differ_only_in_their_last_digits_agree():
    engines = {
        "a": shell("echo 'x\t0.0009717624383576005'"),
        "b": shell("echo 'x\t9.717624383576E-4'"),
    }
    claim = {"claim": "Same.", "kind": "equal", "metric": "answer", "of": ["a", "b"]}
    grid = {"name": "{engine}", "grid": {"engine": ["a", "b"]}, "text": "x"}
    complete(experiment(grid, engines=engines, hypotheses=[claim]))
    assert verdicts(read_results("quick"))[0].outcome == "supported"


def of_format_1(records, **experiments):
    study(records, **experiments)
    old = {"format": 1, "setting": SETTING.model_dump(include={"corpus", "scale", "cluster"})}
    Path("results/test/study.json").write_text(json.dumps(old))
    return read_results("test")


def test_in_a_study_of_format_1_the_latest_plain_runs_on_its_setting_count():
    embedded = SETTING.model_copy(update={"cluster": "embedded"})
    records = [
        *runs("e/a", 1, 1, versions={"engine": "old"}),
        *runs("e/a", 10, 30, 20),
        *runs("e/a", 2, variant="-D a=b", options={"settings": {"a": "b"}}),
        *runs("e/a", 3, setting=SETTING.model_copy(update={"scale": 0.5}), input=text(500)),
        *runs("e/a", 4, setting=SETTING.model_copy(update={"corpus": "x"}), input=text(7)),
        *runs("e/core", 5, engine="python", setting=embedded),
        *runs("e/hadoop", 6, cluster="embedded", setting=embedded),
    ]
    results = of_format_1(records, e=plain_experiment("a", "core", "hadoop"))
    assert [[run.wall_s for run in one.ok] for one in results.of("e")] == [[10, 30, 20], [5], []]
    assert [one.mean("wall_s") for one in results.apart] == [1, 2, 3, 4, 6]


def test_a_study_of_format_1_that_ran_only_with_flags_keeps_them():
    records = runs("e/a", 1, variant="--engine hadoop-java -D a=b c", engine="hadoop-java")
    assert of_format_1(records, e=plain_experiment("a"))["e/a"].ok
    setting = StudyFolder("test").read().setting
    assert (setting.engine, setting.settings) == ("hadoop-java", {"a": "b c"})
