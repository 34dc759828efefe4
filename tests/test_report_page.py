"""Figures, tables and the page."""

import csv
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from grambench import load_results
from grambench.formats.experiments import load_experiment
from grambench.formats.records import Answer, Job, Task
from grambench.report.build import build_report
from grambench.report.cautions import cautions
from grambench.report.figures import timeline
from grambench.report.figures.drawing import Chart, house_style, render
from grambench.report.page.render import render_page
from grambench.report.page.runs import run_command, study_command
from grambench.report.prior_work import published
from matplotlib.figure import Figure
from test_report_support import SETTING, charts, experiment, runs, study, text

EXPERIMENTS = Path(__file__).parent.parent / "experiments"
MARKUP = '=<img src=x onerror="document.title=1"></p>$\\nope{$ & 中'


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def yarn_job() -> Job:
    def memory(size):
        return {
            "Framework": {f"{k} memory (bytes) snapshot": size for k in ("Physical", "Virtual")}
        }

    tasks = [
        Task(attempt="m_0_0", kind="map", status="failed", start_s=5, end_s=7),
        Task(attempt="m_1_0", kind="map", status="succeeded", start_s=6, end_s=9),
        Task(attempt="m_0_1", kind="map", status="succeeded", start_s=8, end_s=11),
        Task(attempt="m_1_1", kind="map", status="killed"),
        Task(attempt="r_0_0", kind="reduce", status="succeeded", start_s=10, end_s=14),
    ]
    tasks[-1].shuffle_end_s = 12
    counters = memory(3000)
    counters["Framework"]["Reduce shuffle bytes"] = 123456
    return Job(
        name="count", wall_s=16, splits=2, reducers=1, peak_rss_bytes=2500, counters=counters,
        map_counters=memory(2000), reduce_counters=memory(1000),
        tasks=tasks, queue_s=2, finished_s=15,
    )  # fmt: skip


def marked_up_study():
    setting = SETTING.model_copy(update={"corpus": MARKUP})
    fields = {"setting": setting, "input": text(name=MARKUP, synthetic=True, repeated=True)}
    records = runs("e/a", 10, 11, 12, jobs=[yarn_job()], **fields)
    records += runs("e/b", 77, status="wrong", reason=MARKUP, **fields)
    own = experiment(configurations=[{"name": "a", "label": MARKUP}, {"name": "b"}])
    return study(records, setting=setting, e=own, cloud=experiment("a", needs="four machines"))


def test_spans_show_phases_and_retries_on_few_lanes():
    assert set(timeline.spans(yarn_job())) == {
        ("waiting", 0, 0, 2), ("start-up", 0, 2, 5), ("commit", 0, 14, 15),
        ("failed or killed", 1, 5, 7), ("retry", 1, 8, 11),
        ("map", 2, 6, 9), ("shuffle", 2, 10, 12), ("reduce", 2, 12, 14),
    }  # fmt: skip
    many = [
        Task(attempt=f"m_{i}_0", kind="map", status="succeeded", start_s=i, end_s=i + 4)
        for i in range(1000)
    ]
    assert timeline.sketch(Job(name="j", wall_s=1, tasks=many)).lanes == 5


def test_the_published_tables_are_whole():
    for language in ("english", "italian", "spanish"):
        for earlier in (False, True):
            assert sum(published.letter_shares(language, earlier).values()) == pytest.approx(
                100, 1e-3
            )
    assert published.distance({"a": 75, "b": 25}, {"a": 50, "c": 50}) == 0.5


def test_a_wrong_run_has_no_time_in_the_table():
    marked_up_study()
    table = load_results("test")
    assert table["wall_s"].dropna().tolist() == [10, 11, 12]
    assert table["status"].tolist() == ["ok", "ok", "ok", "wrong"]
    assert table["shuffle_bytes"][0] == 123456


def test_users_text_stays_text():
    marked_up_study()
    folder = build_report("test")
    words = list(ElementTree.parse(folder / "overview-e.svg").getroot().itertext())
    assert MARKUP.replace(" ", "") in "".join("".join(words).split())
    assert "wrong answer, after 77 s" in words
    assert "(synthetic text) (repeated" in (folder / "overview-e.txt").read_text(encoding="utf-8")
    assert not any("Test CPU" in line or "The experiment" in line for line in words)
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert "<img src=x" not in page
    assert all("wrong" in before[-200:] for before in page.split("77 s")[:-1])
    with (folder / "runs.csv").open(encoding="utf-8") as lines:
        assert next(csv.DictReader(lines))["corpus"] == f"'{MARKUP}"


def test_another_process_writes_the_same_bytes_and_loads_no_engine():
    marked_up_study()
    folder = build_report("test")
    first = {path.name: path.read_bytes() for path in folder.iterdir()}
    shutil.rmtree(folder)
    script = (
        "import sys, grambench.notebook; from grambench.cli import main; main(['report', 'test']); "
        "print([m for m in sys.modules if m.startswith(('grambench.engines', 'mrjob'))])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines() == ["figures/test/index.html", "[]"], done.stderr
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == first


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_rounding_errors_of_the_layout_do_not_reach_the_files(kind):
    def saved(error):
        figure = Figure()
        figure.set_layout_engine("constrained", rect=(0.004 + error, 0, 0.99, 1))
        for axes in figure.subplots(1, 2):
            axes.plot([1, 2])
        return render(Chart("title", "caption", figure), kind)

    with house_style():
        assert saved(0) == saved(1e-14)


def test_a_figure_without_data_is_removed():
    marked_up_study()
    folder = build_report("test")
    assert (folder / "task-timeline.png").exists()
    shutil.rmtree("results/test/runs")
    assert not list(build_report("test").glob("*.png"))


def whole_study(status="ok"):
    names = [
        "letters",
        "baselines",
        "sizes",
        "workers",
        "ngrams",
        "peers",
        "costs",
        "advice",
        "full-size",
        "tuning",
    ]
    files = {name: EXPERIMENTS / f"{name}.yml" for name in names}
    records = []
    for name, path in files.items():
        for one in load_experiment(path).configurations:
            size, hadoop = one.size or 1000, one.engine.startswith("hadoop")
            records += runs(
                f"{name}/{one.name}",
                30 + size / 1e8 if hadoop else size / 2e7,
                engine=one.engine,
                status=status,
                options=one.count().options(),
                input=text(size),
                memory_samples=[(0, 1), (1, 2)],
                jobs=[yarn_job(), yarn_job()] if hadoop else [],
            )
    return study(records, **files)


def test_a_whole_study_has_every_figure_and_draws_its_own_values():
    results = whole_study()
    drawn = charts(results)
    assert drawn.pop("replay-errors") is None  # these runs differ in neither text nor workers
    assert [name for name, chart in drawn.items() if chart is None] == []
    assert all("Test CPU" in chart.caption for chart in drawn.values())
    assert [bar.get_width() for bar in drawn["letters-splits"].figure.axes[0].patches] == [2] * 21
    assert [bar.get_height() for bar in drawn["reducer-load"].figure.axes[0].patches] == [75, 25]
    assert "at 750 MB of letters" in drawn["break-even"].caption


def test_the_page_files_each_finding_under_its_experiments_question():
    page = render_page(whole_study(), {})
    parts = [
        ". How does the time to count",
        "On the largest input, Hadoop takes",
        ". How do reducers",
    ]
    assert sorted(parts, key=page.partition("</nav>")[2].index) == parts


@pytest.mark.parametrize(
    ("times", "labels"), [((1, 2, 3), ["a", "b [single run]", "c"]), ((1,), ["a", "b", "c"])]
)
def test_a_single_run_is_labelled_where_others_were_repeated(times, labels):
    results = study(runs("e/a", *times) + runs("e/b", 5), e=experiment("a", "b", "c"))
    panel = charts(results)["overview-e"].figure.axes[0]
    assert [label.get_text() for label in panel.get_yticklabels()] == labels


def test_failed_runs_are_marked_and_not_drawn():
    results = whole_study("failed")
    drawn = charts(results)
    panel = drawn["letters-time"].figure.axes[0]
    assert [note.get_text() for note in panel.texts] == ["failed"] * 21 and not panel.patches
    assert drawn["break-even"] is None


def test_letters_of_any_script_get_a_legible_label():
    answer = Answer(digest="ab" * 32, rows=2, part_bytes=[9], letters={"я": 3, "中": 1})
    plan = experiment(configurations=[{"name": "other", "language": "others"}])
    plan["figures"] = [{"kind": "letter-shares", "name": "letter-frequencies"}]
    results = study(runs("languages/other-1", 1, answer=answer), languages=plan)
    (panel,) = charts(results)["letter-frequencies"].figure.axes
    assert [label.get_text() for label in panel.get_xticklabels()] == ["я", "U+4E2D"]
    assert [bar.get_height() for bar in panel.patches] == [75, 25]


def steps(status="ok"):
    plan = experiment("a", "b", "c", figures=[{"kind": "waterfall"}])
    records = runs("e/a", 100, 101, 99) + runs("e/b", 10, 10.1, 9.9, status=status)
    records += runs("e/c", 5, 5.05, 4.95) + runs("f/a", 2, 2, 2, engine="native")
    return study(records, e=plan, f=experiment("a"))


def test_a_figure_that_repeats_another_is_written_and_linked_but_not_shown():
    again = {"kind": "side-by-side", "name": "again", "on_page": False}
    study(runs("e/a", 1), e=experiment("a", figures=[again, {"kind": "side-by-side"}]))
    folder = build_report("test")
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert (folder / "again.png").exists() and 'href="again.pdf"' in page
    assert 'id="figure-e-side-by-side"' in page and "figure-again" not in page


def test_a_step_whose_runs_all_failed_comes_first():
    results = steps("failed")
    assert cautions(results)[0] == "e/b: 3 of 3 runs failed."
    assert "3 of 3 runs failed" in render_page(results, {}).partition("</header>")[0]


def test_the_page_says_only_what_holds_for_the_study():
    versions = {"engine": "3.11.7+abc", "hadoop": "3.4.2", "java": "17.0.15"}
    jar = {"engine": "jar", "cluster": "managed", "versions": versions}
    records = runs("e/a", 10, 10, 12, **jar) + runs("e/b", 12.3, 12.3, 12.3, **jar)
    small = SETTING.model_copy(update={"scale": 0.01})
    page = render_page(study(records, setting=small, e=experiment("a", "b", scale=1)), {})
    assert "Hadoop 3.4.2, Java 17.0.15" in page and "3.11.7" not in page
    assert "At scale 0.01" not in page and "Streaming" not in page


def test_each_run_has_the_command_that_repeats_it():
    setting = SETTING.model_copy(update={"engine": "native", "settings": {"a": "b c; rm"}})
    results = study(runs("e/a", 1), setting=setting, e=experiment("a"))
    assert run_command(results, results.records[0]) == "grambench run e/a --name test"
    results.study.closed = True
    assert shlex.split(run_command(results, results.records[0]))[3:] == [
        *("--name", "my-test", "--cluster", "managed", "--scale", "1"),
        *("--engine", "native", "-D", "a=b c; rm"),
    ]


def test_a_closed_study_says_when_an_experiment_ran_and_how_to_repeat_it():
    results = study(runs("e/a", 10, 20), e=experiment("a"))
    assert "grambench study e" not in render_page(results, {})
    results.study.closed, results.study.repeats, results.study.once_beyond_s = True, 3, 300
    command = "grambench study e --name my-test --cluster managed --scale 1 --repeats 3"
    assert study_command(results, "e") == f"{command} --once-beyond 300"
    section = render_page(results, {}).partition('id="question-e"')[2].partition("</section>")[0]
    assert f"Measured on {results.records[0].started[:10]}." in section
    assert "took 30 s in all" in section and command in section


@pytest.mark.parametrize("synthetic", [False, True])
def test_a_command_asks_for_books_only_where_its_runs_read_some(synthetic):
    read = text().model_copy(update={"synthetic": synthetic})
    results = study(runs("e/a", 10, input=read), e=experiment("a"))
    results.study.closed = True
    assert render_page(results, {}).count("--corpus DIR") == (0 if synthetic else 2)


@pytest.mark.parametrize(
    ("bounds", "shown"),
    [
        ({"at_least": 1}, "20 s (b) against 10 s (a): 2×"),
        ({"at_most": 10}, "80 s (d) against 10 s (a): 8×"),
        ({"at_most": 3}, "80 s (d) against 10 s (a): 8×"),
        ({"at_least": 3, "at_most": 7.9}, "20 s (b) against 10 s (a): 2×"),
    ],
)
def test_the_table_of_claims_shows_the_comparison_that_fits_least(bounds, shown):
    claim = {"claim": "c", "kind": "ratio", "metric": "wall_s", "of": ["b", "c", "d"], "to": "a"}
    times = {"a": 10, "b": 20, "c": 40, "d": 80}
    records = [run for n, t in times.items() for run in runs(f"e/{n}", t, t * 1.01, t / 1.01)]
    page = render_page(study(records, e=experiment(*times, hypotheses=[claim | bounds])), {})
    assert page.partition('data-name="measured">')[2].startswith(shown)
