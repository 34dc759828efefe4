"""The warm JVM, and the mistakes in an MRJob that are told at the user's own line."""

import os
import subprocess
import sys

import psutil
import pytest
from clusters import below, wait_for
from grambench import GrambenchError, run_job
from grambench.notebook.one_run import kernels_jvm
from scratch import write
from test_check import SUM, WORDS, mrjob

KILLED = """
import os, psutil, grambench
grambench.run_job("job.py", "a.txt")
print(*(child.pid for child in psutil.Process().children(recursive=True)), flush=True)
os.kill(os.getpid(), 9)
"""


@pytest.fixture(autouse=True)
def with_a_job(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"a.txt": "red fox red\nred hen\n", "job.py": mrjob(WORDS, SUM)})


def jvm():
    """Not just any Java below us: the cluster of other tests may be there too."""
    return next(p for p in below(psutil.Process(), "embedded.WarmJvm") if p.name() == "java")


def is_warm(run):
    assert dict(run.answer.values) == {"fox": 1, "hen": 1, "red": 3}
    return run.record.jobs[0].warm


def test_the_second_job_is_warm_says_so_and_finds_nothing_of_the_first():
    leaves = "def mapper_init(self):\n    open('mark' + os.environ['map_input_start'], 'x')\n"
    write({"job.py": mrjob(leaves, WORDS, SUM)})
    kernels_jvm().close()
    first, second = run_job("job.py", "a.txt"), run_job("job.py", "a.txt", split_bytes=10)
    assert (is_warm(first), is_warm(second)) == (False, True)
    assert "warm" not in repr(first) and "in a warm JVM" in repr(second)
    assert [run.record.jobs[0].splits for run in (first, second)] == [1, 2]
    assert jvm().net_connections() == []


@pytest.mark.slow
def test_it_is_replaced_after_a_crash_a_stopped_job_and_a_change_of_variables(monkeypatch):
    run_job("job.py", "a.txt")
    kills = f"def mapper(self, _, line):\n    os.kill({jvm().pid}, 9)\n"
    write({"kills.py": mrjob(kills), "endless.py": mrjob("def mapper(s, k, v):\n    while 1: 1")})
    with pytest.raises(GrambenchError, match="failed"):
        run_job("kills.py", "a.txt")
    assert not is_warm(run_job("job.py", "a.txt"))
    with pytest.raises(GrambenchError, match="time limit"):
        run_job("endless.py", "a.txt", timeout=2)
    assert below(psutil.Process(), "embedded.WarmJvm") == []
    assert [is_warm(run_job("job.py", "a.txt")) for _ in range(2)] == [False, True]
    assert not is_warm(run_job("job.py", "a.txt", warm=False))
    monkeypatch.setenv("MY_SETTING", "1")
    assert not is_warm(run_job("job.py", "a.txt"))


@pytest.mark.slow
def test_our_jobs_give_the_same_answer_warm_and_a_users_java_is_never_warm():
    for _ in range(2):
        ours = run_job("ngrams", "a.txt", n=1, reducers=2, engine="hadoop-native")
    assert is_warm(ours)
    assert not run_job("examples/WordCount.java", "a.txt").record.jobs[0].warm


@pytest.mark.slow
def test_it_ends_with_a_kernel_that_is_killed():
    done = subprocess.run([sys.executable, "-c", KILLED], stdout=subprocess.PIPE, env=os.environ)
    launcher, java = map(int, done.stdout.split())
    wait_for(lambda: not psutil.pid_exists(java), 30)


def test_a_print_in_the_last_reducer_reaches_the_answer_and_is_named(grambench):
    write({"job.py": mrjob(WORDS, SUM.replace("yield", "print('debug', key); yield"))})
    with pytest.raises(GrambenchError, match=r"'debug fox' in its answer.*file=sys.stderr"):
        run_job("job.py", "a.txt")
    done = grambench("job", "job.py", "-i", "a.txt")
    assert "debug fox" in done.stdout and "job.py, line 8 (`print('debug', key)" in done.stderr
