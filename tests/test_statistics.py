"""Ratios and their intervals, and how often the whole method errs on a simulated machine."""

import math
import random
from collections import Counter

import pytest
from grambench.analysis.noise import assumed_noise
from grambench.analysis.results import Pool, Results, Series, fair_ratio
from grambench.analysis.stats import Sample, ratio
from grambench.analysis.verdicts import verdicts
from grambench.formats.experiments import Experiment
from grambench.formats.folder import StudyFile
from grambench.formats.hypotheses import Claim
from grambench.study.rounds import worth_a_round
from scipy import stats
from test_report_support import MACHINE, OTHER_MACHINE, experiment, in_rounds, runs, study

WITH, WITHOUT = (10.0, 13.1, 11.4), (12.1, 15.6, 13.9)  # the example of docs/method.md
NORMAL = stats.norm.ppf(0.99)


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def b_to_a(records, metric="wall_s"):
    results = study(records, e=experiment("a", "b", "c", "d"))
    return fair_ratio(results["e/b"], results["e/a"], metric)


@pytest.mark.parametrize("paired", [True, False])
def test_with_two_configurations_the_intervals_are_those_of_scipys_own_tests(paired):
    logs = [list(map(math.log, side)) for side in (WITHOUT, WITH)]
    test = stats.ttest_rel(*logs) if paired else stats.ttest_ind(*logs)
    apart = runs("e/a", *WITH) + runs("e/b", *WITHOUT)
    found = b_to_a(in_rounds(a=WITH, b=WITHOUT) if paired else apart)
    assert [found.low, found.high] == pytest.approx(
        [*map(math.exp, test.confidence_interval(0.98))]
    )
    assert found.in_words() == (
        "1.21× slower (1.15 to 1.27, 3 rounds)"
        if paired
        else "no clear difference (1.24× faster to 1.8× slower, no common round)"
    )


def test_a_ratio_is_the_quotient_of_the_two_times_that_are_shown():
    results = study(in_rounds(a=(10, 11, 40), b=(20, 30)), e=experiment("a", "b"))
    a, b = results["e/a"], results["e/b"]
    assert fair_ratio(b, a).value == b.mean("wall_s") / a.mean("wall_s")


def test_a_single_run_has_the_noise_of_its_machines_other_long_runs():
    single = in_rounds(a=(319,), b=(3960,))
    noise = in_rounds(c=WITH, d=WITHOUT)
    elsewhere = runs("x/a", 10, 90, 30, machine=OTHER_MACHINE) + runs("x/b", 1, 4, 2)
    found = b_to_a(single + noise + elsewhere)
    assert str(found) == "12.4× (11.4 to 13.5, 1 round)"


@pytest.mark.parametrize(("metric", "deviation"), [("wall_s", 0.2), ("peak_rss_bytes", 0.05)])
def test_without_repeats_the_noise_is_assumed_and_that_is_said(metric, deviation):
    found = b_to_a(runs("e/a", 100) + runs("e/b", 500), metric)
    assert found.high / found.value == pytest.approx(math.exp(NORMAL * deviation * math.sqrt(2)))
    assert str(found).endswith(", noise assumed)")


def test_runs_outside_the_common_rounds_widen_the_interval_by_the_drift():
    later = runs("e/b", 13.8, sitting="another", round=4)
    found = b_to_a(in_rounds(a=WITH, b=WITHOUT) + later)
    assert found.rounds == 3 and found.value == pytest.approx(1.207, abs=0.001)
    assert 1.27 < found.high < 1.8


@pytest.mark.parametrize(
    ("rounds", "bound", "words"),
    [
        (1, 1, ""),
        (1, 1.2, "The next look at it is after 6 rounds."),
        (4, 1.207, "After 12 rounds, it is still too near its bound to call."),
    ],
)
def test_an_undecided_claim_says_what_comes_next(rounds, bound, words):
    claim = {"claim": "So.", "kind": "ratio", "metric": "wall_s", "of": "b", "to": "a"}
    plan = experiment("a", "b", hypotheses=[claim | {"at_least": bound}])
    (verdict,) = verdicts(study(in_rounds(a=WITH * rounds, b=WITHOUT * rounds), e=plan))
    assert verdict.needs == words


def test_counts_need_no_interval_and_a_time_of_nothing_decides_nothing():
    assert str(ratio(Sample((101,)), Sample((100,)))) == "1.01×"
    assert ratio(Sample((9999,)), Sample((10_000,))).in_words("more", "less") == "under 1% less"
    assert ratio(Sample((5,)), Sample((0,))).value == math.inf
    none, some = (Sample(one, noise=assumed_noise("wall_s")) for one in ((0, 1, 1), (9, 9, 9)))
    assert ratio(none, some).within(1, math.inf) is None


def test_one_name_can_stand_for_two_cpus_and_an_old_record_for_either():
    older, newer = (MACHINE.model_copy(update={"cpu_family": one}) for one in ("23", "25"))
    assert not older.may_be(newer) and older.may_be(MACHINE) and MACHINE.may_be(newer)


def simulated_study(truth: float, chance: random.Random, results, run) -> list[str]:
    """The verdicts on five pairs, of which the second is `truth` times as slow as the first.

    Only the machine is made up. It has 10% noise, drifts by 20% from round to round, and holds up
    one run in twenty by a fifth to a half.
    """
    results.series = {f"e/{side}{n}": Series(f"e/{side}{n}") for side in "ab" for n in range(5)}
    due, number = list(results.series), 0
    while due:
        pace, number = 100 * chance.lognormvariate(0, 0.2), number + 1
        for name in due:
            time = pace * chance.lognormvariate(0, 0.1) * (truth if "b" in name else 1)
            if chance.random() < 0.05:
                time *= chance.uniform(1.2, 1.5)
            update = {"wall_s": time, "round": number}
            results.series[name].records.append(run.model_copy(update=update))
        Pool(list(results.series.values()))
        due = worth_a_round(verdicts(results), lambda *_: 1, math.inf)
    return [verdict.outcome for verdict in verdicts(results)]


def shares(truth: float, bound: float, studies: int) -> Counter:
    claims = [
        Claim(claim="", kind="ratio", metric="wall_s", of=f"b{n}", to=f"a{n}", at_least=bound)
        for n in range(5)
    ]
    plan = Experiment.model_construct(name="e", hypotheses=claims)
    world = random.Random(0), Results("", StudyFile(), {"e": plan}, [], {}, []), *runs("e/a", 1)
    found = Counter(outcome for _ in range(studies) for outcome in simulated_study(truth, *world))
    return Counter({outcome: count / found.total() for outcome, count in found.items()})


def test_a_claim_that_lies_right_at_its_bound_gets_a_verdict_about_one_time_in_twenty():
    found = shares(1.5, 1.5, 200)
    assert 0.02 < found["supported"] + found["refuted"] <= 0.07


def test_a_third_more_time_is_nearly_always_found():
    found = shares(4 / 3, 1, 50)
    assert found["supported"] >= 0.9 and found["refuted"] == 0


def test_the_jitter_of_milliseconds_widens_no_other_interval():
    steady = [Series("a", runs("a", 0.34, 0.35, 0.36)), Series("b", runs("b", 1.12, 1.14, 1.16))]
    Pool([*steady, Series("c", runs("c", 0.007, 0.026, 0.009))])
    assert fair_ratio(*steady).high < 0.35
