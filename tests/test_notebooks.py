"""Every notebook from top to bottom in a fresh kernel, at a tiny scale."""

import json
import re
from pathlib import Path

import papermill
import pytest
from grambench.formats.folder import StudyFolder
from kernels import NOTEBOOKS, Outputs, make_project
from test_report_support import experiment, runs, study

EXECUTED = NOTEBOOKS.parent / "docs/executed"
SHIPPED = sorted(NOTEBOOKS.glob("*.ipynb"))
GRAMS = """
question: Which pair is commonest?
defaults: {job: ngrams, n: 2, text: "red fox red fox red hen\\n"}
configurations: [{name: core, engine: native}, {name: cluster, engine: hadoop}]
figures: [{kind: timeline, of: cluster}]
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    make_project(tmp_path, monkeypatch)


def execute(notebook: str, **parameters) -> Outputs:
    """All outputs. None is red, shown twice, or names a folder of this machine."""
    source = NOTEBOOKS / f"{notebook}.ipynb"
    done = papermill.execute_notebook(
        source, "out.ipynb", parameters, kernel_name="own", cwd="notebooks", progress_bar=False
    )
    every = Outputs()
    for cell in done.cells:
        kinds = [output.output_type for output in cell.get("outputs", [])]
        if cell.source.startswith(("report.", "measurement.")):
            assert "display_data" in kinds and "execute_result" not in kinds, cell.source
        for output in cell.get("outputs", []):
            every.add(output.output_type, output)
    assert every.stderr == ""
    assert str(Path.cwd()) not in every.text + every.stdout
    return every


def pictures(outputs: Outputs) -> list[str]:
    return [one["text/plain"] for one in outputs.shown if "image/png" in one]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_notebooks_are_kept_without_outputs(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    assert sum("parameters" in cell["metadata"].get("tags", []) for cell in cells) == 1


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_the_executed_copy_is_current_small_and_stands_alone(path):
    def sources(cells):
        return [c["source"] for c in cells if c["metadata"].get("tags") != ["injected-parameters"]]

    copy = EXECUTED / path.name
    cells = json.loads(copy.read_bytes())["cells"]
    stale = "Run scripts/execute_notebooks.py."
    assert sources(cells[1:]) == sources(json.loads(path.read_bytes())["cells"]), stale
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert "error" not in [output["output_type"] for output in outputs]
    images = [output.get("data", {}).pop("image/png", None) for output in outputs]
    assert any(images) and copy.stat().st_size < 500_000
    text = json.dumps(cells)
    assert not re.findall(r"(?<![\w<.])/(?:tmp|home|root|Users|usr|opt|var|work)/\S*", text)
    links = re.findall(r"\]\(([^)#]+)", text)
    assert links and [link for link in links if not (EXECUTED / link).is_file()] == []


def test_each_notebook_is_run_here():
    assert {path.stem for path in SHIPPED} == {
        *["start", "letters", "ngrams", "tuning", "general", "report", "crossing"]
    }


@pytest.mark.parametrize("notebook", ["general", "letters", "tuning"])
def test_a_notebook_measures_into_the_folder_above_and_ends_in_words(notebook):
    done = execute(notebook, experiment="../experiments/tiny.yml", name="mine", repeats=2)
    records = StudyFolder.existing("mine").records()
    # The run that a notebook shows first is one of the four.
    assert sorted((run.repetition, run.answer.letters["n"]) for run in records) == [
        (repetition, 2) for repetition in (1, 1, 2, 2)
    ]
    assert done.text.count("<b>supported</b>: Same answer.") == 1
    assert "&lt;b&gt;$one$" in done.text
    answer = done.shown[-1]["text/plain"]
    assert answer.count(" took ") == 2 and "4 right, 0 wrong" in answer


def test_the_ngrams_notebook_shows_the_code_one_run_and_what_was_counted():
    Path("experiments/grams.yml").write_text(GRAMS)
    done = execute("ngrams", experiment="grams")
    assert len(StudyFolder("quick").records()) == 2
    assert "class GramMapper extends" in done.text and "def map_stream" in done.text
    assert "grams/cluster took" in done.text and "Reduce input groups" in done.text
    assert "red fox      2" in done.text
    assert pictures(done)[0].startswith("grams/cluster: where its")
    assert pictures(done)[1] == "Rank against frequency"


@pytest.mark.slow
def test_the_first_notebook_runs_a_class_from_a_cell_and_finds_the_broken_combiner():
    Path("books").mkdir()
    Path("books/a.txt").write_text("To to to\n")
    Path("books/b.txt").write_text("tremendous\n")
    done = execute("start", books="books")
    verdicts = [one["text/plain"].splitlines()[-1] for one in done.shown]
    assert verdicts.count("The answer is the same.") == 3 and "as before: True" in done.stdout
    assert "as a mean of means does" in done.text and "one task fails: where" in str(pictures(done))
    assert "word count: 4 records emitted, 2 shuffled" in pictures(done)
    assert (
        "from 4 records to 2. The check found MeanLength wrong" in done.shown[-1]["text/markdown"]
    )
    assert not Path("results").exists()


@pytest.mark.slow
def test_the_lesson_on_slow_disks_finds_the_crossing_and_outlives_a_worker(monkeypatch):
    monkeypatch.setenv("GRAMBENCH_CLUSTER_HOME", str(Path("cluster").absolute()))
    done = execute("crossing")
    runs = {run.configuration: run for run in StudyFolder.existing("crossing").records()}
    assert [run.status for run in runs.values()] == ["ok"] * 5
    lost = runs["crossing/one-lost"]
    assert lost.answer.digest == runs["crossing/core-large"].answer.digest
    maps = [task.status for task in lost.jobs[0].tasks if task.kind == "map"]
    assert maps.count("succeeded") == 4 < len(maps)
    assert "The answer is the same." in done.text and "like 12 GB on hard disks" in done.text
    assert "Predicted for 500 GB on 8 workers" in done.text


def test_a_misspelt_parameter_is_an_error():
    with pytest.raises(papermill.PapermillExecutionError) as error:
        execute("general", experiment="tiny", repeat=2)
    assert error.value.evalue.startswith("No parameter called 'repeat'. Choose from: experiment,")
    assert not Path("results").exists()


def test_the_report_notebook_only_reads():
    records = runs("tuning/stock", 100) + runs("tuning/tuned", 10)
    declared = {
        "findings": ["Tuned is {change tuned stock}."],
        "figures": [{"name": "tuning-waterfall", "kind": "waterfall"}],
    }
    study(records, tuning=experiment("stock", "tuned", **declared))
    done = execute("report", name="test")
    assert "Tuned is 10× faster" in done.text and done.stdout == ""
    assert len(pictures(done)) == 1 and "has no data" not in done.text
    assert len(StudyFolder("test").records()) == 2
    assert Path("figures/test/tuning-waterfall.png").exists()
