"""The choice of series, hypotheses and `compare`."""

from pathlib import Path

import pytest
from grambench.analysis.verdicts import target_words, targets, verdicts
from grambench.cli import main
from grambench.errors import GrambenchError
from grambench.formats.experiments import load_experiment
from grambench.formats.records import Job, write_record
from grambench.report.cautions import cautions
from grambench.report.tables import advice_table
from grambench.report.views import views
from test_report_support import OTHER_MACHINE, SETTING, experiment, runs, study, text

EXPERIMENTS = Path(__file__).parent.parent / "experiments"


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def verdict(records, **hypothesis):
    stated = [{"claim": "So it is.", "metric": "wall_s", **hypothesis}]
    return verdicts(study(records, e=experiment("a", "b", "c", hypotheses=stated)))[0]


@pytest.mark.parametrize(
    ("hypothesis", "outcome"),
    [
        ({"kind": "ratio", "of": "b", "to": "a", "at_least": 1.5}, "supported"),
        ({"kind": "ratio", "of": "b", "to": "a", "at_least": 1.9}, "undecided"),
        ({"kind": "ratio", "of": "b", "to": "a", "at_least": 2.5}, "refuted"),
        ({"kind": "ratio", "of": ["c", "b"], "to": "a", "at_most": 1.5}, "refuted"),
        ({"kind": "ratio", "of": ["b", "a"], "to": ["b", "c"], "at_most": 1.5}, "supported"),
        ({"kind": "ratio", "of": "a", "to_value": 13, "at_most": 1}, "supported"),
        ({"kind": "equal", "of": ["a", "c"]}, "supported"),
        ({"kind": "equal", "of": ["a", "c", "b"]}, "refuted"),
        ({"kind": "equal", "of": ["a", "c"], "within": 1.05}, "undecided"),
        ({"kind": "equal", "of": ["a", "b"], "within": 2.5}, "supported"),
        ({"kind": "monotonic", "of": ["a", "b"]}, "supported"),
        ({"kind": "monotonic", "of": ["c", "a", "b"]}, "supported"),  # its dip is within the margin
        ({"kind": "monotonic", "of": ["a", "b", "c"]}, "refuted"),
        ({"kind": "monotonic", "of": ["a", "c"]}, "undecided"),
        ({"kind": "monotonic", "of": ["b", "a"], "direction": "down"}, "supported"),
        ({"kind": "monotonic", "of": ["a", "b"], "metric": "input_bytes"}, "refuted"),
    ],
)
def test_verdicts(hypothesis, outcome):
    records = runs("e/a", 10, 10.5, 11) + runs("e/b", 20, 21, 22) + runs("e/c", 10.2, 10.6, 11)
    assert verdict(records, **hypothesis).outcome == outcome


@pytest.mark.parametrize(
    ("splits", "outcome"),
    [((1, 4, 4), "supported"), ((4, 4, 4), "refuted"), ((1, 5, 4), "refuted")],
)
def test_a_count_grows_by_its_ends_if_no_step_falls(splits, outcome):
    records = [
        run
        for name, count in zip("abc", splits, strict=True)
        for run in runs(f"e/{name}", 1, jobs=[Job(name="j", wall_s=1, splits=count)])
    ]
    assert (
        verdict(records, kind="monotonic", metric="splits", of=["a", "b", "c"]).outcome == outcome
    )


@pytest.mark.parametrize(("margin", "outcome"), [({}, "refuted"), ({"within": 1.01}, "supported")])
def test_slower_means_by_the_claims_margin(margin, outcome):
    records = runs("e/a", 100, 100.1, 99.9) + runs("e/b", 103, 103.1, 102.9)
    assert verdict(records, kind="ratio", of="b", to="a", at_least=1, **margin).outcome == outcome


def test_one_wrong_answer_refutes_that_answers_agree():
    records = runs("e/a", 1) + runs("e/b", 1, status="wrong") + runs("e/b", 1)
    found = verdict(records, kind="equal", metric="answer", of=["a", "b"])
    assert (found.outcome, found.evidence[0]) == (
        "refuted",
        "e/b gave a wrong answer in 1 of 2 runs.",
    )


def test_a_target_gets_an_estimate_and_no_verdict():
    target = {"claim": "Under 12 s.", "kind": "ratio", "metric": "wall_s", "of": "a"}
    target |= {"to_value": 12, "at_most": 1, "target": True}
    results = study(runs("e/a", 10, 10.5, 11), e=experiment("a", hypotheses=[target]))
    assert verdicts(results) == []
    (found,) = targets(results)
    assert target_words(found) == "Target open: Under 12 s. a: 10.5 s (8.66 s to 12.7 s, 3 rounds)."


def test_a_withdrawn_claim_says_why_and_has_no_verdict_without_runs():
    claim = {"kind": "ratio", "of": "a", "to": "b", "at_most": 1, "withdrawn": True}
    found = verdict([], **claim, note="Its rule failed.")
    assert (found.outcome, found.evidence[0]) == ("undecided", "Its rule failed.")
    assert verdict(runs("e/a", 9) + runs("e/b", 1), **claim, note="So.").outcome == "refuted"


def test_one_run_decides_counts_but_not_equal_times():
    jobs = [Job(name="1", wall_s=1, splits=9, reducers=4), Job(name="2", wall_s=1, splits=4)]
    records = runs("e/a", 10, jobs=jobs) + runs("e/b", 10)
    splits = {"kind": "equal", "of": "a", "to_metric": "job1.reducers"}
    assert verdict(records, metric="job2.splits", **splits).outcome == "supported"
    assert verdict(records, metric="splits", **splits).outcome == "refuted"
    assert verdict(records, kind="equal", of=["a", "b"]).outcome == "undecided"


@pytest.mark.parametrize(
    ("fields", "hypothesis", "reason"),
    [
        ({"machine": OTHER_MACHINE}, {"across_inputs": True}, "different machines"),
        ({"input": text(5)}, {}, "different inputs"),
        ({"status": "failed"}, {}, "e/b: failed"),
        ({}, {"metric": "physical_bytes"}, "Physical counter was not measured"),
        ({}, {"to": "c"}, "e/c: not run"),
        ({}, {"to": "other/a"}, "other/a is not part of this study"),
    ],
)
def test_what_cannot_be_compared_is_undecided(fields, hypothesis, reason):
    records = runs("e/a", 1) + runs("e/b", 100, **fields)
    found = verdict(records, **{"kind": "ratio", "of": "b", "to": "a", "at_least": 2} | hypothesis)
    assert found.outcome == "undecided"
    assert reason in found.evidence[0]


@pytest.mark.parametrize(
    ("hypothesis", "message"),
    [
        ({"metric": "wall"}, "no metric called 'wall'. Choose from: .*wall_s"),
        ({"metric": "job1.answer"}, "no metric called"),
        ({"of": ["a", "z"]}, "no configuration called 'z'. Choose from: a, b, c"),
        ({"of": [0, 1]}, "in quotes"),
        ({"of": "a"}, "two configurations"),
        ({"kind": "ratio", "to": "c"}, "at_least or at_most"),
        ({"to": ["a", "b", "c"]}, "one for each"),
        ({"within": 0.9}, "within"),
        ({"kind": "ratio", "to": "c", "at_least": 2, "within": 1.1}, "one bound is 1"),
        ({"withdrawn": True}, "needs a note"),
        ({"target": True}, "only a ratio"),
        ({"at_lest": 2}, "at_lest"),
    ],
)
def test_a_bad_hypothesis_is_refused_on_loading(hypothesis, message):
    with pytest.raises(GrambenchError, match=message):
        verdict([], **{"kind": "equal", "of": ["a", "b"]} | hypothesis)


def test_the_shipped_hypotheses_name_real_configurations():
    shipped = [load_experiment(path) for path in EXPERIMENTS.glob("*.yml")]
    known = {one.id_of(configuration) for one in shipped for configuration in one.configurations}
    claims = [claim for one in shipped for claim in one.hypotheses]
    named = {name for claim in claims for name in claim.of + (claim.to or []) if "/" in name}
    assert named and named <= known


def effects(times, figure, **likes):
    records = [run for name, t in times.items() for run in runs(f"e/{name}", t, t, t)]
    entries = [{"name": name, "like": likes.get(name)} for name in times]
    (view,) = views(study(records, e=experiment(configurations=entries, figures=[figure])))
    return [effect.words.partition(" (")[0] for effect in view.effects]


def test_each_step_is_set_against_the_one_before():
    times = {"z": 10, "a": 100, "b1": 20, "b2": 19.9, "unused": 80}
    words = effects(times, {"kind": "waterfall", "of": ["a", "b*", "z"]})
    assert words == ["5× faster", "1.01× faster", "1.99× faster"]


def test_a_partner_is_the_one_named_or_the_one_that_it_is_like_or_the_first():
    times = {"a": 10, "b": 20, "c": 60, "d": 80}
    words = effects(times, {"kind": "ratio", "to": {"d": "a"}}, c="b", d="b")
    assert words == ["2× slower", "3× slower", "8× slower"]


def test_advice_is_paired_as_its_hypothesis_is():
    claim = {"claim": "c", "kind": "ratio", "metric": "wall_s", "at_most": 1}
    plan = experiment("a", "b", "c", hypotheses=[claim | {"of": ["b", "c"], "to": "a"}])
    plan["findings"] = [{"kind": "advice", "about": "Following it"}]
    jobs = [Job(name="j", wall_s=1)]
    times = {"a": 40, "b": 10, "c": 5}
    records = [run for name, t in times.items() for run in runs(f"e/{name}", t, jobs=jobs)]
    assert list(advice_table(study(records, e=plan))["saving_s"]) == [30, 35]


@pytest.mark.parametrize("key", ["like", "grid"])
def test_defaults_refuse_what_only_a_configuration_can_have(key):
    plan = experiment("a")
    plan["defaults"][key] = "a"
    with pytest.raises(GrambenchError, match=f"`{key}` belongs to a configuration"):
        study([], e=plan)


def test_cautions_name_outliers_and_a_busy_machine():
    calm = runs("e/a", 10, 10.5, 11, busy_cores=0.1)
    assert cautions(study(calm, e=experiment("a", "b"))) == []
    busy, outlier = cautions(study(runs("e/b", 10, 10.2, 30, busy_cores=1.5)))
    assert "3 of 6 runs" in busy
    assert outlier.startswith("e/b has an outlier: 30 s")


def test_compare_marks_only_the_intervals_that_exclude_1(capsys):
    plan = experiment("a", "b", "c")
    study(runs("e/a", 10, 11, 12) + runs("e/b", 10, 11, 12) + runs("e/c", 1), "x", e=plan)
    later = runs("e/a", 11, 12, 13) + runs("e/b", 30, 33, 36)
    study(later + runs("e/c", 1, machine=OTHER_MACHINE), "y", e=plan)
    assert main(["compare", "x", "y"]) == 0
    a, b, c = [line for line in capsys.readouterr().out.splitlines() if "wall_s" in line]
    assert (
        a.endswith("no clear difference (1.13× faster to 1.35× slower, no common round)")
        and "*" not in a
    )
    assert b.endswith("* 3× slower (2.43 to 3.71, no common round)")
    assert c.endswith("(not like for like: different machines)")


def test_compare_names_the_keys_of_a_study(capsys):
    keyed = SETTING.model_copy(update={"settings": {"k": "1"}})
    study(runs("e/a", 10, 10, 10), "x", e=experiment("a"))
    study(runs("e/a", 30, 30, 30, setting=keyed), "y", keyed, e=experiment("a"))
    assert main(["compare", "x", "y"]) == 0
    said = capsys.readouterr().out
    assert said.count("with k=1.") == 1 and "* 3× slower" in said


def test_compare_leaves_out_what_only_one_study_has_run(capsys):
    plan = experiment("a", "b")
    study(runs("e/a", 10) + runs("e/b", 10, machine=OTHER_MACHINE), "x", e=plan)
    study(runs("e/a", 10), "y", e=plan)
    assert main(["compare", "x", "y"]) == 0
    said = capsys.readouterr().out
    assert "Only A has run 1 configuration: e/b\n" in said and said.count("e/b") == 1
    assert "like for like" not in said


def test_a_run_on_another_engine_decides_no_claim():
    records = runs("e/a", 1) + runs("e/b", 100, engine="native")
    found = verdict(records, kind="ratio", of="b", to="a", at_least=2)
    assert found.outcome == "undecided" and "e/b ran on native, not on" in found.evidence[0]


def test_compare_takes_two_records_but_not_one_of_each(capsys):
    for name, time, splits in (("a.json", 10, 60), ("b.json", 7, 1)):
        jobs = [Job(name="j", wall_s=time, splits=splits)]
        write_record(runs("e/a", time, jobs=jobs)[0], Path(name))
    assert main(["compare", "a.json", "b.json"]) == 0
    rows = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line}
    assert rows["wall_s"].endswith(
        "no clear difference (2.76× faster to 1.35× slower, noise assumed)"
    )
    assert rows["splits"].endswith("* 60× less")
    assert main(["compare", "a.json", "quick"]) == 2
