"""A kernel as JupyterLab drives it: cells in any order, errors and interrupts."""

import re
import sys
import time
from pathlib import Path

import psutil
import pytest
from conftest import lacking
from grambench.formats.folder import StudyFolder
from grambench.hadoop.clusters.managed import daemons
from kernels import Kernel, make_project, parameters_cell
from test_report_support import experiment, runs, study

IMPORTS = """
from grambench import *
from grambench.notebook import *
from mrjob.job import MRJob
"""
MAKE = "m = Measurement(experiment, name, scale=scale, repeats=repeats, engine=engine)"
# The second configuration to run waits, as long as the file `hold` is there.
WAITING = """
question: Does it stop?
engines:
  waits:
    answers: false
    command:
      - sh
      - -c
      - while test -e $PWD/ran -a -e $PWD/hold; do touch $PWD/held; sleep 0.1; done; touch $PWD/ran
defaults: {job: letters, engine: waits, text: "a\\n"}
configurations: [{name: a}, {name: b}, {name: c}]
"""


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        make_project(tmp_path_factory.mktemp("kernel"), patch)
        kernel = Kernel()
    yield kernel
    kernel.close()


@pytest.fixture
def kernel(started, tmp_path, monkeypatch):
    """One kernel serves all tests, with nothing left of the one before."""
    make_project(tmp_path, monkeypatch)
    started.run(f"import os; os.chdir({str(tmp_path)!r}); get_ipython().reset()")
    started.run(IMPORTS)
    return started


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_good_run_has_nothing_in_red(kernel):
    done = kernel.run('report = Measurement("tiny").run()')
    assert done.stderr == ""
    assert done.stdout.count("answer right") == 2
    assert done.status[0].startswith("Making the inputs") and done.status[-1] == ""
    assert "has all of these runs already" in kernel.run('Measurement("tiny").run()').stdout


def test_an_interrupt_says_what_is_saved_and_the_cell_goes_on_from_there(kernel):
    Path("experiments/waiting.yml").write_text(WAITING)
    Path("hold").touch()

    def interrupt(outputs):
        if "[1/3]" in outputs.stdout and Path("hold").exists():
            wait_for(Path("held").exists)
            kernel.manager.interrupt_kernel()
            wait_for(lambda: not psutil.Process(kernel.manager.provisioner.pid).children())
            Path("hold").unlink()

    stopped = kernel.attempt('Measurement("waiting").run()', interrupt)
    assert stopped.traceback == ["Stopped; 1 of 3 runs are saved. Run the cell again to go on."]
    assert "[2/2]" in kernel.run('Measurement("waiting").run()').stdout
    assert [run.status for run in StudyFolder("quick").records()] == ["ok"] * 3


@pytest.mark.slow
def test_two_interrupts_leave_nothing_of_the_managed_cluster(tmp_path, monkeypatch):
    if problem := "this is not Linux" if sys.platform != "linux" else daemons.namespace_problem():
        lacking(f"the managed cluster needs a private network namespace: {problem}")
    make_project(tmp_path, monkeypatch)
    monkeypatch.setenv(daemons.HOME_VARIABLE, home := str(tmp_path / "cluster"))
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    kernel, sent = Kernel(), []

    def javas():
        found = psutil.process_iter(["name", "cmdline"])
        return [p for p in found if p.info["name"] == "java" and home in str(p.info["cmdline"])]

    def interrupt(outputs):
        if "Starting HDFS and YARN" in outputs.stdout and not sent:
            wait_for(lambda: len(javas()) >= 5)
            for _ in range(2):  # the second falls into the clean-up after the first
                sent.append(kernel.manager.interrupt_kernel())
                time.sleep(0.3)

    try:
        kernel.run(IMPORTS)
        stopped = kernel.attempt('Measurement("letters", cluster="managed").run()', interrupt)
        assert len(stopped.traceback) == 1 and stopped.traceback[0].startswith("Stopped")
        assert javas() == [] and list(scratch.glob("grambench-run-*")) == []
        assert kernel.run("6 * 7").text == "42"
    finally:
        kernel.close()
        daemons.down()


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ('Measurement("tiny", repeats=2.5)', "repeats is 2.5; use a whole number from 1 up."),
        ('Measurement("tiny", engine=["python"])', "engine is ['python']; use the name of one"),
        ('Measurement("tiny", None)', "name is None; use the name of a study"),
        ("Measurement(None)", "experiment is None; use a name or a file"),
        ('Measurement("tiny", scale="1")', "scale is '1'; use a number above 0."),
        ('Measurement("tiny", corpus=3)', "corpus is 3; use a folder"),
        ('Measurement("tiny").run_one("x")', "Choose from: stock, tuned."),
        ("Report()", "No study called 'quick' in results/. Run a notebook that measures"),
        ("load_results()", "Run a notebook that measures"),
        ('count_letters(".", engine="python", reducers=2)', "cannot honour reducers (-r)."),
        ('run_job("letters")', "Give the paths to read"),
        ('run_job("leters", "synthetic")', "Our own jobs are letters and ngrams."),
        ('run_job(MRJob([]), "synthetic")', "is not an MRJob class"),
        ('run_job("letters", 3)', "paths is 3; use a path"),
        ('run_job("letters", ".", reducer=2)', "No option called 'reducer'"),
        ('follow(MRJob, "a")', "MRJob has no steps"),
    ],
)
def test_a_mistake_gets_one_sentence(kernel, code, sentence):
    assert sentence in kernel.error(code)


def test_follow_shows_an_error_with_the_users_frames_alone(kernel):
    kernel.run("class Job(MRJob):\n    def mapper(self, _, line):\n        yield line, 1 / 0")
    cause, place, line = kernel.error('follow(Job, "a")').splitlines()
    assert "ZeroDivisionError" in cause and "Cell In[" in place and "1 / 0" in line


def test_the_tasks_of_follow_share_nothing_with_each_other_or_the_notebook(kernel):
    kernel.run(
        "seen = []\nclass Job(MRJob):\n    def mapper(self, _, line):\n"
        "        seen.append(line)\n        yield line, len(seen)"
    )
    done = kernel.run("print([t.get_text() for t in follow(Job, 'a\\nb').axes[0].texts], seen)")
    assert "'b', 1" in done.stdout and done.stdout.endswith("[]\n")


def test_a_misspelt_parameter_is_named_and_later_variables_are_left_alone(kernel):
    kernel.run("get_ipython().reset()")
    kernel.run(parameters_cell().replace("repeats = None", "repeat = 3"))
    check = f"{IMPORTS}check_parameters(Measurement)"
    assert kernel.error(check).startswith("No parameter called 'repeat'. Choose from: experiment")
    for cell in ("repeats = 3", "experiment = 'tiny'", "scales = [1, 2]", check, MAKE):
        kernel.run(cell)
    assert "with 3 runs of each" in kernel.run("m.plan()").text


def test_a_corpus_beside_the_notebook_works_twice_and_no_folder_changes(kernel):
    Path("notebooks/ownbooks").mkdir()
    Path("notebooks/ownbooks/a.txt").write_text("a")
    kernel.run("import os; os.chdir('notebooks')")
    for _ in range(2):
        kernel.run('Measurement("tiny", corpus="ownbooks").run().write()')
    assert kernel.run("print(os.path.basename(os.getcwd()))").stdout == "notebooks\n"
    assert len(StudyFolder("quick").records()) == 2 and Path("figures/quick/index.html").exists()


def test_two_notebooks_on_one_study(kernel):
    kernel.run('a, b = Measurement("tiny", scale=0.01), Measurement("tiny", scale=0.02)')
    kernel.run("a.run()")
    said = kernel.error("b.run()")
    assert "synthetic text at scale 0.01" in said and "my-quick" in said
    assert "has all of these runs" in kernel.run('Measurement("tiny").run()').stdout


def test_the_plan_says_what_a_dry_run_says(kernel, grambench):
    plan = kernel.run('Measurement("tuning").plan()').text
    assert "at scale 1, on the managed cluster" in plan and "0.01" not in plan
    total = re.search(r"\d+ runs, roughly .*? of", grambench("study", "tuning", "--dry-run").stdout)
    assert total[0] in plan


def test_an_empty_figure_says_why_and_what_would_fill_it(kernel):
    study([], mine=experiment("a"))
    said = kernel.run('Report("test", "mine").figure()').text
    assert 'run general.ipynb with experiment = "mine" and name = "test"' in said


def test_a_report_shows_once_and_returns_too(kernel):
    study(runs("mine/a", 1) + runs("mine/b", 8), mine=experiment("a", "b"))
    kernel.run('report = Report("test", "mine")')
    for method in ("summary()", "figure()", 'figure("overview-mine")', "findings()", "verdicts()"):
        outputs = 3 if method.startswith("figure") else 1  # with its heading and its caption
        assert len(kernel.run(f"report.{method}").shown) == outputs
        assert len(kernel.run(f"value = report.{method}").shown) == outputs
    assert (
        kernel.run('table = report.summary(show=False); print(*table["median_wall_s"])').stdout
        == "1.0 8.0\n"
    )
    kernel.run('figure = report.figure("overview-mine")')
    assert "image/png" in kernel.run("figure").shown[0]  # in a later cell it shows as any value
    kernel.run('figure.savefig("mine.pdf")')
    assert Path("mine.pdf").read_bytes().startswith(b"%PDF")


def test_a_stored_study_is_read_without_its_corpus(kernel):
    study(runs("mine/a", 1, 5, 3), mine=experiment("a", "b"))
    kernel.run('m = Measurement("mine", "test", measure=False)')
    assert "Nothing is measured here" in kernel.run("m.plan()").text
    assert "mine/a took 3" in kernel.run("m.run_one()").text
    assert "mine/a took 2.47 s" in kernel.run("m.run().findings()").text
    assert len(StudyFolder("test").records()) == 3


def test_a_class_takes_along_what_it_uses_from_earlier_cells(kernel):
    Path("shouting.py").write_text("from volume import LOUD\ndef shout(word): return LOUD(word)\n")
    Path("volume.py").write_text("LOUD = str.upper\n")
    Path("stop.txt").write_text("of")
    Path("book.txt").write_text("The foxes of an <old> fox, the hens\n")
    for cell in [
        "import sys; sys.path.insert(0, '.')",
        "import re, functools, xml.sax.saxutils\nfrom shouting import shout",
        "from collections import namedtuple\nfrom dataclasses import dataclass",
        "WORD = re.compile('old')\ndef stem(word): return 'the first try'",
        "WORD = re.compile(r'[\\w<>]+')\nSTOP = set()\nword = line = open('stop.txt')",
        "STOP.add('the')\nPair = namedtuple('Pair', 'key value')",
        "@dataclass\nclass Rule:\n    ending: str\nRULES = [Rule('es'), Rule('s')]",
        "@functools.cache\ndef stem(word):\n"
        "    return min((word.removesuffix(rule.ending) for rule in RULES), key=len)",
        "escape = lambda word: xml.sax.saxutils.escape(word)",
        "class Sum(MRJob):\n    def reducer(self, key, values):\n        yield key, sum(values)",
        """class Job(Sum):
    FILES = ["stop.txt"]
    SHORTEST = 1
    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--weight", type=int)
    def mapper(self, _, line):
        for word in WORD.findall(line.lower()):
            if word not in STOP | {open("stop.txt").read()} and len(word) >= self.SHORTEST:
                self.increment_counter("Words", "kept")
                yield Pair(escape(shout(stem(word))), self.options.weight)
""",
        "Job.SHORTEST = 3",
    ]:
        kernel.run(cell)
    kernel.attempt("class Job(Missing): pass")
    done = kernel.run('run = run_job(Job, "book.txt", arguments=["--weight", 2])')
    assert done.stderr == "" and done.status == ["Running Job…", ""]
    answer = kernel.run("print(dict(run.answer.values))").stdout
    assert answer == "{'&lt;OLD&gt;': 2, 'FOX': 4, 'HEN': 2}\n"
    assert kernel.run('print(run.counters.loc["Words: kept", "Job"])').stdout == "4\n"
    assert re.search("reducers?: start-up", kernel.run("run.advice").text)


def test_what_cannot_travel_is_named(kernel):
    kernel.run("import sqlite3\nhelp = sqlite3.connect(':memory:')")
    kernel.run("class Job(MRJob):\n    def mapper(self, _, line):\n        yield line, help(line)")
    said = kernel.error('run_job(Job, "synthetic")')
    assert said.startswith("Job uses help, which cannot be sent") and "in `mapper_init`" in said


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("yield line, {1}", 3, "mapper gave ('red fox', {1}), which cannot be sent"),
        ("return line, 1", 2, "mapper returned ('red fox', 1). Write `yield key, value`"),
        ("yield line", 3, "mapper must yield two things"),
        ("print('saw', line); yield line, 1", 3, "printed 'saw red fox'"),
    ],
)
def test_a_mistake_in_a_cell_is_told_at_its_line_on_hadoop_and_by_follow(kernel, body, line, cause):
    Path("a.txt").write_text("red fox\n")
    kernel.run(
        f"class Job(MRJob):\n    def mapper(self, _, line):\n        {body}\n"
        "    def reducer(self, key, values):\n        yield key, sum(values)"
    )
    for call in ('run_job(Job, "a.txt")', 'follow(Job, "red fox")'):
        said = kernel.error(call)
        assert re.search(rf"Cell In\[\d+\], line {line} \(`", said) and cause in said


def test_an_error_in_a_helper_names_its_cell_and_a_timed_class_runs(kernel):
    Path("a.txt").write_text("red fox\n")
    kernel.run("def pick(place):\n    return lambda line: line.split()[place]\nword = pick(5)")
    number = int(kernel.run("print(get_ipython().execution_count)").stdout)
    kernel.run(
        "%%time\nclass Job(MRJob):\n    def mapper(self, _, line):\n        yield word(line), 1"
    )
    said = kernel.error('run_job(Job, "a.txt")')
    cell = re.search(r'"Cell In\[(\d+)\]", line 2, in <lambda>\n +return lambda line', said)
    assert "IndexError" in said and number - int(cell[1]) in (1, 2)
    kernel.run("word = pick(1)")
    assert kernel.run('print(*run_job(Job, "a.txt").answer["key"])').stdout == "fox\n"


def test_follow_has_counters_and_an_input_file_as_hadoop_has(kernel):
    kernel.run(
        "import os\nclass Job(MRJob):\n    def mapper(self, _, line):\n"
        "        self.increment_counter('File stats', 'lines')\n"
        "        yield os.environ['map_input_file'], (1, 2)"
    )
    done = kernel.run("print([t.get_text() for t in follow(Job, 'a').axes[0].texts])")
    assert "'input/text', [1, 2]" in done.stdout and done.stderr == ""
