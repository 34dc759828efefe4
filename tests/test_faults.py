"""Faults, on the real runner and on real daemons."""

import os
import signal
import subprocess
from functools import partial
from pathlib import Path

import expected
import psutil
import pytest
from clusters import alive, as_existing, below, fs, read_record, wait_for
from conftest import GRAMBENCH
from grambench.hadoop.clusters.managed import daemons
from grambench.hadoop.clusters.managed.cluster import ManagedCluster
from grambench.hadoop.clusters.managed.layout import Layout
from grambench.system.workspace import open_workspace

pytestmark = pytest.mark.slow
LINE = "Some letters to count, and to count again.\n"
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="mounting a small disk needs root")
# Stands in for the tasks' Python, and holds each mapper until the test opens the gate.
GATED = """case "$*" in *letter_count*--mapper*)
  while [ ! -e "$cd_to/gate" ]; do sleep 0.2; done ;;
esac
exec "$python" "$@"
"""


@pytest.fixture
def start(tmp_path):
    """Start grambench in the background."""
    started = []

    def run(*arguments, env=None):
        env = {**os.environ, **{key: str(value) for key, value in (env or {}).items()}}
        command = [GRAMBENCH, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        # Tests that run in the background ignore Ctrl-C, and their children would too.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        started.append(psutil.Popen(command, cwd=tmp_path, env=env, **pipes))
        signal.signal(signal.SIGINT, before)
        return started[-1]

    yield run
    for process in filter(alive, started):
        process.terminate()
        process.communicate()


@pytest.fixture
def own_cluster(tmp_path, monkeypatch, managed):
    """A home for a cluster that the test may damage."""
    monkeypatch.setenv(daemons.HOME_VARIABLE, str(tmp_path))
    yield tmp_path
    daemons.down()


def text(tmp_path, lines):
    (tmp_path / "text").write_text(LINE * lines)
    return "text"


def statuses(job):
    return [task["status"] for task in job["tasks"] if task["kind"] == "map"]


def test_a_task_killed_after_reporting_its_total_is_not_counted_twice(grambench, tmp_path, managed):
    script = '"$python" "$@" && if mkdir "$cd_to/once" 2>/dev/null; then kill -9 $$; fi'
    flags = ["--cluster", "existing", "--no-combiner", "--record", "r.json"]
    flags += ["-D", "mapreduce.job.ubertask.enable=false"]  # which tries no task again
    env = as_existing(managed, tmp_path, script)
    done = grambench("letters", "-i", text(tmp_path, 10), *flags, env=env)
    assert done.stdout == expected.letters([LINE * 10])
    job = read_record(tmp_path / "r.json")["jobs"][0]
    assert [status for status in statuses(job) if status != "killed"] == ["failed", "succeeded"]
    assert job["counters"]["grambench"]["Letters counted"] == 330


def test_a_lost_node_manager_is_outlived(grambench, start, tmp_path, own_cluster):
    cluster = daemons.up(Layout(2))
    env = as_existing(daemons.cluster_home() / "bin" / "hadoop", tmp_path, GATED)
    flags = ["--cluster", "existing", "--split-size", 1500, "--record", "r.json"]
    count = start("letters", "-i", text(tmp_path, 100), *flags, env=env)
    managers = [process for name, process in cluster.daemons().items() if "NodeM" in name]
    (victim,) = wait_for(
        lambda: [m for m in managers if below(m, "task-python") and not below(m, "MRAppMaster")]
    )
    for process in [victim, *victim.children(recursive=True)]:
        if alive(process):
            process.kill()
    (tmp_path / "gate").touch()
    answer, errors = count.communicate(timeout=600)
    assert answer == expected.letters([LINE * 100]), errors
    job = read_record(tmp_path / "r.json")["jobs"][0]
    assert statuses(job).count("succeeded") == 3 < len(statuses(job))
    assert job["counters"]["grambench"]["Letters counted"] == 3300
    assert "not running" in grambench("cluster", "status", code=1).stdout


def test_a_file_deleted_just_before_the_cluster_stopped_frees_its_disk(tmp_path, own_cluster):
    daemons.up()
    hadoop = daemons.cluster_home() / "bin" / "hadoop"
    fs(hadoop, "-put", tmp_path / text(tmp_path, 100), "/text")
    blocks = {path: path.read_bytes() for path in daemons.cluster_home().rglob("blk_*")}
    fs(hadoop, "-rm", "/text")
    daemons.down()
    for path, content in blocks.items():  # in case the DataNode was quick this time
        path.write_bytes(content)
    daemons.up()
    assert blocks and wait_for(lambda: not any(map(Path.exists, blocks)), 70)


def test_three_workers_all_run_tasks(grambench, tmp_path, own_cluster):
    grambench("cluster", "up", "--workers", 3)
    flags = ["--cluster", "managed", "--split-size", 720, "--record", "r.json"]
    flags += ["-D", "mapreduce.job.ubertask.enable=false"]
    done = grambench("ngrams", "-i", text(tmp_path, 100), *flags)
    assert done.stdout == expected.ngrams([LINE * 100], 3)
    tasks = read_record(tmp_path / "r.json")["jobs"][0]["tasks"]
    nodes = {task["node"] for task in tasks if task["status"] == "succeeded"}
    assert nodes == {"worker-1", "worker-2", "worker-3"}
    processes = daemons.find_running().root.children(recursive=True)
    grambench("cluster", "down")
    assert not any(map(alive, processes))


def test_a_study_names_the_cause_of_each_failure_and_goes_on(grambench, tmp_path, managed):
    (tmp_path / "faults.yml").write_text("""
question: What goes wrong?
scale: 1
defaults: {engine: hadoop, job: letters, cluster: managed, size: 10kB}
configurations:
  - name: failing  # each line arrives behind a binary offset, which the mapper refuses
    settings: {mapreduce.map.maxattempts: 2, stream.map.input: rawbytes,
               mapreduce.job.ubertask.enable: false}
  - name: shuffle
    size: 10MB
    combiner: false
    in_mapper_combiner: false
    settings: {mapreduce.reduce.java.opts: -Xmx40m, mapreduce.reduce.maxattempts: 1,
               mapreduce.reduce.memory.totalbytes: 2000000000, mapreduce.job.ubertask.enable: false}
  - {name: fine, engine: native, cluster: null}
""")
    listed = grambench("study", "faults.yml", code=1).stderr.partition("2 went wrong:")[2]
    records = {path.name.split("-")[1]: read_record(path) for path in tmp_path.glob("*/*/runs/*")}
    assert records["fine"]["status"] == "ok"
    assert "invalid UTF-8" in records["failing"]["reason"]
    assert statuses(records["failing"]["jobs"][0]).count("failed") == 2
    assert "OutOfMemoryError" in records["shuffle"]["reason"]
    assert "in the shuffle" in records["shuffle"]["reason"]
    for name in ("failing", "shuffle"):
        assert records[name]["reason"] in listed
        assert (tmp_path / records[name]["reason"].partition("The log is ")[2]).stat().st_size


def test_nodes_that_cannot_run_the_native_program(tmp_path, managed, monkeypatch):
    import grambench
    from grambench.engines import hadoop_native

    foreign = tmp_path / "grambench-native"
    foreign.write_bytes(b"\x7fELF for some other processor" + bytes(100))
    monkeypatch.setattr(hadoop_native, "native_program", lambda: foreign)
    options = {"cluster": "managed", "settings": {"mapreduce.map.maxattempts": 1}}
    with pytest.raises(grambench.GrambenchError, match="nodes cannot run the native program"):
        grambench.count_letters(tmp_path / text(tmp_path, 1), engine="hadoop-native", **options)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_embedded_job_leaves_nothing(grambench, start, tmp_path, number):
    places = ["-o", "out", "-t", "scratch"]
    count = start("letters", "-i", text(tmp_path, 2_000_000), "-n", "-m", *places)
    wait_for(lambda: below(count, "--mapper"))
    processes = count.children(recursive=True)
    count.send_signal(number)
    assert count.wait(120) == 130
    wait_for(lambda: not any(map(alive, processes)), 10)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["scratch", "text"]
    grambench("letters", "-i", text(tmp_path, 1), "-r", 1, *places)
    assert expected.answer_in(tmp_path / "out") == expected.letters([LINE])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_yarn_job_is_killed(grambench, start, tmp_path, managed, number):
    env = as_existing(managed, tmp_path, GATED)
    count = start("letters", "-i", text(tmp_path, 1), "--cluster", "existing", "-o", "out", env=env)
    root = daemons.find_running().root
    tasks = wait_for(lambda: below(root, "task-python"))
    count.send_signal(number)
    count.wait(240)
    if number == signal.SIGKILL:
        assert all(map(alive, tasks))
        assert grambench("letters", "-i", "text").swept
    wait_for(lambda: not below(root, "task-python"), 60)
    assert "grambench-run" not in fs(managed, "-ls", "/user/*")
    assert not [path for path in tmp_path.iterdir() if "out" in path.name or "-run-" in path.name]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_study_resumes(grambench, start, tmp_path, number):
    (tmp_path / "slow.yml").write_text(r"""
question: Does it resume?
engines:
  second-waits:
    command:  # its log grows, and it is the same program all the same
      [sh, -c, 'mkdir first || [ -e gate ] || sleep 600; echo ran >> log; printf "a\t1\n"']
configurations:
  - {name: a, engine: second-waits, job: ngrams, n: 1, text: a}
""")
    study = start("study", "slow.yml", "--repeats", 3)
    wait_for(lambda: [p for p in below(study, "600") if p.name() == "sleep"])
    processes = study.children(recursive=True)
    study.send_signal(number)
    assert study.wait(120) == (130 if number == signal.SIGTERM else -number)
    wait_for(lambda: not any(map(alive, processes)), 30)
    (first,) = tmp_path.glob("results/quick/runs/*")
    (tmp_path / "gate").mkdir()
    grambench("study", "slow.yml")
    runs = sorted(tmp_path.glob("results/quick/runs/*"))
    assert runs[0] == first and [read_record(run)["repetition"] for run in runs] == [1, 2, 3]


def test_the_managed_cluster_stays_for_its_last_user_and_no_interrupt_keeps_it(own_cluster):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), open_workspace() as last:
        with open_workspace() as first:
            ManagedCluster(first).start()
            ManagedCluster(last).start()
        running = daemons.find_running()
        assert running and not running.dead()
        processes = running.root.children(recursive=True)
        last.run_later(["sh", "-c", "kill -INT $PPID"], "interrupt the clean-up")
    signal.signal(signal.SIGINT, before)
    assert not any(map(alive, processes)) and daemons.find_running() is None


KILLED_STUDY = """
question: Does it survive?
configurations:
  - {name: a, engine: hadoop, job: ngrams, n: 1, size: 300kB}
scale: 1
"""


def working_in(folder):
    """The processes that descend from a command with this mark in its environment."""
    everyone = psutil.process_iter(["environ"])
    return [p for p in everyone if (p.info["environ"] or {}).get("TEST_MARK") == str(folder)]


def kill_then_resume(grambench, start, tmp_path, moments, *flags):
    """Kill a study at each moment in turn, let it finish, and give its runs."""
    (tmp_path / "killed.yml").write_text(KILLED_STUDY)
    (scratch := tmp_path / "scratch").mkdir()
    command, env = ["study", "killed.yml", *flags], {"TMPDIR": scratch, "TEST_MARK": scratch}
    runs, saved, ids = tmp_path / "results/quick/runs", {}, set()

    def has_come(moment, study):
        assert study.poll() is None, study.stderr.read()
        own = {path.name.removeprefix("grambench-") for path in scratch.glob("grambench-*")} - ids
        return own and moment(study) and own

    for moment in moments:
        study = start(*command, env=env)
        ids.update(wait_for(partial(has_come, moment, study), 600))
        study.kill()
        study.wait()
        wait_for(lambda: not working_in(scratch), 60)
        saved = {path: path.read_bytes() for path in runs.glob("*.json")} | saved
    grambench(*command, env=env)
    assert {path: path.read_bytes() for path in saved} == saved
    assert not working_in(scratch)
    # A killed kernel leaves Jupyter's small connection file.
    assert not [path for path in scratch.iterdir() if not path.match("tmp*.json")]
    assert not [name for name in ids if Path(f"/tmp/grambench-{os.getuid()}", name).exists()]
    assert not list(tmp_path.glob("results/**/.*.[0-9]*"))
    records = map(read_record, sorted(runs.iterdir()))
    return [(record["repetition"], record["status"]) for record in records]


def test_a_hadoop_study_killed_at_any_moment_resumes(grambench, start, tmp_path):
    def saved(number):
        return lambda _: len(list(tmp_path.glob("results/quick/runs/*.json"))) >= number

    moments = [
        lambda study: True,  # while it makes its input
        lambda study: below(study, "RunJar"),  # as a job starts
        saved(1),  # between two runs
        lambda study: any(p.name() != "java" for p in below(study, "--mapper")),
        saved(2),  # before its report
    ]
    records = kill_then_resume(grambench, start, tmp_path, moments, "--repeats", 2)
    assert records == [(1, "ok"), (2, "ok")]


def test_a_study_killed_on_the_managed_cluster_resumes(grambench, start, tmp_path, own_cluster):
    root = daemons.up().root
    moments = [lambda study: below(root, "MRAppMaster")]
    records = kill_then_resume(grambench, start, tmp_path, moments, "--cluster", "managed")
    assert records == [(1, "ok")]
    hadoop = daemons.cluster_home() / "bin" / "hadoop"
    left = fs(hadoop, "-ls", "-R", "/user", "/tmp/hadoop-yarn/staging/root")
    left += fs(hadoop, "-ls", "/tmp")
    assert "grambench-run" not in left and "job_" not in left
    wait_for(lambda: not below(root, "MRAppMaster"), 60)


def test_a_run_past_its_limit_is_stopped_and_so_is_the_cluster_it_started(
    grambench, tmp_path, own_cluster
):
    done = grambench("run", "letters/06", "--cluster", "managed", "--timeout", 8, code=1)
    assert "Starting HDFS and YARN" in done.stderr and "passed its time limit" in done.stderr
    assert daemons.find_running() is None


def test_a_daemon_that_does_not_start(grambench, own_cluster):
    # The workers' ports come out as 271990 and so on, which no socket takes.
    done = grambench("cluster", "up", env={"_JAVA_OPTIONS": "-Dgrambench.ports=27199"}, code=1)
    assert "27199" in done.stderr and "Traceback" not in done.stderr
    assert Path(done.stderr.rpartition("Its log is ")[2].strip()).exists()
    assert daemons.find_running() is None


def on_a_small_disk(tmp_path, size, *arguments):
    (tmp_path / "small").mkdir()
    script = f'mount -t tmpfs -o size={size} none small && exec "$@"'
    command = ["unshare", "--mount", "sh", "-c", script, "sh", GRAMBENCH, *map(str, arguments)]
    env = {**os.environ, daemons.HOME_VARIABLE: str(tmp_path / "small")}
    done = subprocess.run(
        command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


@needs_root
@pytest.mark.parametrize("engine", ["python", "native", "hadoop"])
def test_a_full_disk(tmp_path, engine):
    (tmp_path / "text").write_text(" ".join(map(str, range(900_000))))
    flags = ["-t", "small", "-o", "small/out", "--engine", engine]
    assert "No space left" in on_a_small_disk(tmp_path, "4m", "ngrams", "-i", "text", *flags)


@needs_root
def test_a_full_disk_under_the_managed_cluster(tmp_path, managed):
    (tmp_path / "text").write_text(" ".join(f"{number:030}" for number in range(1_500_000)))
    flags = ["--cluster", "managed", "--engine", "hadoop-native", "-n", 5]
    flags += ["-D", "mapreduce.map.output.compress=false", "-D", "mapreduce.map.maxattempts=1"]
    assert "disk is full" in on_a_small_disk(tmp_path, "260m", "ngrams", "-i", "text", *flags)
