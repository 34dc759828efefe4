"""Slow disks: for the single cores, for real workers, and in what is said of their runs."""

import sys
from subprocess import PIPE
from types import SimpleNamespace

import psutil
import pytest
from clusters import read_record
from grambench.advice.explain import explain_record
from grambench.formats.disks import in_full, limit
from grambench.hadoop.clusters.managed import daemons
from grambench.hadoop.clusters.managed.containers import Containers
from grambench.hadoop.settings.profiles import Situation, profile_options
from grambench.report import tables
from grambench.report.build import build_report
from test_report_support import charts, experiment, runs, study, text

MB = 1_000_000
LINE = "the quick brown fox jumps over the lazy dog again\n"
SLOWED = "disks slowed to 3 MB/s: like 20 GB on hard disks of 150 MB/s"
HELD = "The cores, and not the disks, were the limit"


@pytest.mark.parametrize("engine", [["native", "--threads", 2], ["python"]], ids=str)
def test_a_single_core_reads_no_faster_than_its_disk(grambench, tmp_path, engine):
    for name in "ab":
        (tmp_path / name).write_text(LINE * 10_000)
    count = ["ngrams", "-i", "a", "-i", "b", "--engine", *engine]
    done = grambench(*count, "--disk", "1MB/s", "--record", "run.json")
    assert done.stdout == grambench(*count).stdout
    assert read_record(tmp_path / "run.json")["wall_s"] >= 1  # a floor, which no load can break
    assert "Disks slowed to 1 MB/s: like 150 MB on hard disks of 150 MB/s." in done.stderr


@pytest.mark.parametrize("rate", ["3", "1Gb", "100 Mb/s"])
def test_a_rate_without_its_unit_or_in_bits_is_refused(grambench, rate):
    done = grambench("letters", "-i", "-", "--disk", rate, input="a", code=2)
    assert "bytes a second, with a unit, such as 3MB" in done.stderr


def slowed(name, workers, cpu_s):
    options = {"job": "letters", "disk": 3 * MB, "workers": workers}
    return runs(f"e/{name}", 50, input=text(400 * MB), options=options, cpu_s=cpu_s)[0]


def test_the_limit_is_whichever_needed_longer():
    # On two cores, 40 s of CPU take 20 s. Four disks need 33 s, and eight 17 s.
    assert (limit(slowed("a", 4, 40)), limit(slowed("a", 8, 40))) == ("disks", "cores")
    assert limit(plain := runs("e/a", 50, cpu_s=40)[0]) is None and in_full(plain) == ""
    lost = slowed("a", 8, 40)
    lost.options["lose_worker"] = True
    assert limit(lost) is None and in_full(lost).endswith("A worker was lost in mid-job.")


def test_every_view_of_a_slowed_run_says_what_it_stands_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = [slowed("four", 4, 40), slowed("eight", 8, 40)]
    results = study(records, e=experiment("four", "eight"))
    chart = charts(results)["overview-e"]
    assert SLOWED[1:] in chart.figure.get_supxlabel()
    caption = chart.caption
    assert SLOWED in caption and f"{HELD} in “eight”." in caption
    table = tables.readable_table(results.of("e"))
    assert list(table["limit"]) == ["disks", "cores"] and SLOWED in table["input"][0]
    assert list(tables.runs_table(results)["disk"]) == [3 * MB] * 2
    assert (build_report("test") / "index.html").read_text().count(f"{HELD}.") == 1
    explained = " ".join(explain_record(records[1]).lines())
    assert SLOWED[1:] in explained and HELD in explained


def test_no_rule_for_a_large_input_holds_slowed_workers_back():
    situation = Situation("ngrams", "hadoop-native", "managed", True, 2000 * MB, 2, slow_disks=True)
    options = profile_options("tuned", situation)
    assert "split_bytes" not in options
    assert options["settings"]["mapreduce.job.running.map.limit"] == "0"


@pytest.mark.skipif(sys.platform != "linux", reason="the managed cluster needs Linux")
def test_the_life_of_a_lost_daemon_is_no_work_of_the_job():
    spend = "import time\nwhile time.process_time() < 1: pass\nprint(flush=True)\ntime.sleep(99)"
    reap = "import subprocess, sys; subprocess.call(sys.argv[1:]); print(flush=True); input()"
    command = [sys.executable, "-c", reap, sys.executable, "-c", spend]
    with psutil.Popen(command, stdin=PIPE, stdout=PIPE) as root:
        root.stdout.readline()
        (daemon,) = root.children()
        containers = Containers(SimpleNamespace(root=root, daemons=lambda: {"DataNode-1": daemon}))
        before = containers.cpu_s()
        daemon.kill()
        root.stdout.readline()
        assert containers.cpu_s() == pytest.approx(before, abs=0.5)
        root.kill()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the managed cluster needs Linux")
def test_each_worker_reads_an_equal_share_from_its_own_disk(grambench, tmp_path, monkeypatch):
    monkeypatch.setenv(daemons.HOME_VARIABLE, str(tmp_path))
    (books := tmp_path / "books").mkdir()
    for number, lines in enumerate([0, 1, 70_000, *range(100, 1500, 20)]):
        (books / f"città {number}.txt").write_text(LINE * lines)
    size = sum(path.stat().st_size for path in books.iterdir())
    counts = [
        ["letters", "-i", "books", "--engine", "hadoop-java"],
        ["ngrams", "-i", "books/città 2.txt", "--engine", "hadoop-native"],
        ["ngrams", "-i", "books", "--engine", "hadoop"],
    ]
    grambench("cluster", "up", "--workers", 3, "--disk", "500kB")
    try:
        for count in counts:
            done = grambench(*count, "--cluster", "managed", "--record", "run.json")
            assert done.stdout == grambench(*count[:3]).stdout
            record = read_record(tmp_path / "run.json")
            assert (record["options"]["workers"], record["options"]["disk"]) == (3, 500_000)
            maps = [task for task in record["jobs"][0]["tasks"] if task["kind"] == "map"]
            if count[2] == "books":  # the empty book lies on no worker, and gets a map of its own
                maps.sort(key=lambda task: task["input_bytes"])
                assert maps.pop(0)["input_bytes"] < 1000
            share = (size if count[2] == "books" else 70_000 * len(LINE)) / 3
            assert [task["input_bytes"] for task in maps] == pytest.approx([share] * 3, rel=0.1)
            assert len({task["node"] for task in maps}) == 3
            # The DataNode lets half a second's worth through at once.
            assert all(task["end_s"] - task["start_s"] > share / 500_000 - 0.5 for task in maps)
        # Books that fit a share stay whole, so a job that packs nothing has a map for each.
        three = [word for number in (70, 71, 72) for word in ("-i", f"books/città {number}.txt")]
        grambench("letters", *three, "--cluster=managed", "--profile=stock", "--record=run.json")
        assert read_record(tmp_path / "run.json")["jobs"][0]["splits"] == 3
        (tmp_path / "long.txt").write_text(LINE * 300_000)
        lose = ["letters", "-i", "long.txt", "--cluster", "managed", "--lose-worker"]
        assert "no second copy, which --copies 2" in grambench(*lose, code=1).stderr
        assert "lost its DataNode" in grambench(*counts[0], "--cluster=managed", code=1).stderr
    finally:
        grambench("cluster", "down")
