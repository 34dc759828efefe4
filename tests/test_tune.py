"""`tune`. The search runs on real Hadoop, or on made-up times where its decisions are tested."""

import shlex
import time
from pathlib import Path

import pytest
from grambench.advice.explain import explain_record
from grambench.cli import main
from grambench.engines.own.streaming import StreamingEngine
from grambench.formats.folder import StudyFolder
from grambench.formats.records import Job, Record
from grambench.system.measure import Usage
from scratch import write
from test_check import TOP
from test_report_support import runs

WORDS = ["tune", "examples/word_count.py", "-i", "books"]


@pytest.fixture(autouse=True)
def with_books(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({f"books/{n}.txt": f"red fox {n}\nred hen {n % 3}\n" for n in range(40)})


@pytest.fixture
def made_up(monkeypatch):
    """In Hadoop's place: `seconds` and `answer` of the options. The clock moves by each run."""
    world = {"seconds": lambda options: 10, "answer": lambda options: "a\t1\n", "clock": 0}
    real_time = time.time

    def run(engine, run):
        wall_s, options = world["seconds"](run.options), run.options
        world["clock"] += wall_s
        (run.output / "part-00000").write_text(f'"x"\t{len(world["answer"](options))}\n')
        counters = {"all": {"Map output records": 10, "Reduce shuffle bytes": 10**7}}
        job = Job(name="job", wall_s=wall_s, counters=counters, settings=options["settings"])
        job.splits, job.reducers = 2 if options.get("pack") else 40, options.get("reducers", 1)
        run.jobs.append(job)
        return Usage(wall_s, wall_s, 1000)

    monkeypatch.setattr(StreamingEngine, "run", run)
    monkeypatch.setattr(time, "time", lambda: real_time() + world["clock"])
    monkeypatch.setattr("grambench.count.run.busy_cores", lambda: world.get("busy", 0))
    monkeypatch.setattr("grambench.advice.facts.Facts.slots", 2)
    monkeypatch.setattr("grambench.report.build.build_report", Path)
    return world


def tune(capsys, *more):
    assert main([*WORDS, *more]) == 0
    return capsys.readouterr().out


def ran():
    return [run.configuration[5:] for run in StudyFolder("tune-word_count").records()]


def test_it_keeps_what_helps_drops_what_changes_the_answer_and_confirms(made_up, capsys):
    made_up["seconds"] = lambda o: (5 if o.get("pack") else 20) / o.get("reducers", 1)
    made_up["answer"] = lambda o: "a" * o.get("reducers", 1)
    said = tune(capsys)
    assert ran()[:2] == ["untuned", "try.pack"]
    assert sorted(ran()[-6:]) == ["step-0"] * 3 + ["step-1"] * 3
    assert "Dropped: 2 reducers. It changed the answer." in said and "CPU time" not in said
    assert "Tuned, the job is 4× faster (4 to 4, 3 rounds)" in said
    assert "  grambench job examples/word_count.py -i books --pack --split-size " in said
    before = ran()
    assert tune(capsys) == said and ran() == before


def test_a_lucky_run_of_the_search_is_no_gain(made_up, capsys):
    times = iter([20, 10])
    made_up["seconds"], made_up["busy"] = lambda options: next(times, 20), 1.5
    said = tune(capsys, "--budget", "1h")
    assert "Nothing helped for sure" in said and "grambench job" not in said and "CPU time" in said


def test_a_job_that_is_tuned_already(made_up, capsys):
    assert "Nothing helped." in tune(capsys, "--pack")
    assert not [name for name in ran() if name.startswith("step")]


def test_it_keeps_to_its_budget_and_goes_on_from_there(made_up, capsys):
    made_up["seconds"] = lambda options: 20 if options.get("pack") else 40
    said = tune(capsys, "--budget", "200s")
    assert made_up["clock"] <= 200 and "The budget left no time to try" in said
    said = tune(capsys)
    assert "no time" not in said and "2× faster (2 to 2, 3 rounds)" in said
    assert ran().count("untuned") == ran().count("try.pack") == 1


@pytest.mark.slow
def test_on_hadoop_the_command_that_it_gives_has_the_same_answer(grambench):
    write({"top.py": TOP})
    said = grambench("tune", "top.py", "-i", "books").stdout
    assert "Tuned, the job is" in said and "pack the files" in said
    command = shlex.split(said.partition("\n  grambench ")[2].splitlines()[0])
    assert grambench(*command).stdout == '-80\t"red"\n-40\t"fox"\n'
    assert Path("figures/tune-top/waterfall.pdf").exists()


@pytest.mark.parametrize(
    ("left", "protocol", "kinds"),
    [
        (10**4, "json", {"no-in-mapper-combiner", "json-protocol"}),
        (10**4, None, {"no-in-mapper-combiner"}),
        (95 * 10**5, None, {"idle-combiner"}),
    ],
)
def test_advice_that_takes_a_change_of_code(left, protocol, kinds):
    counters = dict.fromkeys(["Map output records", "Combine input records"], 10**7)
    counters |= dict.fromkeys(["Combine output records", "Reduce input records"], left)
    job = Job(name="job", wall_s=100, splits=2, reducers=1, counters={"all": counters})
    job.protocol = protocol
    fields = {"engine": "mine", "cluster": "embedded", "options": {"program": "mrjob"}}
    record: Record = runs("e/a", 100, jobs=[job], **fields)[0]
    assert {advice.kind for advice in explain_record(record).advice} == kinds


def test_it_names_a_change_whose_gain_the_new_runs_do_not_show(made_up, capsys):
    luck = iter([2])

    def seconds(options):
        usual = 5 if options.get("pack") else 20
        return next(luck, usual) if options.get("reducers", 1) > 1 else usual

    made_up["seconds"] = seconds
    said = tune(capsys, "--budget", "1h")
    assert "Tuned, the job is 4× faster" in said
    assert "showed no clear gain of their own: 2 reducers." in said
