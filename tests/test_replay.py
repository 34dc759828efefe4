"""The replay, on runs whose answers can be worked out by hand."""

import math

import pytest
from grambench.analysis import scaling
from grambench.analysis.replay import Workers, replay_of
from grambench.errors import GrambenchError
from grambench.formats.records import Job, Task
from grambench.report.views import views
from test_report_support import OTHER_MACHINE, charts, experiment, runs, study, text

MB = 1_000_000
ONE_CORE = {"job": "letters", "workers": 1, "worker_cores": 1}


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def job(maps, reducers, shuffled=0, **fields):
    """Tasks are (start, end) or (start, end, node, bytes). A JVM takes 2 s to start."""
    tasks = [
        Task(attempt="a", kind=kind, status="succeeded", **dict(zip(keys, task, strict=False)))
        for keys in [("start_s", "end_s", "node", "input_bytes")]
        for kind, own in (("map", maps), ("reduce", reducers))
        for task in own
    ]
    counters = {"Framework": {"Reduce shuffle bytes": shuffled}}
    times = {"wall_s": 0, "queue_s": 1, "launched_s": 3}
    return Job(name="j", tasks=tasks, counters=counters, **times, **fields)


def run(name="e/a", seconds=62, size=100 * MB, jobs=None, **fields):
    """10 s without tasks, a map of 2 + 40 s, and a reducer of 2 + 8 s that gets 50 MB."""
    jobs = jobs or [job([(4, 46)], [(46, 56)], 50 * MB)]
    return runs(name, seconds, input=text(size), jobs=jobs, **{"options": ONE_CORE} | fields)[0]


@pytest.mark.parametrize(
    ("size", "on", "seconds"),
    [
        (100, Workers(1, 1), 62),
        (200, Workers(1, 1), 10 + 2 * 42 + 18),  # two blocks, so two maps
        (100, Workers(2, 1), 10 + 22 + 6),
        (100, Workers(1, 2, 5 * MB), 10 + 22 + 6),  # nothing leaves the one worker
        (100, Workers(2, 1, 5 * MB), 10 + 22 + 2.5 + 6),  # each fetches 12.5 MB from the other
        (400, Workers(4, 1, 5 * MB), 10 + 42 + 7.5 + 10),
    ],
)
def test_the_worked_example(size, on, seconds):
    assert replay_of(run()).seconds(size * MB, on) == pytest.approx(seconds)


def test_one_task_gains_nothing_from_more_cores():
    assert replay_of(run()).seconds(100 * MB, Workers(8, 1), maps=1, reducers=1) == 62


def test_tasks_that_shared_a_core_are_not_counted_twice():
    def work(*nodes, **options):
        jobs = [job([(4, 24, node) for node in nodes], [(10, 25)])]
        return replay_of(run(jobs=jobs, options=options)).maps.work_s

    assert work(*"aaaa") == 2 * 20 - 4 * 2  # the machine has two cores
    assert work(*"ab", workers=2, worker_cores=1) == 2 * 20 - 2 * 2
    assert work(*"aa", workers=2, worker_cores=1) == 20 - 2 * 2


def test_waiting_failed_attempts_and_later_jobs_do_not_grow_with_the_text():
    first, second = job([(4, 46)], [(5, 47)], shuffled=300), job([(4, 7)], [(7, 10)])
    first.tasks.append(Task(attempt="b", kind="map", status="killed", start_s=4, end_s=40))
    replay = replay_of(run(seconds=69, jobs=[first, second]))
    assert replay.seconds(1000 * MB, Workers(1, 1), maps=1) == pytest.approx(20 + 402 + 1 + 6)


def test_the_fullest_reducer_ends_the_job():
    reducers = [(46, 78, "a", 30 * MB), (46, 58, "b", 10 * MB)]
    replay = replay_of(run(seconds=84, jobs=[job([(4, 46)], reducers, 40 * MB)]))
    assert replay.seconds(100 * MB, Workers(2, 1), maps=1) == pytest.approx(84)


def test_runs_without_tasks_of_their_own_have_no_replay():
    for jobs in ([Job(name="j", wall_s=1)], [job([(4, 5)], [(5, 6)], uber=True)]):
        assert replay_of(run(jobs=jobs)) is None


def looked_at(records, **figure):
    own = [{"name": name} for name in "abcd"] + [{"name": "other", "combiner": False}]
    own.append({"name": "core", "engine": "native"})
    results = study(records, e=experiment(configurations=own, figures=[figure | {"name": "f"}]))
    return views(results)[0], charts(results)["f"]


def test_a_check_knows_nothing_of_its_targets_times_and_pairs_only_like_with_like():
    two = {"options": ONE_CORE | {"workers": 2}, "jobs": [job([(0, 1)] * 2, [(1, 2)] * 2)]}
    records = [run(), run("e/b", 50, **two), run("e/c", size=150 * MB)]
    records += [run("e/d", size=400 * MB, machine=OTHER_MACHINE), run("e/other", size=400 * MB)]
    view, chart = looked_at(records, kind="replay")
    (check,) = scaling.checks(view.series)
    assert (check.predicted_s, check.miss) == pytest.approx((38, -0.24))
    assert "24% at worst" in chart.caption and "0 of 1 checks are within 20%" in chart.caption


def core(seconds):
    return runs("e/core", seconds, engine="native", input=text(100 * MB))


def test_how_many_workers_and_how_much_text():
    # 100 MB cost a worker 48 s, 1.5 s for starting maps, and at 10 MB/s nearly 5 s of network.
    view, chart = looked_at([run(), *core(5)], kind="projection", network="10MB")
    (race,) = scaling.races(view.series, view.figure.network)
    assert race.break_even(10) == race.break_even(12, 0.2) == math.inf
    assert max(race.break_even(11), race.break_even(13, 0.2)) < math.inf
    # On 22 workers: 14 s of start-up, against a gain of 5 - (48 + 5 * 21 / 22) / 22 s per 100 MB.
    assert race.break_even(22) == pytest.approx(538 * MB, rel=0.011)
    assert "its error is unknown" in chart.caption


def test_it_may_never_win():
    view, _ = looked_at([run(), *core(0.001)], kind="projection")
    (race,) = scaling.races(view.series, view.figure.network)
    assert race.break_even(10_000) == math.inf


def test_a_run_that_is_mostly_start_up_predicts_nothing():
    brief = run(jobs=[job([(4, 7)], [(7, 9)])])
    caption = looked_at([brief, *core(5)], kind="projection")[1].caption
    assert "too small to predict from" in caption


def test_on_the_cluster_and_the_input_of_others():
    theirs = {"workers": 4, "network": "5MB", "reported_by": "They"}
    view, chart = looked_at([run()], kind="elsewhere", reported={"a": [139, "500MB"]}, **theirs)
    found = scaling.elsewhere(scaling.played(view.series)[0], view.figure, [139, 500 * MB])
    assert found.predicted_s == pytest.approx(10 + 52 + 9.375 + 12)
    assert chart.figure.axes[0].texts[0].get_text() == "83.4 s predicted, 139 s reported"
    with pytest.raises(GrambenchError, match="network"):
        looked_at([], kind="elsewhere", network=0)
