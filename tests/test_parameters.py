"""An experiment varies the flags of the user's own program, and its report can be handed in."""

import csv
import json
import sys
from pathlib import Path

import pytest
import yaml
from grambench import GrambenchError, load_results
from grambench.formats.experiments import load_experiment
from grambench.formats.programs import Peer
from grambench.report.build import build_report
from grambench.report.compare import compare
from grambench.study.study import Study
from scratch import write

NOTES = "import json, sys; open('calls', 'a').write(json.dumps(sys.argv[1:]) + '\\n'); print('a')"
TEXT = "The café's 2 Cafés, said Élise.\nDon't be late\n"
COUNTER = """
import collections, re, sys, unicodedata
text = open(sys.argv[1], encoding="utf-8").read()
plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
for key, count in collections.Counter({}).items():
    print(key, count, sep="\\t")
"""
RIGHT_LETTERS = "re.findall('[a-z]', plain.lower())"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def declare(command, configurations, parameters=None, **defaults):
    data = {"question": "?", "engines": {"mine": {"command": [sys.executable, *command]}}}
    data |= {"parameters": parameters or {}, "configurations": configurations}
    data["defaults"] = {"engine": "mine", "text": TEXT, **defaults}
    write({"mine.yml": yaml.safe_dump(data)})


def complete(name="quick", *only):
    study = Study(name)
    path, experiment = study.find("mine.yml")
    with study.opened([path], study.plan(experiment, only)[0]) as runner:
        return runner.complete()


def table(name):
    with open(f"figures/quick/{name}.csv", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_parameters_become_words_names_columns_and_figures():
    write({"notes.py": NOTES})
    configurations = [
        {"name": "n{n}", "grid": {"n": [1, 2]}},
        {"name": "with-{flags}", "grid": {"flags": [[], ["--fast", "a b"]]}, "n": 7},
    ]
    declare(["notes.py", "--n={n}", "{flags}"], configurations, {"n": 3, "flags": []})
    assert len(complete()) == 4
    calls = sorted(map(json.loads, set(Path("calls").read_text().splitlines())))
    assert calls == [["--n=1"], ["--n=2"], ["--n=7"], ["--n=7", "--fast", "a b"]]
    runs = load_results().set_index("configuration")
    assert runs.loc["mine/n2", ["n", "flags"]].tolist() == [2, "none"]
    assert runs.loc["mine/with---fast_a_b_", "flags"] == "--fast 'a b'"
    build_report("quick")
    assert [row["arguments"].partition("notes.py ")[2] for row in table("mine-matrix")] == [
        *["--n=1", "--n=2", "--n=7", "--n=7 --fast a b"]
    ]
    assert all(Path(f"figures/quick/mine-against-{key}.pdf").exists() for key in ("n", "flags"))


def test_only_the_configurations_whose_values_changed_run_again():
    write({"notes.py": NOTES})
    declare(["notes.py", "{r}"], [{"name": "a"}, {"name": "b", "r": 2}], {"r": 1})
    complete()
    assert complete("quick", "a") == [] and len(Study().stored.plan) == 2
    declare(["notes.py", "{r}"], [{"name": "a"}, {"name": "b", "r": 3}], {"r": 1})
    assert [run.configuration for run in complete()] == ["mine/b"]


def test_a_value_stays_one_word_in_a_scripts_command():
    program = Peer(mapper="map.py {word} {flags}").with_values({"word": ["a; b"], "flags": []})
    assert program.mapper.strip() == "map.py 'a; b'"


@pytest.mark.parametrize(
    ("command", "parameters", "entry", "message"),
    [
        (["{reducers}"], {"reducers": 1}, {}, "call the parameter my_reducers"),
        (["{input}"], {"input": 1}, {}, "means something already"),
        (["{r}"], {"r": 1, "unused": 2}, {}, "so unused does nothing"),
        (["{r}"], {"r": 1}, {"rr": 2}, "No key called 'rr'"),
        (["{r}"], {"r": 1}, {"r": {"a": 1}}, "use a word, a number or a list"),
        (["{r}"], {"r": None}, {}, "use a word, a number or a list"),
    ],
)
def test_a_mistake_in_parameters_is_named(command, parameters, entry, message):
    declare(command, [{"name": "a", **entry}], parameters)
    with pytest.raises(GrambenchError, match=message):
        load_experiment(Path("mine.yml"))


@pytest.mark.parametrize(
    ("job", "keys", "causes"),
    [
        ("letters", "re.findall('[a-z]', text.lower())", ["leaves out letters with accents"]),
        ("letters", "filter(str.isalpha, text.lower())", ["accents apart"]),
        ("letters", "re.findall('[a-z]', plain)", ["leaves out capitals"]),
        ("letters", "re.findall('[a-zA-Z]', text)", ["capitals apart", "leaves out letters with"]),
        ("letters", "re.findall(r'\\w', plain.lower())", ["counts '2', which is no letter"]),
        ("ngrams", "text.split()", ["keeps capitals", "keeps punctuation"]),
        ("ngrams", 're.findall("[a-z0-9]+(?:[^ a-z]t)?", text.lower())', ["cuts words at accents"]),
        ("ngrams", "re.findall(r'\\w+', text.lower())", ["apostrophe"]),
    ],
)
def test_a_wrong_count_is_told_its_cause_and_no_other(job, keys, causes):
    write({"count.py": COUNTER.format(keys)})
    declare(["count.py", "{inputs}"], [{"name": "a"}], job=job, n=1 if job == "ngrams" else None)
    (run,) = complete()
    assert run.status == "wrong" and run.wall_s and run.differences
    assert all(cause in run.reason for cause in causes), run.reason
    assert run.reason.count(" It ") == len(causes), run.reason


def test_a_fix_shows_in_the_report_and_in_a_comparison():
    write({"count.py": COUNTER.format("re.findall('[a-z]', text.lower())")})
    declare(["count.py", "{inputs}"], [{"name": "a"}], job="letters")
    complete("before")
    page = (build_report("before") / "index.html").read_text(encoding="utf-8")
    assert "wrong answer, after" in page and "the right row" in page
    before = load_results("before").iloc[0]
    assert before["wrong_after_s"] > 0 and before.isna()["wall_s"]

    write({"count.py": COUNTER.format(RIGHT_LETTERS)})
    complete()
    said = compare("before", "quick")
    assert "Only A is wrong in mine/a. mine counted 'e' 4 times; the reference has 7." in said
    assert Path("figures/compared/before-quick.pdf").exists()
    build_report("quick")
    e = next(row for row in table("mine-letters") if row["letter"] == "e")
    assert (e["count"], float(e["percent"])) == ("7", pytest.approx(100 * 7 / 32))
    assert "percent" in Path("figures/quick/mine-letters.tex").read_text()


def test_two_versions_of_any_job_show_their_first_changed_rows():
    declare(["count.py", "{inputs}"], [{"name": "a"}])
    for name, keys in (("before", "text.split()"), ("after", "text.lower().split()")):
        write({"count.py": COUNTER.format(keys)})
        complete(name)
    said = " ".join(compare("before", "after").split())
    assert "the answers differ" in said and "A has B has Cafés, 1 (no such row)" in said
