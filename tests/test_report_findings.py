"""The sentences that an experiment declares."""

import pytest
from grambench import notebook
from grambench.analysis.results import read_results
from grambench.errors import GrambenchError
from grambench.report.cautions import cautions, totals
from grambench.report.findings import findings, headline
from grambench.report.page.render import render_page
from test_report_support import OTHER_MACHINE, charts, experiment, in_rounds, runs, study, text

FASTER = {"claim": "B is faster.", "name": "faster", "kind": "ratio", "metric": "wall_s"}
FASTER |= {"of": "b", "to": "a", "at_most": 1}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(finding, records, **keys):
    results = study(records, e=experiment("a", "b", findings=[finding], **keys))
    return [one.line for one in findings(results, "e")]


@pytest.mark.parametrize(
    ("sentence", "filled"),
    [
        ("{time a} for {input a}", "66 min for 1 kB of English"),
        ("{time a} / {time b} = {ratio a b}", "3,987 s / 10 s = 399× (399 to 399, 3 rounds)"),
        ("{change b a}", "399× faster (399 to 399, 3 rounds)"),
        ("{value a peak_rss_bytes}, {change a b input_bytes}", "50 MB, the same"),
    ],
)
def test_places_are_filled(sentence, filled):
    assert said(sentence, in_rounds(a=(3987,) * 3, b=(10,) * 3)) == [filled]


@pytest.mark.parametrize(
    "fields",
    [{"status": "failed"}, {"machine": OTHER_MACHINE}, {"engine": "native"}, {"input": text(5)}],
)
def test_a_sentence_without_comparable_runs_is_left_out(fields):
    assert said("{time a}: {ratio a b}", runs("e/a", 1) + runs("e/b", 2, **fields)) == []


@pytest.mark.parametrize(("time", "lines"), [(1, ["B wins."]), (10, []), (100, [])])
def test_a_sentence_with_a_claim_is_shown_only_while_that_is_supported(time, lines):
    records = runs("e/a", 10) + runs("e/b", time)
    assert said({"says": "B wins.", "claim": "faster"}, records, hypotheses=[FASTER]) == lines


@pytest.mark.parametrize(
    ("finding", "message"),
    [
        ("{speed a}", "no place called 'speed'. Choose from: time"),
        ("{time z}", "no configuration called 'z'"),
        ("{ratio a}", "as {ratio A B}"),
        ("{value a wall}", "no metric called 'wall'"),
        ({"says": "So.", "claim": "slower"}, "no claim called 'slower'. Choose from: faster"),
        ({"says": "So.", "of": "a"}, "takes no kind, of"),
        ({}, "needs `says`"),
    ],
)
def test_a_bad_sentence_is_refused_on_loading(finding, message):
    with pytest.raises(GrambenchError, match=message):
        said(finding, [], hypotheses=[FASTER])


def test_the_headline_comes_first_and_stays_text():
    plan = experiment("a", headline=[{"about": "<i>", "says": "<u> {time a}"}], terms={"<s>": "x"})
    results = study(runs("e/a", 2), e=plan)
    assert [one.line for one in headline(results)] == ["<i>: <u> 2 s"]
    page = render_page(results, {})
    assert "&lt;u&gt; 2 s" in page.partition("</header>")[0] and "<dt>&lt;s&gt;" in page
    lines = notebook.Report("test").findings(show=False)
    assert lines[0] == "<i>: <u> 2 s" and lines[-1].startswith("Caution")


@pytest.mark.parametrize(("name", "title"), [("a", "It takes 2 s"), ("b", "Times")])
def test_a_heading_gives_way_to_the_title_while_its_runs_are_missing(name, title):
    figure = {"kind": "side-by-side", "title": "Times", "heading": f"It takes {{time {name}}}"}
    results = study(runs("e/a", 2), e=experiment("a", "b", figures=[figure]))
    assert charts(results)["e-side-by-side"].title == title


def test_a_missed_target_is_told_from_a_met_one():
    target = FASTER | {"target": True}
    plan = experiment("a", "b", hypotheses=[target, target | {"of": "a", "to": "b"}])
    page = render_page(study(runs("e/a", 10) + runs("e/b", 1), e=plan), {})
    assert 0 < page.index(">target met<") < page.index(">target missed<")


def test_a_claim_that_names_no_figure_of_its_experiment_draws_a_caution():
    results = study([], e=experiment("a", "b", hypotheses=[FASTER | {"figure": "pie"}]))
    assert cautions(results) == ["Claims of e name figures that it lacks: pie."]


def test_a_job_without_a_reference_is_not_said_to_be_right():
    plan = experiment("a", defaults={"engine": "mine", "size": 1000})
    plan["engines"] = {"mine": {"command": ["cat"]}}
    (line,) = totals(study(runs("e/a", 1, 1, engine="mine", options={}), e=plan))
    assert "compared only with each other: 2 agree" in line


def test_numbers_may_have_an_exponent():
    claim = FASTER | {"at_most": "1e3"}
    figure = {"kind": "elsewhere", "workers": "1e3", "network": "1e9", "reported": {"a": ["1e2"]}}
    own = study([], e=experiment("a", "b", hypotheses=[claim], figures=[figure])).experiments["e"]
    (read,) = own.figures
    assert own.hypotheses[0].at_most == read.workers == 1000
    assert (read.network, read.reported) == (1e9, {"a": [100]})


def test_what_others_reported_stands_in_a_table_and_not_among_the_findings():
    finding = {"about": "B", "reported": "<9 s>", "says": "{time b} on {cores b}"}
    assert said(finding, runs("e/b", 2)) == ["B: 2 s on 2 cores (reported: <9 s>)"]
    page = render_page(read_results("test"), {})
    assert page.count("2 s on 2 cores") == 1
    assert '"they">&lt;9 s&gt;</td><td data-name="we">2 s on 2 cores<' in page
