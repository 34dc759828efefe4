"""Ratios and their intervals, and how often the whole method errs on a simulated machine."""

import math
import random
from collections import Counter

import pytest
from grambench.formats.experiments import Experiment
from grambench.formats.hypotheses import Claim
from grambench.report.analysis.questions import of_claims
from grambench.report.analysis.results import Results, Series, fair_ratio
from grambench.report.analysis.stats import Sample, ratio
from grambench.report.analysis.verdicts import verdicts
from grambench.study.rounds import rounds, worth_a_round
from scipy import stats
from test_report_support import MACHINE, SETTING, experiment, in_rounds, runs, study

WITH, WITHOUT = (10.0, 13.1, 11.4), (12.1, 15.6, 13.9)  # the example of docs/statistics.md


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def b_to_a(records, metric="wall_s"):
    results = study(records, e=experiment("a", "b", "c"))
    return fair_ratio(results["e/b"], results["e/a"], metric)


@pytest.mark.parametrize("paired", [True, False])
def test_the_intervals_are_those_of_scipys_own_tests(paired):
    logs = [list(map(math.log, side)) for side in (WITHOUT, WITH)]
    test = stats.ttest_rel(*logs) if paired else stats.ttest_ind(*logs, equal_var=False)
    apart = runs("e/a", *WITH) + runs("e/b", *WITHOUT)
    found = b_to_a(in_rounds(a=WITH, b=WITHOUT) if paired else apart)
    assert [found.low, found.high] == pytest.approx(
        [*map(math.exp, test.confidence_interval(0.98))]
    )
    assert found.in_words() == (
        "1.21× slower (1.15 to 1.27, 3 rounds)"
        if paired
        else "1.21× slower or the same (0.807 to 1.8, unpaired)"
    )


def needs(records, of="b", **bounds) -> str:
    claim = {"claim": "So.", "kind": "ratio", "metric": "wall_s", "of": of, "to": "a", **bounds}
    (verdict,) = verdicts(study(records, e=experiment("a", "b", "c", hypotheses=[claim])))
    assert verdict.needs in verdict.evidence or verdict.outcome != "undecided"
    return verdict.needs


@pytest.mark.parametrize(
    ("bounds", "words"),
    [
        ({"at_least": 1}, ""),
        ({"at_least": 1.17}, "It needs about 3 more rounds."),
        ({"at_least": 1.19}, "It needs about 9 more rounds."),
        ({"at_most": 1.19}, "It needs about 9 more rounds."),
        ({"at_least": 1.2}, "It needs about 26 more rounds. A budget adds none beyond 12 in all."),
        ({"at_least": 1.2067}, "It lies so near its bound that it needs over 1,000 more rounds."),
    ],
)
def test_an_undecided_claim_says_how_many_more_rounds_it_needs(bounds, words):
    assert needs(in_rounds(a=WITH, b=WITHOUT), **bounds) == words


@pytest.mark.parametrize(("shift", "more"), [(1.02, 26), (0.965, 3)])
def test_support_waits_for_the_closest_comparison_and_refutation_for_the_clearest(shift, more):
    # Against 1.2, b is 1.207. This c is at 1.23 or, below the bound, at 1.16.
    other = tuple(time * shift for time in WITHOUT)
    found = needs(in_rounds(a=WITH, b=WITHOUT, c=other), ["b", "c"], at_least=1.2)
    assert found.startswith(f"It needs about {more} more")


def test_without_pairs_a_claim_needs_at_least_its_first_look():
    assert needs(runs("e/a", *WITH), at_least=1) == "It needs runs that can be compared."
    found = needs(runs("e/b", *WITHOUT), at_least=1)
    assert found == "It needs at least 3 more rounds, side by side."


def test_a_round_that_was_cut_short_gives_no_pair():
    later = runs("e/b", 500, sitting="another", round=4)
    found = b_to_a(in_rounds(a=(*WITH, 1), b=WITHOUT) + later)
    assert str(found) == "1.21× (1.15 to 1.27, 3 rounds)"


def test_counts_need_no_interval_and_a_time_of_nothing_decides_nothing():
    assert str(ratio(Sample((101,), exact=True), Sample((100,), exact=True))) == "1.01×"
    assert ratio(Sample((5,), exact=True), Sample((0,), exact=True)).value == math.inf
    assert ratio(Sample((0, 1, 1)), Sample((9, 9, 9))).within(1, math.inf) is None


@pytest.mark.parametrize(
    ("others", "band"), [((), 2), ((10, 11), 2), ((10, 40), 8), ((0.001, 0.004), 2)]
)
def test_a_single_run_decides_only_far_beyond_the_studys_drift(others, band):
    found = b_to_a(runs("e/a", 100) + runs("e/b", 500) + runs("e/c", *others))
    assert (found.low, found.high) == pytest.approx((5 / band, 5 * band))


def test_memory_needs_no_floor_of_two_times():
    records = runs("e/a", 1, peak_rss_bytes=100) + runs("e/b", 1, peak_rss_bytes=130)
    assert b_to_a(records, "peak_rss_bytes").differs


def test_one_name_can_stand_for_two_cpus_and_an_old_record_for_either():
    older, newer = (MACHINE.model_copy(update={"cpu_family": one}) for one in ("23", "25"))
    assert not older.may_be(newer) and older.may_be(MACHINE) and MACHINE.may_be(newer)


def simulated_study(truth: float, noise: float, chance: random.Random, results, run) -> str:
    """The verdict on "b is slower than a". Only the machine is made up.

    Its speed wanders by 1% from run to run and by 20% between rounds, and one run in twenty is
    held up by a fifth to a half.
    """
    results.series = {name: Series(name) for name in ("e/a", "e/b")}
    pace, number, look = 1.0, 0, 1
    while number < look:
        for names in rounds(list(results.series), [("e/a", "e/b")], chance):
            pace, number = pace * chance.lognormvariate(0, 0.2), number + 1
            for name in names:
                pace *= chance.lognormvariate(0, 0.01)
                time = pace * chance.lognormvariate(0, noise) * (truth if name == "e/b" else 1)
                time *= chance.uniform(1.2, 1.5) if chance.random() < 0.05 else 1
                update = {"wall_s": time, "round": number}
                results.series[name].records.append(run.model_copy(update=update))
        if number == look:
            for question in worth_a_round(of_claims(results), lambda *_: 1, math.inf):
                look = question.next_look
    assert number in (3, 6, 12)
    return verdicts(results)[0].outcome


def shares(truth: float, noise: float, studies: int) -> Counter:
    claim = Claim(claim="", kind="ratio", metric="wall_s", of="b", to="a", at_least=1)
    plan = Experiment.model_construct(name="e", hypotheses=[claim])
    world = random.Random(0), Results("", SETTING, {"e": plan}, [], {}, []), *runs("e/a", 1)
    found = Counter(simulated_study(truth, noise, *world) for _ in range(studies))
    return Counter({outcome: count / studies for outcome, count in found.items()})


def test_twins_get_a_verdict_in_at_most_one_study_of_twenty():
    found = shares(1, 0.05, 2000)
    assert 0.01 < found["supported"] + found["refuted"] <= 0.05


def test_a_fifth_is_found_in_four_studies_of_five():
    found = shares(1.2, 0.05, 500)
    assert found["supported"] >= 0.8 and found["refuted"] == 0
