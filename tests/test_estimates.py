"""Estimates: the mean of several configurations, and their line extended."""

import math
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from grambench.analysis.comparison import Comparison
from grambench.analysis.estimates import mean_of, on_their_line
from grambench.analysis.noise import Noise, Spread
from grambench.analysis.stats import Sample, ratio
from grambench.analysis.verdicts import verdicts
from grambench.errors import GrambenchError
from grambench.formats.experiments import load_experiment
from grambench.report.findings import findings
from test_report_support import OTHER_MACHINE, charts, experiment, runs, study, text

SETTINGS = Path(__file__).parent.parent / "experiments/ngram-settings.yml"
NOISE = Noise(Spread(0.05, 1000), Spread(0.05, 1000))


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("estimate", "truth"),
    [(mean_of, 200), (lambda samples: on_their_line(samples, [1, 3, 7], 30), 1550)],
    ids=["mean", "line"],
)
def test_the_interval_holds_the_truth_as_often_as_it_says(estimate, truth):
    chance, held = random.Random(1), 0
    for _ in range(2000):
        times = [seconds * math.exp(chance.gauss(0, 0.05)) for seconds in (100, 200, 400)]
        found = ratio(estimate([Sample((time,), noise=NOISE) for time in times]), Sample((truth,)))
        held += found.low <= 1 <= found.high
    assert 0.965 < held / 2000 < 0.99


def extended(**fields):
    records = [run for n in (1, 2) for run in runs(f"e/s{n}", *[5 + 10 * n] * 2, input=text(n))]
    records += runs("e/big", 20, 21, input=text(20), **fields)
    claim = {"claim": "Ten.", "kind": "ratio", "metric": "wall_s", "at_least": 5}
    declared = {
        "estimates": [{"name": "far", "of": "s?", "at": "big"}],
        "hypotheses": [claim | {"of": "far", "to": "big"}],
        "findings": ["It would take {time far}."],
        "figures": [{"name": "f", "kind": "ratio", "of": "far", "to": "big"}],
    }
    return study(records, e=experiment("s1", "s2", "big", **declared))


def test_a_line_stands_in_for_a_run_and_says_so():
    results = extended()
    assert [one.line for one in findings(results, "e")] == ["It would take 205 s."]
    (verdict,) = verdicts(results)
    assert verdict.outcome == "supported" and "e/far = 205 s (estimated)" in verdict.evidence[0]
    assert verdict.configurations == ["e/s1", "e/s2", "e/big"]
    assert charts(results)["f"] and "e/far" not in results.series


def test_no_line_reaches_across_machines():
    results = extended(machine=OTHER_MACHINE)
    assert verdicts(results)[0].outcome == "undecided" and findings(results, "e") == []


@pytest.mark.parametrize(
    ("estimate", "words"),
    [({"name": "a", "of": "b"}, "called a too"), ({"name": "c", "of": "x*"}, "no configuration")],
)
def test_a_wrong_estimate_is_refused(estimate, words):
    with pytest.raises(GrambenchError, match=words):
        study([], e=experiment("a", "b", estimates=[estimate]))


def test_the_shipped_design_mixes_up_no_effect_with_another_or_with_a_pair():
    configurations = load_experiment(SETTINGS).configurations
    for three in combinations(range(7), 3):
        seen = Counter(tuple(one.name[place] for place in three) for one in configurations)
        assert list(seen.values()) == [2] * 8
    keys = ["mapreduce.map.output", "sort.mb", "mapreduce.job.reduce", "minspills", "inmemory"]
    for one in configurations:
        on = [one.combiner, one.partition, *(key in str(one.settings) for key in keys)]
        assert "".join(str(int(bool(value))) for value in on) == one.name


def test_the_design_finds_each_effect_beside_a_large_one():
    def seconds(name):
        return 100 * (0.8 if name[0] == "1" else 1) * (3 if name[1] == "1" else 1)

    names = [one.name for one in load_experiment(SETTINGS).configurations]
    records = [r for n in names for r in runs(f"e/{n}", seconds(n), engine="hadoop-java")]
    results = study(records, e=SETTINGS)
    found = [
        Comparison(results[f"e/with-{name}"], results[f"e/without-{name}"]).ratio.value
        for name in ("combiner", "letter", "snappy")
    ]
    assert found == pytest.approx([0.8, 3, 1])
