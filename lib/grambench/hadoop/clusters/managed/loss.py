"""Losing a worker in mid-job, as when a machine of a real cluster loses its power."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from grambench.errors import GrambenchError
from grambench.hadoop.clusters.managed.daemons import Running, find_running
from grambench.system.ticking import ticking

AT_WORK_S = 3  # a map that has run so long has something to lose


def _is_map_at_work(process: psutil.Process) -> bool:
    words = process.cmdline()
    is_map = "org.apache.hadoop.mapred.YarnChild" in words and "_m_" in words[-2]
    return is_map and time.time() - process.create_time() > AT_WORK_S


def _lose_one(cluster: Running) -> bool:
    """End a worker that runs a map. The job's master is spared, as its loss is another lesson."""
    daemons = cluster.daemons()
    for worker in range(1, cluster.layout.workers + 1):
        with suppress(psutil.Error, KeyError):  # a process has just ended
            own = [daemons[f"NodeManager-{worker}"], daemons[f"DataNode-{worker}"]]
            containers = own[0].children(recursive=True)
            has_master = any("MRAppMaster" in " ".join(one.cmdline()) for one in containers)
            if not has_master and any(map(_is_map_at_work, containers)):
                for process in own + containers:
                    with suppress(psutil.Error):
                        process.kill()
                return True
    return False


@contextmanager
def losing_a_worker() -> Iterator[None]:
    """While the block runs a job on the managed cluster, one worker dies with its map and disk."""
    lost = False

    def watch() -> None:
        nonlocal lost
        if not lost and (cluster := find_running()):
            lost = _lose_one(cluster)

    with ticking(0.5, watch):
        yield
    if not lost:  # the record would tell of a loss that never was
        raise GrambenchError(
            "The job ended before a worker could be lost. That takes two workers, and maps of over "
            f"{AT_WORK_S} s: give it more text, or a slower disk."
        )
