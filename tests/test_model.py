"""The model of scaling, on runs whose answers can be worked out by hand."""

import math
from statistics import median

import pytest
from grambench.analysis import scaling
from grambench.analysis.calibration import calibrate, straight, timed
from grambench.analysis.model import Line, Model, Work, Workers, machines
from grambench.errors import GrambenchError
from grambench.formats.records import Job, Task
from grambench.notebook import Report
from grambench.report.fits import crossings, fits
from grambench.report.prior_work.earlier_tests import earlier_checks
from grambench.report.views import views
from test_report_support import OTHER_MACHINE, charts, experiment, runs, study, text

MB = 1_000_000
# The example of docs/scaling.md: 10 s outside the tasks, 2 s to start one, 50 MB/s on a core.
MODEL = Model(fixed_s=10, start_s=2, map_s=1 / (50 * MB))


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("maps", "on", "seconds"),
    [
        (4, machines(4, 2, 10 * MB, math.inf), 10 + (2 + 25) + 2),  # the disks are the limit
        (4, machines(4, 2, 150 * MB, math.inf), 10 + (2 + 5) + 2),  # the cores are
        (4, machines(2, 2, 150 * MB, math.inf), 10 + 2 * (2 + 5) + 2),  # the master: 3, then 1
        (4, machines(2, 4, 10 * MB, math.inf), 10 + (2 + 50) + 2),  # two maps share each disk
        (4, Workers(4, cores=2, disk=10 * MB), 10 + (4 + 25) + 2),  # two share each core
        (1, Workers(8, cores=8), 10 + (2 + 20) + 2),  # one task gains nothing from more cores
    ],
)
def test_the_worked_examples(maps, on, seconds):
    assert MODEL.seconds(Work(1000 * MB, maps, 1), on) == pytest.approx(seconds)


def test_reducers_wait_for_what_other_workers_send():
    model, work = Model(0, 0, shuffled=0.5), Work(400 * MB, 4, 4)
    assert model.seconds(work, Workers(4, 4, network=5 * MB)) == pytest.approx(37.5 / 5)
    assert model.seconds(work, Workers(1, 4, network=5 * MB)) == 0


def test_a_line_overtakes_another_only_with_a_better_rate():
    assert Line(20, 0.25).overtakes(Line(0, 0.5)) == 80
    assert Line(20, 0.5).overtakes(Line(0, 0.5)) == math.inf
    assert straight([(10, 25), (30, 35)]) == pytest.approx((20, 0.5))
    assert straight([(10, 20), (30, 21)]) == (20.5, 0)  # noise is no rate
    assert straight([(10, 1), (30, 9)]) == (0, 0.25)


def job(maps, reducers, **fields):
    """A task is its start, its end and the bytes that it read."""
    tasks = [
        Task(attempt="a", kind=kind, status="succeeded", start_s=start, end_s=end, input_bytes=size)
        for kind, own in (("map", maps), ("reduce", reducers))
        for start, end, size in own
    ]
    return Job(name="j", wall_s=0, tasks=tasks, **fields)


def on_workers(name, megabytes, workers, disk=None, slower=1, **fields):
    """A run as MODEL has it, on a machine with two cores."""
    share, crowding = megabytes * MB / workers, max(1, workers / 2)
    maps_s = 2 * crowding + max(share / (disk or math.inf), share / (50 * MB) * crowding)
    jobs = [job([(4, 4 + maps_s, int(share))] * workers, [(4 + maps_s, 6 + maps_s, 0)])]
    options = {"job": "letters", "workers": workers} | ({"disk": disk} if disk else {})
    seconds, source = (12 + maps_s) * slower, text(megabytes * MB)
    return runs(f"e/{name}", seconds, input=source, jobs=jobs, options=options, **fields)[0]


def on_a_core(name, megabytes, seconds, disk=None):
    options = {"job": "letters"} | ({"disk": disk} if disk else {})
    return runs(f"e/{name}", seconds, engine="native", input=text(megabytes * MB), options=options)


def test_calibration_finds_the_model_again():
    slow = [on_workers("a", 40, 1, 4 * MB), on_workers("b", 400, 2, 4 * MB)]
    found = calibrate([timed(run) for run in [*slow, on_workers("c", 400, 2)]])
    assert (found.fixed_s, found.start_s, 1 / found.map_s) == pytest.approx((10, 2, 50 * MB))
    # Slow disks alone must not pass for slow cores.
    assert calibrate([timed(run) for run in slow]) == Model(10, 2)


def test_the_start_up_is_that_of_a_task_and_not_of_the_master():
    run = on_workers("a", 400, 2)
    run.jobs[0].queue_s, run.jobs[0].launched_s = 0.5, 3.9
    run.jobs[0].tasks.append(Task(attempt="b", kind="map", status="killed", start_s=4, end_s=4.1))
    assert timed(run).start_s == pytest.approx(2)


def test_runs_without_tasks_of_their_own_calibrate_nothing():
    for jobs in ([Job(name="j", wall_s=1)], [job([(4, 5, 1)], [(5, 6, 1)], uber=True)]):
        assert timed(runs("e/a", 9, jobs=jobs)[0]) is None


def looked_at(records, **figure):
    own = {run.configuration[2:]: {"engine": run.engine} for run in records} or {"a": {}}
    own.get("other", {})["combiner"] = False
    entries = [{"name": name, **keys} for name, keys in own.items()]
    results = study(records, e=experiment(configurations=entries, figures=[figure | {"name": "f"}]))
    return views(results)[0], charts(results)["f"]


def test_a_check_knows_none_of_its_targets_times_and_pairs_only_like_with_like():
    records = [on_workers(f"w{n}", 400, n, 4 * MB) for n in (1, 2, 4)]
    records += [on_workers("w8", 400, 8, 4 * MB, slower=2), on_workers("other", 400, 8, 4 * MB)]
    records += [on_workers("far", 400, 8, 4 * MB, machine=OTHER_MACHINE)]
    view, chart = looked_at(records, kind="replay")
    four, eight = scaling.checks(view.series)
    assert list(four.guesses().values()) == pytest.approx([41, 32, 64])
    assert eight.misses()["the model"] == pytest.approx(-0.5)
    assert "on 2 configurations that it was not given" in chart.caption
    assert "misses by 25% in the median and 50% at worst" in chart.caption


def test_the_earlier_study_is_predicted_within_our_aim_and_better_than_by_a_guess():
    found = earlier_checks()
    assert {one.name for one in found} == {f"test {n}" for n in set(range(21)) - {5, 6, 10}}
    ours, *naive = ([abs(one.misses()[name]) for one in found] for name in found[0].misses())
    assert all(median(ours) < median(other) and max(ours) < max(other) for other in naive)
    # Test 0 by hand: two waves of a 5 s start and 134.6 MB at test 10's rate, and 40.2 s besides.
    assert found[0].guesses()["the model"] == pytest.approx(2 * (5 + 13.3 * 1211 / 9 / 105) + 40.2)


def test_a_reader_asks_for_their_own_disk_input_and_workers():
    looked_at([on_workers("a", 4000, 2), *on_a_core("core", 4000, 4)], kind="projection")
    (row,) = Report("test").predict("30GB", "10MB", 2, show=False).itertuples()
    assert (row.hadoop_s, row.one_core_s) == pytest.approx((14 + 1500, 3000))
    assert row.pays_from_bytes == pytest.approx(280 * MB)
    (row,) = Report("test").predict("30GB", "2GB", 2, show=False).itertuples()
    assert (row.hadoop_s, row.one_core_s) == pytest.approx((14 + 200, 30))
    assert row.pays_from_bytes == math.inf
    for wrong, words in [(("1GB", "9MB", 17), "from 1 to 16"), (("1GB", 150, 2), "such as 3MB")]:
        with pytest.raises(GrambenchError, match=words):
            Report("test").predict(*wrong)


def test_a_projection_states_its_disk_and_what_slow_disks_hid():
    records = [on_workers("a", 400, 2, 4 * MB), *on_a_core("core", 400, 100, 4 * MB)]
    view, chart = looked_at(records, kind="projection", disk="100MB")
    assert "a disk of 100 MB/s" in chart.caption and "taken to keep up" in chart.caption
    assert max(chart.figure.axes[0].lines[0].get_xdata()) == 16
    (race,) = scaling.races(view.series)
    assert race.on_one_core(100 * MB) == (0, 1 / (100 * MB))


def test_a_run_that_is_mostly_start_up_predicts_nothing():
    caption = looked_at([on_workers("a", 10, 2)], kind="projection")[1].caption
    assert "too small to predict from" in caption
    with pytest.raises(GrambenchError, match="more than start-up"):
        Report("test").predict("1GB", "150MB", 4)


def test_on_the_cluster_and_the_input_of_others():
    theirs = {
        "workers": 5,
        "worker_cores": 1,
        "reported_by": "They",
        "reported": {"a": [139, "500MB"]},
    }
    _, chart = looked_at([on_workers("a", 4000, 2)], kind="elsewhere", **theirs)
    assert chart.figure.axes[0].texts[0].get_text() == "500 MB: 16.5 s predicted, 139 s reported"
    with pytest.raises(GrambenchError, match="network"):
        looked_at([], kind="elsewhere", network=0)


def test_a_crossing_is_marked_only_between_the_measured_sizes():
    def found(*sizes):
        records = [on_workers(f"w{mb}", mb, 2, 4 * MB) for mb in sizes]
        records += [run for mb in sizes for run in on_a_core(f"c{mb}", mb, mb / 4, 4 * MB)]
        view, chart = looked_at(records, kind="fit")
        return [size for _, _, size in crossings(fits(view))], chart.caption

    sizes, caption = found(40, 400)
    assert sizes == pytest.approx([112 * MB]) and "at 112 MB of letters" in caption
    assert found(10, 100)[0] == []
