"""Experiment files, the order of runs, resuming, and the check of every answer."""

import json
from pathlib import Path

import pytest
import yaml
from grambench.corpus.sized import concatenate
from grambench.errors import GrambenchError
from grambench.formats import library
from grambench.formats.experiments import load_experiment
from grambench.formats.records import read_record, run_key
from grambench.hadoop.settings.profiles import Situation, profile_options
from grambench.study.runner import Runner
from grambench.study.study import Study
from grambench.system.workspace import open_workspace

WORDS = {"job": "ngrams", "n": 1, "text": "b a b\n"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def experiment(*configurations, **rest):
    data = {"question": "Which?", "configurations": list(configurations), **rest}
    Path("mine.yml").write_text(yaml.safe_dump(data))
    return "mine.yml"


def complete(name, /, **options):
    study = Study(**options)
    path, loaded = study.find(name)
    with study.opened([path], study.plan(loaded)[0]) as runner:
        return runner.complete()


def shell(script, **rest):
    return {"command": ["sh", "-c", script], **rest}


@pytest.mark.parametrize("path", sorted(library.shipped("experiments").glob("*.yml")), ids=str)
def test_shipped_experiments_plan(path, monkeypatch):
    monkeypatch.setattr("grambench.study.plan.fits_here", lambda _: True)  # on a large machine
    loaded = load_experiment(path)
    assert len(Study().plan(loaded)[0]) >= len(loaded.configurations) - 1
    assert library.find("notebooks", loaded.notebook).exists()


def test_the_letter_matrix_is_that_of_the_earlier_study():
    items = Study(scale=1).plan(Study().find("letters")[1])[0]
    assert [item.id for item in items] == [f"letters/{number:02}" for number in range(21)]
    assert [item.asked["reducers"] for item in items[:10]] == [1, 2, 4, 8, 1, 1, 1, 3, 3, 3]
    assert [i.id[-1] for i in items if not i.asked["combiner"]] == list("4679")
    assert [i.id[-1] for i in items if not i.asked["in_mapper_combiner"]] == list("5689")
    assert [item.input.size >> 20 for item in items[10:]] == list(range(100, 1101, 100))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"n": 7}, "n is 7; use a whole number from 1 to 5"),
        ({"n": "two"}, "n is 'two'; use a whole number"),
        ({"reducer": 2}, "No key called 'reducer'"),
        ({"engine": "hadop"}, "No engine called 'hadop'"),
        ({"reducers": 2}, "The native engine cannot honour reducers"),
        ({"alphabet": "all"}, "alphabet is for the letters job"),
        ({"size": "1MB"}, "exactly one of size, books and text"),
        ({"name": 6}, "in quotes if a number"),
        ({"grid": {"n": [1, 2]}}, "two configurations are called 'a'"),
    ],
)
def test_a_bad_experiment_file_is_refused_before_anything_runs(grambench, change, message):
    name = experiment({"name": "a", "engine": "native", **WORDS} | change)
    with pytest.raises(GrambenchError, match=message):
        complete(name)
    assert not list(Path().glob("results/*/runs/*"))


def test_an_experiment_file_as_an_editor_saves_it():
    text = (
        "question: Perché?\nconfigurations:\n- {name: a, engine: native, job: letters, books: 1}\n"
    )
    for encoding in ("utf-8-sig", "utf-16"):
        Path("mine.yml").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert load_experiment(Path("mine.yml")).question == "Perché?"
    Path("mine.yml").write_text(text + "question: again\n", "utf-8")
    with pytest.raises(GrambenchError, match="line 4: question is repeated"):
        load_experiment(Path("mine.yml"))


def test_every_answer_is_checked_and_the_study_goes_on():
    engines = {
        "right": shell(r"printf 'a\t1\nb\t2\n'"),
        "unordered": shell(r"printf 'b\t2.0\na\t1\n'"),
        "miscounts": shell(r"printf 'a\t1\nb\t1204\n'"),
        "short": shell(r"printf 'a\t1\n'"),
        "crashes": shell("echo out of ink >&2; exit 5"),
        "hangs": shell("sleep 600"),
        "absent": {"command": ["no-such-counter"]},
    }
    name = experiment(
        {"name": "{engine}", "grid": {"engine": [*engines]}, **WORDS}, engines=engines
    )
    runs = {record.engine: record for record in complete(name, timeout=3)}
    assert {engine: record.status for engine, record in runs.items()} == {
        "right": "ok",
        "unordered": "ok",
        "miscounts": "wrong",
        "short": "wrong",
        "crashes": "failed",
        "hangs": "failed",
        "absent": "skipped",
    }
    assert "counted 'b' 1,204 times; the reference has 2" in runs["miscounts"].reason
    assert "short has nothing where the reference has 'b" in runs["short"].reason
    assert "exited with 5: out of ink" in runs["crashes"].reason
    assert "time limit" in runs["hangs"].reason
    assert runs["crashes"].wall_s is None


def test_a_study_runs_only_what_it_lacks():
    name = experiment({"name": "a", "engine": "native", "job": "letters", "size": "1MB"})
    assert [record.repetition for record in complete(name, repeats=2)] == [1, 2]
    assert complete(name) == []
    assert [record.repetition for record in complete(name, repeats=3)] == [3]


def test_a_changed_program_is_a_new_version_of_its_engine():
    Path("count.sh").write_text(r"printf 'a\t1\nb\t2\n'")
    engines = {"mine": {"command": ["sh", "count.sh"]}}
    name = experiment({"name": "a", "engine": "mine", **WORDS}, engines=engines)
    (first,) = complete(name)
    Path("count.sh").write_text(r"printf 'a\t1\n'; printf 'b\t2\n'")
    (second,) = complete(name)
    assert first.versions["engine"] != second.versions["engine"]


def test_letters_may_repeat_a_corpus_and_ngrams_never_do(capsys):
    Path("books/french").mkdir(parents=True)
    Path("books/french/1.txt").write_text("\ufeffété", "utf-8")
    sized = {
        "name": "{job}",
        "engine": "native",
        "size": 100,
        "grid": {"job": ["letters", "ngrams"]},
    }
    absent = {"name": "it", "engine": "native", "job": "letters", "books": 1, "language": "italian"}
    runs = {
        r.configuration: r for r in complete(experiment(sized, absent), corpus="books", scale=1)
    }
    letters, grams = runs["mine/letters"].input, runs["mine/ngrams"].input
    assert (letters.language, letters.bytes, letters.repeated) == ("french", 99, True)
    assert (grams.bytes, grams.repeated) == (6, False)
    assert runs["mine/it"].status == "skipped"
    said = capsys.readouterr().err
    assert "mine/ngrams asks for 100 B of text, and reads the 6 B" in said
    assert "mine/letters asks" not in said


def test_concatenating_books_without_text_ends():
    Path("empty").touch()
    assert concatenate([Path("empty")], 100, True, Path("all")) is False
    assert Path("all").read_bytes() == b""


def test_run_adds_a_repetition_and_shows_the_earlier_ones(grambench):
    name = experiment({"name": "a", "engine": "native", **WORDS})
    grambench("run", f"{name}/a")
    shown = grambench("run", "mine/a").stdout
    assert (shown.count(" ok "), shown.count("(new)"), shown.count("mean")) == (2, 1, 1)
    assert "Choose from: a." in grambench("run", "mine/b", code=2).stderr


def test_a_record_keeps_fields_that_it_does_not_know():
    (record,) = complete(experiment({"name": "a", "engine": "native", **WORDS}))
    Path("r.json").write_text(json.dumps(record.model_dump() | {"note": "mine"}))
    assert read_record(Path("r.json")).model_dump() == record.model_dump() | {"note": "mine"}


def test_a_small_study_goes_through_papermill_and_hadoop_to_its_figures(grambench):
    Path("experiments").mkdir()
    matrix = yaml.safe_load((library.shipped("experiments") / "letters.yml").read_text("utf-8"))
    matrix["configurations"] = [c for c in matrix["configurations"] if c["name"] in ("01", "10")]
    matrix |= {"hypotheses": [], "figures": None, "findings": None}
    Path("experiments/letters.yml").write_text(yaml.safe_dump(matrix))
    name = experiment(
        {"name": "bad", "engine": "x", **WORDS}, engines={"x": shell("echo nonsense")}
    )

    done = grambench("study", name, "letters", "--scale", 0.0005, code=1)

    assert "letters/01 on hadoop, repetition 1" in done.stderr
    assert "1 went wrong:\n  mine/bad on x" in done.stderr
    runs = {record.configuration: record for record in Study().folder.records()}
    assert [job.splits for job in runs["letters/01"].jobs] == [9, 2]
    assert [job.splits for job in runs["letters/10"].jobs] == [1, 1]
    assert runs["letters/01"].input.synthetic and runs["letters/01"].peak_rss_bytes > 50e6
    assert Path("results/quick/notebooks/letters.ipynb").exists()
    figures = sorted(Path("figures/quick").glob("*.png"))
    drawn = [path.read_bytes() for path in figures]
    assert drawn
    for path in figures:
        path.unlink()
    grambench("report", env={"GRAMBENCH_JAVA": "none"})
    assert [path.read_bytes() for path in figures] == drawn


@pytest.mark.parametrize(
    ("engine", "megabytes", "cores", "reducers", "split_bytes", "uber"),
    [
        ("hadoop", 7, 2, 1, 128 * 2**20, True),
        ("hadoop", 24, 2, 2, 12_000_000, False),
        ("hadoop", 24, 64, 6, 4_000_000, False),
        ("hadoop", 24, 1, 1, 128 * 2**20, False),
        ("hadoop-native", 24, 2, 1, 128 * 2**20, True),
        ("hadoop-native", 438, 2, 2, 219_000_000, False),
        ("hadoop-native", 900, 2, 2, 256 * 2**20, False),
        ("hadoop-native", 4380, 2, 2, 438_000_000, False),
    ],
)
def test_the_tuned_profile_shares_n_grams_among_the_cores(
    engine, megabytes, cores, reducers, split_bytes, uber
):
    situation = Situation("ngrams", engine, "managed", True, megabytes * 10**6, cores)
    options = profile_options("tuned", situation)
    assert (options["reducers"], options["split_bytes"]) == (reducers, split_bytes)
    assert ("mapreduce.job.ubertask.enable" in options["settings"]) == uber


def test_a_study_does_not_resume_an_experiment_that_waits_for_hardware(grambench):
    experiment({"name": "a", "engine": "native", **WORDS})
    assert ", without Hadoop" in grambench("run", "mine.yml/a", "--name", "mine").stdout
    copy = Path("results/mine/experiments/cloud.yml")
    copy.write_text(Path("mine.yml").read_text() + "needs: a large cluster\n")
    listed = grambench("study", "--name", "mine", "--dry-run").stdout
    assert "mine/a" in listed and "cloud/a" not in listed
    grambench("run", "cloud/a", "--name", "mine")
    assert "cloud/a" in grambench("study", "--name", "mine", "--dry-run").stdout


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        ({}, 1),
        ({"machine": {"cpu": "Other CPU", "cores": 2, "memory_bytes": 1}}, 2),
        ({"versions": {"engine": "an older one"}}, 2),
    ],
)
def test_a_dry_run_lists_as_many_runs_as_the_study_then_makes(grambench, change, missing):
    name = experiment({"name": "a", "engine": "native", **WORDS})
    complete(name, repeats=1)
    (path,) = Path("results/quick/runs").iterdir()
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    stored = (folder := Study().folder).read()
    folder.write(stored.model_copy(update={"plan": {"mine/a": run_key(read_record(path))}}), None)
    assert f"\n{missing} run" in grambench("study", name, "--repeats", "2", "--dry-run").stdout
    assert len(complete(name, repeats=2)) == missing


def test_the_steps_of_the_ablation_end_at_the_tuned_profile():
    Path("books").mkdir()
    Path("books/1.txt").write_text("a small book")
    study = Study(corpus="books")
    with open_workspace() as workspace:
        plan = Runner(study, study.plan(study.find("tuning")[1])[0], workspace).plan
    options = {name: one.options for name, one in plan.items()}
    last, tuned = options["tuning/step-speculation"], options["tuning/tuned"]
    uber = {"mapreduce.job.ubertask.enable": "true", "yarn.app.mapreduce.am.resource.mb": "2048"}
    assert last | {"profile": "tuned", "settings": last["settings"] | uber} == tuned
