"""Our targets and the trials of `explain`, judged on the appendix's runs. Nothing is timed here."""

import shlex
from pathlib import Path

import pytest
from grambench.advice.explain import explain_record
from grambench.analysis.comparison import SUPPORTED
from grambench.analysis.results import read_results
from grambench.analysis.verdicts import judged
from grambench.report.advice_trials import first_advice, trials
from grambench.units import parse_size

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parent.parent
KINDS = {
    "tiny-splits",
    "repeated-spills",
    "missing-combiner",
    "no-in-mapper-combiner",
    "skewed-reducers",
    "single-reducer",
    "start-up",
}
# Those that were missed, or are still open. docs/speed.md shows them too.
NOT_MET = {
    "With AVX2, letters on one thread take at most 3 times the time of cat.",
    "With AVX-512, letters on one thread take at most 1.8 times the time of cat.",
    "For 1-grams, ClickHouse takes at least 4 times as long on two threads.",
    "For 3-grams, ClickHouse takes at least 7 times as long on two threads.",
    "For 5-grams, ClickHouse takes at least 7 times as long on two threads.",
    "For 1-grams, Hadoop with native tasks takes at most 2.5 times as long as one native core.",
    "For 3-grams, Hadoop with native tasks takes at most 2 times as long as one native core.",
    "Counting letters on one thread takes at most 2 times the time of cat.",
    "For 3- and 5-grams, ClickHouse takes at least 7 times as long on two threads.",
    "Following the first rule on repeated spills helps, also without a combiner.",
    "Following the first rule on a single reducer helps, with Streaming on two cores.",
    "With Java tasks, the advice on a single reducer helps.",
}


@pytest.fixture(scope="module")
def appendix():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        return read_results("appendix")


def outcomes(appendix) -> dict[str, str]:
    names = ("speed", "peers", "peers-java", "advice")
    every = [one for name in names for one in judged(appendix, name)]
    return {one.hypothesis.claim: one.outcome for one in every}


def test_all_other_targets_are_met_and_all_other_advice_helps(appendix):
    assert {claim for claim, word in outcomes(appendix).items() if word != SUPPORTED} == NOT_MET


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="not met: see docs/speed.md")
@pytest.mark.parametrize("claim", sorted(NOT_MET))
def test_it_is_met(appendix, claim):
    assert outcomes(appendix)[claim] == SUPPORTED


def options_of(advice) -> dict:
    """The options that a record would have after these flags."""
    names = {"-r": "reducers", "--cluster": "cluster", "--engine": "engine"}
    options = {}
    for flag, *value in map(shlex.split, advice.options):
        if flag == "-D":
            options |= [value[0].split("=")]
        elif flag == "--split-size":
            options["split_bytes"] = str(parse_size(value[0]))
        else:
            options[names.get(flag, flag[2:].replace("-", "_"))] = value[0] if value else "True"
    return options


def test_each_kind_of_advice_was_followed_to_the_letter(appendix):
    found = trials(appendix)
    assert {first_advice(trial.to).kind for trial in found} == KINDS
    for trial in found:
        run = trial.of.typical
        had = run.options | run.options.get("settings", {})
        had |= {"engine": run.engine, "cluster": run.cluster}
        assert (
            options_of(first_advice(trial.to)).items()
            <= {k: str(v) for k, v in had.items()}.items()
        )


def kinds_drawn(series) -> list[set[str]]:
    assert len(series.ok) >= 3, series.id
    return [{advice.kind for advice in explain_record(run).advice} for run in series.ok]


def test_every_ailing_run_draws_its_advice_and_no_run_of_its_healthy_twin_does(appendix):
    """The twins are those of the hypotheses, which were stated before the runs."""
    found = trials(appendix)
    claims = appendix.experiments["advice"].hypotheses
    assert len(found) == sum(len(claim.of) for claim in claims if not claim.withdrawn)
    for trial in found:
        kind, ailing, twin = first_advice(trial.to).kind, trial.to, trial.of
        # A known miss, in docs/speed.md: one run took over twice the assumed start-up.
        missed = sum(kind not in kinds for kinds in kinds_drawn(ailing))
        assert missed == (ailing.id == "advice/one-book-embedded"), ailing.id
        # Once it is healthy, a job of this size on Hadoop may be mostly start-up.
        allowed = {"start-up"} if twin.typical.jobs else set()
        if twin.name == "java-small-files-followed":  # its textbook mapper is a second ailment
            allowed |= {"no-in-mapper-combiner", "repeated-spills"}
        assert all(kinds <= allowed for kinds in kinds_drawn(twin)), twin.id
