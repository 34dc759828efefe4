"""Figures as data: declarations, sweeps, and the names of the first release."""

import ast
import re
import shutil
from pathlib import Path

import pytest
from grambench import notebook
from grambench.analysis.results import read_results
from grambench.errors import GrambenchError
from grambench.formats.experiments import load_experiment
from grambench.formats.figures import KINDS
from grambench.formats.folder import StudyFolder
from grambench.notebook import output
from grambench.report.build import build_report
from grambench.report.findings import findings
from grambench.report.tables import load_runs
from grambench.report.views import views, views_by_name
from test_report_page import yarn_job
from test_report_support import OTHER_MACHINE, charts, experiment, runs, study, text

ROOT = Path(__file__).parent.parent
SHIPPED = {path.stem: path for path in (ROOT / "experiments").glob("*.yml")}
RELEASED = ROOT / "tests/released"
RELEASED_NAMES = """overview-headline hadoop-and-baselines time-against-size break-even
    best-case-projections baselines-memory-over-time letters-time letters-splits letters-memory
    letters-memory-counters earlier-study letter-frequencies ngrams-against-n task-timeline
    tuning-speedup tuning-waterfall tuning-leave-one-out tuning-other-values reducer-load
    peers-targets"""


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shown(monkeypatch):
    """What a Report shows: a figure's title, a sentence, or a table's HTML."""
    seen = []

    def show(*things):
        bundles = [one if isinstance(one, dict) else one._repr_mimebundle_() for one in things]
        seen.extend(one.get("text/html", one["text/plain"]) for one in bundles)

    monkeypatch.setattr(output, "show", show)
    return seen


def test_report_code_names_no_experiment_and_no_configuration():
    experiments = list(map(load_experiment, SHIPPED.values()))
    own = [one for experiment in experiments for one in experiment.configurations]
    # These also name a kind of finding, an option, a version of the rules, and a key.
    twofold = {"advice", "workers", "1", "headline"}
    names = ({*SHIPPED} | {one.name for one in own}) - {one.engine for one in own} - twofold
    inside = re.compile(rf"\b({'|'.join(SHIPPED)})/|\b(step|without|try|partition)-")
    package = ROOT / "lib/grambench"
    files = [*package.glob("report/**/*.py"), package / "formats/figures.py"]
    words = [
        node.value
        for path in files
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    assert "wall_s" in words
    assert [word for word in words if word in names or inside.search(word)] == []
    assert not inside.search((package / "report/page/page.html").read_text(encoding="utf-8"))


def test_the_shipped_figures_and_findings_name_real_configurations_of_other_experiments():
    results = study([], **SHIPPED)
    for view in views(results):
        figure = view.figure
        for name in [*figure.of, *figure.beside, *figure.reported, *figure.to.values()]:
            every = (results.series | results.estimates).values()
            assert any(view.entry({name: 1}, one) for one in every), name
    listed = [f for one in results.experiments.values() for f in one.findings or []]
    listed += [f for one in results.experiments.values() for f in one.headline]
    listed += [view.figure.heading for view in views(results) if view.figure.heading]
    others = {name for f in listed for place in f.places for name in place.names if "/" in name}
    assert others and others <= results.series.keys()


def test_an_experiment_of_the_users_own_can_have_every_kind():
    sizes, records = [100, 200, 300, 400, 800], []
    for size in sizes:
        fields = {"input": text(size), "jobs": [yarn_job()], "memory_samples": [(0, 1), (1, 2)]}
        records += runs(f"mine/s{size}", *[10 + size] * 3, **fields)
    claim = {"claim": "c", "kind": "ratio", "metric": "wall_s", "of": "s100", "to_value": 9}
    more = {"elsewhere": {"reported": {"s800": [60]}}}
    plan = experiment(
        configurations=[{"name": "s{size}", "grid": {"size": sizes}}],
        hypotheses=[claim | {"at_most": 1}],
        figures=[{"kind": kind, "name": kind} | more.get(kind, {}) for kind in KINDS],
    )
    drawn = charts(study(records, mine=plan))
    assert {name for name, chart in drawn.items() if chart} == {*KINDS, "task-timeline"}


@pytest.mark.parametrize(
    ("figure", "message"),
    [
        ({"kind": "pie"}, "no kind called 'pie'. Choose from: against, side-by-side"),
        ({"kind": ["ratio"]}, "no kind called"),
        ({"metrics": ["wall_s"]}, "no key called 'metrics'. Choose from: kind, name, .* to"),
        (
            {"kind": "against", "metrics": ["wall"]},
            "no metric called 'wall'. Choose from: .*wall_s",
        ),
        ({"kind": "against", "against": "reducer"}, "no option called 'reducer'. Choose .*size"),
        ({"kind": "against", "log": ["time"]}, "no axis called 'time'"),
        ({"of": "z*"}, r"no configuration called 'z\*'. Choose from: a, b"),
        ({"to": "z"}, "no configuration called 'z'"),
        ({"labels": {"z": "Z"}}, "no configuration called 'z'"),
        ({"name": "../index"}, "name: "),
        ({"name": "a\n"}, "name: "),
        ({"name": "a" * 300}, "name: "),
    ],
)
def test_a_bad_figure_is_refused_on_loading(figure, message):
    with pytest.raises(GrambenchError, match=message) as error:
        study([], e=experiment("a", "b", figures=[{"kind": "ratio"} | figure]))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize(
    ("finding", "message"),
    [({"to": "z"}, "no configuration called 'z'"), ({"off": "a"}, "no key called 'off'. Choose")],
)
def test_a_bad_finding_is_refused_on_loading(finding, message):
    with pytest.raises(GrambenchError, match=message):
        study([], e=experiment("a", "b", findings=[{"about": "x", "of": "a", "to": "b"} | finding]))


def test_a_listed_finding_compares_its_two_configurations():
    plan = experiment("a", "b", findings=[{"about": "B, against A", "of": "b", "to": "a"}])
    found = findings(study(runs("e/a", 1) + runs("e/b", 9), e=plan), "e")
    assert found[0].line.startswith(
        "B, against A: 9× slower (4.66 to 17.4, noise assumed). That is 9 s (single"
    )


def test_figures_of_one_name_get_a_file_each():
    def plan(name):
        return experiment("a", figures=[{"kind": "waterfall", "name": name}])

    results = study([], copy=plan("Steps"), tuning=plan("steps"))
    known = views_by_name(results)
    assert (known["Steps"].experiment, known["tuning-steps"].experiment) == ("copy", "tuning")
    assert views_by_name(results, "tuning")["steps"].experiment == "tuning"


def swept_study(key, values):
    """A grid with no figures, whose runs take 1, 2, 3... seconds."""
    grid = {"engine": ["hadoop", "hadoop-native"], key: values}
    plan = experiment(configurations=[{"name": f"{{engine}}-{{{key}}}", "grid": grid}])
    for seconds, one in enumerate(study([], e=plan).of("e"), start=1):
        options = one.configuration.count().options() | one.configuration.options()
        for run in runs(one.id, seconds, engine=one.engine, options=options):
            StudyFolder("test").add(run)
    return study([])  # which plans those runs


@pytest.mark.parametrize(
    ("key", "values", "places", "column"),
    [
        ("mapreduce.task.io.sort.mb", [10, 50, 400], [10, 50, 400], [10, 50, 400]),
        ("split_bytes", ["1MiB", "2MiB", "1GB"], [2**20, 2**21, 1e9], [2**20, 2**21, 10**9]),
        ("my.codec", ["snappy", "gzip", "lz4"], [0, 1, 2], ["snappy", "gzip", "lz4"]),
    ],
)
def test_a_grid_alone_gives_a_figure_and_a_column(key, values, places, column, shown):
    (panel,) = charts(swept_study(key, values))[f"e-against-{key}"].figure.axes
    lines = {line.get_label(): line.get_xydata().T.tolist() for line in panel.lines}
    assert lines == {"hadoop": [places, [1, 2, 3]], "hadoop-native": [places, [4, 5, 6]]}
    assert [tick.get_text() for tick in panel.get_xticklabels()] == list(map(str, values))
    assert load_runs("test")[key].tolist() == column * 2
    notebook.Report("test", "e").figure()
    assert shown[1::3] == [
        f"The experiment e: time against {key}",
        "The experiment e: time and memory",
    ]


def test_a_grid_in_a_file_named_like_ours_still_gets_its_figure():
    plan = experiment(configurations=[{"name": "s{split_bytes}", "grid": {"split_bytes": [1, 2]}}])
    assert "tuning-against-split_bytes" in views_by_name(study([], tuning=plan))


def test_every_file_is_replaced_and_none_is_rewritten_in_place():
    study(runs("e/a", 5), e=experiment("a"))
    folder = build_report("test")
    before = {path: path.stat().st_ino for path in folder.iterdir()}
    kept = Path("kept")
    kept.mkdir()
    for path in before:  # so that no new file can get the same number
        (kept / path.name).hardlink_to(path)
    build_report("test")
    assert {path.suffix for path in before} == {
        ".png",
        ".svg",
        ".pdf",
        ".csv",
        ".tex",
        ".html",
        ".txt",
    }
    assert [path for path, inode in before.items() if path.stat().st_ino == inode] == []


def test_the_released_names_say_so_where_a_study_has_no_data(shown):
    shutil.copytree(RELEASED / "results", "results")
    names = RELEASED_NAMES.split()
    notebook.Report("stored").figure(*names, "overview-kinds")
    assert sum("has no data." in line for line in shown) == len(names) - 1
    assert {"Where a job's time goes", "The experiment kinds: time and memory"} <= set(shown)


def test_released_copies_of_our_experiments_get_the_usual_figures():
    shutil.copytree(ROOT / "results/appendix/runs", "results/old/runs")
    shutil.copy(ROOT / "results/appendix/study.json", "results/old")
    shutil.copytree(RELEASED / "experiments", "results/old/experiments")
    known = views_by_name(read_results("old"))
    assert len(known["overview-letters"].series) == 21 and known["ngrams-against-n"].series


def test_a_file_named_like_ours_does_not_get_our_figures(shown):
    results = study(runs("sizes/a", 1), sizes=experiment("a"))
    assert set(views_by_name(results)) == {"task-timeline", "overview-sizes"}
    assert notebook.Report("test").figure("break-even", "tuning-waterfall") == {}
    assert "copy of sizes.yml does not declare it" in shown[0]
    assert "It needs the experiment tuning: run tuning.ipynb with name" in shown[1]


def test_a_figure_keeps_to_one_machine():
    plan = experiment("a", figures=[{"kind": "side-by-side", "of": ["f/a", "a"]}])
    records = runs("e/a", 1) + runs("f/a", 2, machine=OTHER_MACHINE)
    chart = charts(study(records, e=plan, f=experiment("a")))["e-side-by-side"]
    assert len(chart.figure.axes[0].get_yticks()) == 1
    assert chart.caption.endswith("Left out, as measured on another machine: f/a.")


@pytest.mark.parametrize("asked", [False, True])
def test_the_earlier_studys_letters_appear_only_where_asked(asked):
    plan = experiment("a", figures=[{"kind": "letter-shares", "earlier_study": asked}])
    results = study(runs("e/a", 1, input=text(language="english")), e=plan)
    (panel,) = charts(results)["e-letter-shares"].figure.axes
    assert any("Omrani" in line.get_label() for line in panel.lines) == asked


def test_the_bar_of_several_jobs_ends_at_the_time_of_the_run():
    figure = {"kind": "side-by-side", "bars": True, "metrics": ["job1.wall_s", "job2.wall_s"]}
    records = runs("e/a", 40, jobs=[yarn_job(), yarn_job()])
    chart = charts(study(records, e=experiment("a", figures=[figure])))["e-side-by-side"]
    assert [bar.get_width() for bar in chart.figure.axes[0].patches] == [16, 16, 8]
