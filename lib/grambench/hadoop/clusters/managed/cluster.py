"""HDFS, YARN and the history server on this machine, started by grambench."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from grambench.errors import GrambenchError
from grambench.hadoop.cluster import FailedAttempt
from grambench.hadoop.clusters.bundled import BundledCluster
from grambench.hadoop.clusters.managed import daemons
from grambench.hadoop.clusters.managed.conf import UNSLOWED, site_files
from grambench.hadoop.clusters.managed.containers import Containers
from grambench.hadoop.clusters.managed.hadoop_home import write_home
from grambench.hadoop.clusters.managed.layout import Layout
from grambench.hadoop.clusters.site import read_site
from grambench.hadoop.clusters.yarn import TAIL, YarnCluster
from grambench.hadoop.keys import QUICK_WRITING, STREAMING_JAR_KEY
from grambench.hadoop.runtime.jars import get_runtime
from grambench.hadoop.runtime.javac import compiled_jar
from grambench.options import setting_text
from grambench.system.files import PACKAGE
from grambench.system.logs import read_ends
from grambench.system.reading_bar import reading_bar

# An attempt's error in the master's log runs up to the next line with a date.
REPORTED_ERROR = re.compile(
    r"TaskAttemptListenerImpl: Diagnostics report from attempt_\w+: (.*\n(?:(?!\d{4}-).*\n)*)"
)


def _container_logs(job_id: str, container: str, name: str) -> str:
    application = job_id.replace("job", "application", 1)
    logs = daemons.cluster_home().glob(f"worker-*/logs/{application}/{container}/{name}")
    return "".join(read_ends(log, 2 * TAIL).decode(errors="replace") for log in sorted(logs))


def _lost(running: daemons.Running) -> GrambenchError:
    dead = " and ".join(running.dead())
    hint = ""
    if "DataNode" in dead and not running.layout.copies:
        hint = " Its blocks had no second copy, which --copies 2 gives them."
    return GrambenchError(
        f"The managed cluster lost its {dead}.{hint} The logs are in "
        f"{daemons.cluster_home() / 'logs'}. Run `grambench cluster down` and start again."
    )


def _spreading_jar() -> Path:
    return compiled_jar([PACKAGE / "java/managed/Spread.java"])


@dataclass(frozen=True)
class ManagedCluster(BundledCluster, YarnCluster):
    name = "managed"
    set_up = ("hadoop/clusters/managed/conf.py", "hadoop/clusters/managed/layout.py")
    asked: Layout | None = None  # without one, any will do

    def layout(self) -> Layout:
        """The one asked for, else that of the cluster that the user started, else the usual."""
        running = daemons.find_running()
        return self.asked or (running.layout if running and not running.owners else Layout())

    def require(self) -> None:
        daemons.require_linux()
        if problem := self.layout().problem():
            raise GrambenchError(problem)
        running = daemons.find_running()
        if running and not running.owners and running.layout != self.layout():
            raise daemons.other_layout(running)
        super().require()
        if self.layout().disk:
            _spreading_jar()

    def site_settings(self) -> dict[str, str]:
        home, running = daemons.cluster_home(), daemons.find_running()
        if running and running.layout == self.layout():
            return read_site(home / "conf")
        sites = site_files(home, get_runtime(), self.layout()).values()
        return {key: setting_text(value) for site in sites for key, value in site.items()}

    def shape(self) -> dict[str, int]:
        return {name: number for name, number in asdict(self.layout()).items() if number}

    def cores(self) -> int:
        return self.layout().cores

    @property
    def hadoop(self) -> Path:
        return daemons.cluster_home() / "bin" / "hadoop"

    @property
    def work(self) -> str:
        return f"/tmp/{super().work}"  # out of the home, which a course's commands list and empty

    def call(self, *arguments: str | Path, **how: Any) -> subprocess.CompletedProcess[bytes]:
        if arguments[0] == "fs":
            arguments = ("fs", UNSLOWED, *arguments[1:])
        return super().call(*arguments, **how)

    def upload(self, local: Path, uri: str) -> None:
        if not self.layout().disk:
            super().upload(local, uri)
            return
        with reading_bar(local, "Copying to the cluster"):
            program = ["jar", str(_spreading_jar()), "managed.Spread", *QUICK_WRITING]
            self.call(*program, local.absolute(), uri, timeout=None)

    def shell_env(self, settings: Mapping[str, str]) -> dict[str, str]:
        runtime, home = get_runtime(), self.workspace.subfolder("hadoop")
        # Left to find its own jar, Streaming trips over a space in the path.
        env = super().shell_env({STREAMING_JAR_KEY: str(runtime.jar("streaming")), **settings})
        write_home(home, self.hadoop.parent, Path(env["HADOOP_CONF_DIR"]))
        parts = ("", "_COMMON", "_HDFS", "_MAPRED", "_YARN")
        env |= {f"HADOOP{part}_HOME": str(home) for part in parts}
        # With Hadoop's own Java first, `javac` makes classes that it can run.
        env["JAVA_HOME"] = str(runtime.java.parent.parent)
        folders = [home / "bin", home / "sbin", runtime.java.parent, *os.get_exec_path()]
        return env | {"PATH": os.pathsep.join(map(str, folders))}

    def start(self) -> None:
        self.workspace.once("managed-up", self._come_up)
        running = daemons.find_running()
        if running and running.lost_a_worker():  # a run would have fewer than its record says
            if running.owners != [self.workspace.id]:
                raise _lost(running)
            self._start_again()
        if self.asked not in (None, self._require_health().layout):
            self._start_again()
        super().start()

    def _come_up(self) -> str:
        owner = self.workspace.id
        home = f"{daemons.HOME_VARIABLE}={daemons.cluster_home().resolve().parent}"
        stop = f"from {daemons.__name__} import down; down({owner!r})"
        command = ["env", home, sys.executable, "-P", "-c", stop]
        self.workspace.run_later(command, "stop the managed cluster")
        daemons.up(self.asked, owner=owner)
        return "up"

    def _start_again(self) -> None:
        """With other workers the input goes up again, so that it is spread over just those."""
        daemons.up(self.asked, owner=self.workspace.id)
        self.remove(self.work)
        for done in self.workspace.ledger.glob(f"{self.name}-*.done"):
            if done.stem not in ("managed-up", "managed-work"):  # their clean-up is noted already
                done.unlink()
        self.call("fs", "-mkdir", "-p", self.work)

    def _require_health(self) -> daemons.Running:
        running = daemons.find_running()
        if not running:
            raise GrambenchError("The managed cluster has stopped.")
        if not running.can_finish_a_job():
            raise _lost(running)
        return running

    def check_health(self) -> None:
        self._require_health()

    def containers(self) -> Containers:
        return Containers(self._require_health())

    def logged_attempts(self, job_id: str) -> list[FailedAttempt]:
        log = _container_logs(job_id, "container_*_000001", "syslog")
        return [FailedAttempt(error, "", "") for error in REPORTED_ERROR.findall(log)]

    def task_errors(self, job_id: str, failed: Sequence[FailedAttempt]) -> str:
        return _container_logs(job_id, (failed and failed[-1].container) or "*", "std*")
