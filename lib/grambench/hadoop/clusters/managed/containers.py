"""The real memory and CPU of the managed cluster's containers."""

from contextlib import suppress

import psutil

from grambench.hadoop.clusters.managed.daemons import Running


def _own_cpu_s(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        times = process.cpu_times()
        return times.user + times.system
    return 0


class Containers:
    """The processes that appear below the cluster's daemons from now on."""

    def __init__(self, cluster: Running) -> None:
        self.root = cluster.root
        # A daemon that is lost hands on all the time of its life, which is none of this job's.
        self.daemons = {daemon: _own_cpu_s(daemon) for daemon in cluster.daemons().values()}
        # Besides the daemons, this holds the last job's master, which lingers for some seconds.
        self.earlier = set(self._tree())

    def _tree(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            return [self.root, *self.root.children(recursive=True)]
        return []

    def processes(self) -> list[psutil.Process]:
        return [process for process in self._tree() if process not in self.earlier]

    def cpu_s(self) -> float:
        """CPU time so far. A process that ends hands its time to the one that reaps it."""
        total = -sum(spent for daemon, spent in self.daemons.items() if not daemon.is_running())
        for process in self._tree():
            with suppress(psutil.Error):
                times = process.cpu_times()
                total += times.children_user + times.children_system
                total += 0 if process in self.daemons else _own_cpu_s(process)
        return total
