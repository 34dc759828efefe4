"""Rounds, and a budget that goes where a claim is open. No real engine is timed."""

import random
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from grambench.analysis.results import read_results
from grambench.analysis.verdicts import verdicts
from grambench.cli import main
from grambench.notebook import Measurement
from grambench.study import notebooks, runner, whole
from grambench.system.workspace import SHARED


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """A clock, and in the place of every engine one that takes the time it is given."""
    monkeypatch.chdir(tmp_path)
    fake, chance = SimpleNamespace(now=0.0, seconds={}, stop_at=None), random.Random(0)

    def run_count(engine, run, record, check):
        if fake.stop_at and fake.now >= fake.stop_at:
            raise KeyboardInterrupt
        usual = fake.seconds.get(record.configuration.partition("/")[2], 10)
        record.status = "ok" if usual else "failed"
        record.wall_s = usual * chance.lognormvariate(0, 0.02)
        fake.now += record.wall_s

    def execute(notebook, copy, parameters, workspace, variables):
        with monkeypatch.context() as patch:
            for name, value in (variables | {SHARED: str(workspace.ledger)}).items():
                patch.setenv(name, value)
            Measurement(**parameters).run()

    monkeypatch.setattr(runner, "run_count", run_count)
    for module in (runner, whole):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: fake.now))
    monkeypatch.setattr(runner.Runner, "get_ready", lambda *_: None)
    monkeypatch.setattr(notebooks, "execute", execute)
    monkeypatch.setattr("grambench.report.build.build_report", Path)
    return fake


def experiment(name, configurations, *pairs, **defaults):
    claims = [
        {"claim": f"{a} is slower.", "kind": "ratio", "metric": "wall_s", "at_least": 1}
        | {"of": a, "to": b}
        for a, b in pairs
    ]
    data = {"question": "Which?", "hypotheses": claims}
    data["defaults"] = {"engine": "native", "job": "letters", "text": "a\n", **defaults}
    data["configurations"] = [{"name": one} for one in configurations]
    Path(f"{name}.yml").write_text(yaml.safe_dump(data))


def study(*words, code=0):
    assert main(["study", *words]) == code
    return read_results("quick")


def counts(results):
    return {one.name: len(one.ok) for one in results.series.values()}


def test_a_round_is_one_pass_over_an_experiment_in_random_order():
    experiment("one", "abcdefgh", ("a", "h"))
    results = study("one.yml", "--repeats", "4")
    assert verdicts(results)[0].checks[0].ratio.source == "4 rounds"
    orders = [[run.configuration for run in results.records if run.round == n] for n in range(1, 5)]
    assert all(sorted(order) == sorted(results.series) for order in orders)
    assert len(set(map(tuple, orders))) == 4
    assert all(run.stolen_s >= 0 and run.machine.vector_instructions for run in results.records)


def test_a_budget_goes_only_where_a_claim_is_open(machine, capsys):
    machine.seconds = {"a": 40, "b": 20, "c": 21, "d": 20}  # c is slower by just the margin
    experiment("e", "abcdx", ("a", "b"), ("c", "d"))
    results = study("e.yml", "--budget", "2h")
    assert counts(results) == {"a": 3, "b": 3, "c": 12, "d": 12, "x": 1}
    left = capsys.readouterr().out.partition("Left open")[2]
    assert "e/c against e/d" in left and "last look" in left and "e/a" not in left
    assert counts(study("e.yml", "--budget", "2h")) == counts(results)


def test_a_short_budget_decides_the_cheap_claim_and_the_next_one_goes_on(machine, capsys):
    machine.seconds = {"a": 120, "b": 100, "c": 15}
    experiment("e", "abcd", ("a", "b"), ("c", "d"))
    assert counts(study("e.yml", "--budget", "6m")) == {"a": 1, "b": 1, "c": 3, "d": 3}
    assert machine.now < 360
    assert re.search(r"\); its next look takes about 4\d\d s", capsys.readouterr().out)
    results = study("e.yml", "--budget", "1h")
    assert counts(results)["a"] in (3, 6) and counts(results)["c"] == 3
    assert {one.outcome for one in verdicts(results)} == {"supported"}
    assert "No claim is left open." in capsys.readouterr().out


def test_a_budget_also_limits_the_first_runs(capsys):
    experiment("e", "abcd")
    assert sum(counts(study("e.yml", "--budget", "15s")).values()) == 2
    assert "before 2 configurations had a run" in capsys.readouterr().out


def test_a_claim_on_estimates_is_summed_up_like_any_other(capsys):
    experiment("e", ["a1", "a2", "b"])
    claim = {"claim": "Near.", "kind": "ratio", "metric": "wall_s", "at_most": 1, "within": 1}
    more = {
        "estimates": [{"name": "mean", "of": "a?"}, {"name": "base", "of": "b"}],
        "hypotheses": [claim | {"of": "mean", "to": "base"}],
    }
    Path("e.yml").write_text(yaml.safe_dump(yaml.safe_load(Path("e.yml").read_text()) | more))
    study("e.yml", "--budget", "1h")
    said = capsys.readouterr().out
    assert "undecided  e: Near." in said and "so raise --repeats" in said


def test_the_summary_says_what_keeps_a_claim_from_a_verdict(machine, capsys):
    machine.seconds = {"b": 0}
    experiment("e", "ab", ("a", "b"))
    study("e.yml", code=1)
    assert "undecided  e: a is slower. (e/b: failed)" in capsys.readouterr().out


def test_a_round_that_an_interrupt_cut_short_is_made_up_for(machine):
    machine.seconds, machine.stop_at = {"a": 20}, 35
    experiment("e", "ab", ("a", "b"))
    assert sorted(counts(study("e.yml", "--budget", "1h", code=130)).values()) == [1, 2]
    machine.stop_at = None
    results = study("e.yml", "--budget", "1h")
    assert sorted(counts(results).values()) == [3, 4]
    assert verdicts(results)[0].checks[0].ratio.source == "3 rounds"


def test_a_budget_does_not_repeat_what_fails_or_is_too_long(machine):
    machine.seconds = {"a": 0, "c": 100, "d": 90}
    experiment("e", "abcd", ("a", "b"), ("c", "d"))
    assert len(study("e.yml", "--budget", "9h", "--once-beyond", "95", code=1).records) == 4


@pytest.mark.parametrize("text", ["2", "0h", "-1m", "h", "2 weeks", "nanh", "infs"])
def test_a_budget_is_a_time_with_its_unit(text, capsys):
    with pytest.raises(SystemExit):
        main(["study", f"--budget={text}"])
    assert "a time such as 90s, 30m or 2h" in capsys.readouterr().err
