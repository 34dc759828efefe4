"""The managed cluster's workers, and their shares of the machine."""

import os
import sys

import pytest
from clusters import read_record
from grambench.hadoop.clusters import cluster_for, fits_here
from grambench.hadoop.clusters.managed import daemons, layout
from grambench.hadoop.clusters.managed.layout import Layout
from grambench.study.study import Study
from grambench.system.workspace import SHARED, open_workspace

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the managed cluster needs Linux")
MANAGED = {"cluster": "managed"}
# Four busy processes would spread over all cores. Each prints its worker, and where it really ran.
GREEDY = """import os, sys, time
sys.stdin.read()
os.fork(), os.fork()
cores, end = set(), time.time() + 1
while time.time() < end:
    cores.add(open("/proc/self/stat").read().rpartition(")")[2].split()[36])
worker = os.getcwd().rpartition("/worker-")[2].partition("/")[0]
os.write(1, "".join(f"{worker}\\t{core}\\n" for core in cores).encode())
"""


@pytest.fixture
def machine(monkeypatch):
    def has(cores, gib):
        monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(4, 4 + cores)))
        monkeypatch.setattr(layout, "memory_bytes", lambda: gib << 30)

    return has


def shares(one):
    return [one.cores_of(worker) for worker in range(1, one.workers + 1)]


def test_a_workers_share_is_the_same_at_every_point_of_a_sweep(machine):
    machine(16, 128)
    for workers in range(1, 17):
        one = Layout(workers, worker_cores=1)
        assert shares(one) == [[core] for core in range(4, 4 + workers)]
        assert (one.worker_mb, one.problem()) == (4096, None)
        options = {"cluster": "managed", "workers": workers, "worker_cores": 1}
        assert cluster_for(options).cores() == workers


def test_without_a_fixed_share_the_workers_divide_the_whole_machine(machine):
    machine(4, 24)
    assert shares(Layout()) == [[4, 5, 6, 7]]
    assert shares(Layout(3)) == [[4, 7], [5], [6]]
    machine(2, 24)
    assert shares(Layout(3)) == [[4, 5]] * 3
    assert [Layout(workers).worker_mb for workers in (1, 2, 3)] == [10240, 5120, 4096]


def test_as_many_workers_as_the_cores_and_the_memory_hold(machine):
    def most(**options):
        return max(n for n in range(1, 99) if fits_here({**MANAGED, "workers": n, **options}))

    machine(16, 128)
    assert (most(), most(worker_cores=1), most(worker_cores=4)) == (16, 16, 4)
    assert "16 cores, too few" in Layout(17).problem()
    machine(16, 32)
    assert (most(), most(worker_cores=1)) == (9, 4)
    assert "too little memory for 5 workers of 1 core" in Layout(5, 1).problem()
    machine(2, 24)
    assert (most(), most(disk=3_000_000)) == (3, 8)
    assert "at most 8" in Layout(9, disk=3_000_000).problem()
    machine(2, 16)
    assert most(disk=3_000_000) == 6
    assert "too little memory" in Layout(7, disk=3_000_000).problem()
    assert "3 copies of a block need 3 workers" in Layout(2, copies=3).problem()


def test_the_shipped_sweep_ends_where_the_machine_does(machine, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    machine(4, 64)
    study = Study()
    items = study.plan(study.find("workers")[1])[0]
    assert {item.asked.get("workers") for item in items} == {1, 2, 3, 4, None}


def test_workers_that_cannot_be_had_are_refused(grambench, managed):
    def refusal(*flags, code=1):
        return grambench("letters", "-i", "-", *flags, input="a", code=code).stderr

    before = daemons.find_running().root
    for flags in (["--workers", 2], ["-r", 1, "--disk", "3MB"], ["--lose-worker"]):
        assert "needs the managed cluster" in refusal(*flags, code=2)
    assert "too few for 1 worker of 9,999" in refusal("--cluster=managed", "--worker-cores=9999")
    assert "cluster down" in refusal("--cluster=managed", "--worker-cores=1")
    assert daemons.find_running().root == before


@pytest.mark.slow
def test_in_a_sweep_each_workers_tasks_run_on_its_own_core(grambench, tmp_path, monkeypatch):
    if not fits_here({**MANAGED, "workers": 2, "worker_cores": 1}):
        pytest.skip("this machine does not hold two workers")
    monkeypatch.setenv(daemons.HOME_VARIABLE, str(tmp_path))
    (tmp_path / "greedy.py").write_text(GREEDY)
    (tmp_path / "in").mkdir()
    for name in "abc":
        (tmp_path / "in" / name).write_text("a line\n")
    job = ["job", "--mapper", "greedy.py", "-i", "in", "--cluster", "managed", "--worker-cores", 1]
    cores = sorted(os.sched_getaffinity(0))
    with open_workspace() as space:  # one for both runs, as in a study
        for workers in (2, 1):
            flags = ["--workers", workers, "--record", f"{workers}.json"]
            seen = grambench(*job, *flags, env={SHARED: space.ledger}).stdout.splitlines()
            assert set(seen) == {f"{n + 1}\t{cores[n]}" for n in range(workers)}
            options = read_record(tmp_path / f"{workers}.json")["options"]
            assert (options["workers"], options["worker_cores"]) == (workers, 1)
        # The study's next experiment is planned for the whole machine again.
        assert cluster_for({"cluster": "managed"}).shape() == {"workers": 1}
    assert daemons.find_running() is None
