"""Starting, finding and stopping the managed cluster."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import FileLock

from grambench.errors import GrambenchError
from grambench.hadoop.clusters.managed import storage
from grambench.hadoop.clusters.managed.conf import DAEMON, daemon_commands, site_files
from grambench.hadoop.clusters.managed.hadoop_home import write_commands
from grambench.hadoop.clusters.managed.layout import Layout
from grambench.hadoop.runtime.jars import SHORT_LIVED, get_runtime, write_conf
from grambench.system.console import say, warn
from grambench.system.workspace import cache_folder, plain_alias

HOME_VARIABLE = "GRAMBENCH_CLUSTER_HOME"
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
NAMESPACES = ("--net", "--uts", "--pid", "--fork", "--mount-proc", "--kill-child")


def _real_home() -> Path:
    return Path(os.environ.get(HOME_VARIABLE) or cache_folder()).absolute() / "managed-cluster"


def cluster_home() -> Path:
    """The folder with the cluster's `hadoop` command, configuration, logs and data."""
    return plain_alias(_real_home())


@dataclass
class Running:
    root: psutil.Process
    layout: Layout
    private: bool
    owners: list[str]  # the workspaces that use it; none if the user started it, to stay
    expected: list[str]

    def daemons(self) -> dict[str, psutil.Process]:
        found = {}
        with suppress(psutil.Error):
            supervisors = self.root.children() if self.private else [self.root]
            for process in (child for parent in supervisors for child in parent.children()):
                with suppress(psutil.Error):
                    for word in process.cmdline()[1:2]:
                        if word.startswith(DAEMON):
                            found[word.removeprefix(DAEMON)] = process
        return found

    def dead(self) -> list[str]:
        alive = self.daemons()
        return [name for name in self.expected if name not in alive]

    def lost_a_worker(self) -> bool:
        return any(name.startswith(("NodeManager", "DataNode")) for name in self.dead())

    def can_finish_a_job(self) -> bool:
        """That takes one NodeManager and one copy of each block, and no history server."""
        dead = Counter(name.partition("-")[0] for name in self.dead())
        if dead["NameNode"] or dead["ResourceManager"]:
            return False
        has_blocks = dead["DataNode"] < (self.layout.copies or 1)
        return has_blocks and dead["NodeManager"] < self.layout.workers


def _started_ticks(pid: int) -> str | None:
    """Tells a process from a later one with its number. None once it has ended."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields[19]


def find_running() -> Running | None:
    try:
        state = json.loads((cluster_home() / "state.json").read_text())
    except (FileNotFoundError, ValueError):
        return None
    if _started_ticks(state["pid"]) != state["started"]:
        return None
    root = psutil.Process(state["pid"])
    layout = Layout(**{name: state.get(name) for name in asdict(Layout())})
    return Running(root, layout, state["private"], state.get("owners", []), state["daemons"])


def _user_namespace() -> list[str]:
    """Users stay themselves in it. As its root, `tar` would fail and HDFS would misname them."""
    return [] if os.geteuid() == 0 else ["--user", "--map-current-user", "--keep-caps"]


def namespace_problem() -> str | None:
    """Why this system gives us no private network, if it does not."""
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        return "unshare and nsenter, from util-linux, are missing"
    probe = (
        "from grambench.hadoop.clusters.managed.supervisor import open_loopback; open_loopback()"
    )
    command = ["unshare", *_user_namespace(), *NAMESPACES, sys.executable, "-P", "-c", probe]
    done = subprocess.run(command, capture_output=True, text=True)
    return (done.stderr.strip().splitlines() or ["it failed"])[-1] if done.returncode else None


def no_namespace(problem: str) -> str:
    """The refusal, with the remedies that open no port first."""
    restricted = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
    allow = (
        "AppArmor restricts such namespaces here; until the next boot, "
        f"`sudo sysctl kernel.{APPARMOR_SWITCH.name}=0` allows them to all programs. "
    )
    return (
        f"This system offers no private network namespace ({problem}). "
        f"--cluster embedded needs none, and opens no port. {allow if restricted else ''}"
        "The last resort is `grambench cluster up --host-network`, where anyone who can reach "
        "Hadoop's ports can run commands as you."
    )


def require_linux() -> None:
    if sys.platform != "linux":
        raise GrambenchError("The managed cluster needs Linux. Use --cluster embedded or existing.")


def _lock() -> FileLock:
    _real_home().parent.mkdir(parents=True, exist_ok=True)
    return FileLock(f"{_real_home()}.lock")


def up(
    layout: Layout | None = None, host_network: bool = False, owner: str | None = None
) -> Running:
    """Start the cluster unless it is up. With an `owner`, it stays only while it has one.

    A cluster of another layout, or that lost a worker, is replaced if only that owner uses it.
    """
    require_linux()
    if problem := (layout or Layout()).problem():
        raise GrambenchError(problem)
    with _lock():
        running = find_running()
        if running and (cluster_home() / "ready").exists():
            is_ours_to_mend = running.owners == [owner] and running.lost_a_worker()
            if layout in (None, running.layout) and not is_ours_to_mend:
                if running.owners:
                    _update_state(owners=sorted({*running.owners, owner}) if owner else [])
                return running
            if running.owners != [owner]:
                raise other_layout(running)
        if not host_network and (problem := namespace_problem()):
            raise GrambenchError(no_namespace(problem))
        _stop()
        try:
            return _start(layout or Layout(), not host_network, [owner] if owner else [])
        except BaseException:
            _stop(keep_logs=True)
            raise


def other_layout(running: Running) -> GrambenchError:
    return GrambenchError(
        f"The cluster is up with {running.layout}. "
        "To change that, run `grambench cluster down` first."
    )


def _update_state(**changes: object) -> None:
    path = cluster_home() / "state.json"
    state = json.loads(path.read_text()) if path.exists() else {}
    path.with_suffix(".draft").write_text(json.dumps(state | changes))
    path.with_suffix(".draft").rename(path)


def _start(layout: Layout, private: bool, owners: list[str]) -> Running:
    runtime, home = get_runtime(), cluster_home()
    sites = site_files(home, runtime, layout, private)
    say(f"Starting HDFS and YARN with {layout}.")
    if not private:
        warn("Until it is down, anyone who reaches this machine's ports can run commands as you.")
    _real_home().mkdir(mode=0o700, exist_ok=True)
    for name in ("logs", "tmp", "bin"):
        (home / name).mkdir()
    storage.hand_over_blocks(home, layout.workers)
    conf = write_conf(home / "conf", sites)
    commands = daemon_commands(home, runtime, layout.workers)
    if storage.is_formatted(home):
        del commands["format"]
    plan = {"private": private, "layout": asdict(layout), "commands": commands}
    (home / "plan.json").write_text(json.dumps(plan))
    command = [
        sys.executable,
        "-P",
        "-m",
        "grambench.hadoop.clusters.managed.supervisor",
        str(home),
    ]
    env = {k: v for k, v in os.environ.items() if not k.startswith(("HADOOP_", "GRAMBENCH_"))}
    # YARN puts JAVA_HOME into its launch scripts without quotes.
    env |= {"JAVA_HOME": str(plain_alias(runtime.java.parent.parent)), "LC_ALL": "C.UTF-8"}
    with open(home / "logs" / "supervisor.log", "wb") as log:
        root = subprocess.Popen(
            ["unshare", *_user_namespace(), *NAMESPACES, *command] if private else command,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=home,
            env=env,
            start_new_session=True,
        )
    daemons = [name for name in commands if name != "format"]
    started = _started_ticks(root.pid)
    _update_state(
        pid=root.pid,
        started=started,
        **asdict(layout),
        private=private,
        owners=owners,
        daemons=daemons,
    )
    user = ["--user", "--preserve-credentials"] if _user_namespace() else []
    enter = ["nsenter", "--target", str(root.pid), *user, "--net", "--uts"] if private else []
    options = [*SHORT_LIVED, f"-Djava.io.tmpdir={home}/tmp"]
    runtime.write_launcher(home / "bin" / "hadoop", conf, options, enter)
    write_commands(home / "bin")
    while not (home / "ready").exists():
        ended = root.poll() is not None
        if (home / "failed").exists():
            raise GrambenchError((home / "failed").read_text())
        if ended:
            said = (home / "logs" / "supervisor.log").read_text().strip().splitlines()
            raise GrambenchError(f"The cluster did not start: {said[-1] if said else 'no reason'}")
        time.sleep(0.1)
    return Running(psutil.Process(root.pid), layout, private, owners, daemons)


def down(owner: str | None = None) -> bool:
    """Stop the cluster; with an `owner`, only if that was its last."""
    with _lock():
        running = find_running()
        if running and owner and running.owners != [owner]:
            if owner in running.owners:
                _update_state(owners=[other for other in running.owners if other != owner])
            return False
        if running:
            storage.let_deletions_finish(cluster_home())
        _stop(keep_logs=running is None and owner is not None)
        return running is not None


def reset() -> bool:
    """Delete all that HDFS holds. A cluster that was up starts again, and then this is true."""
    with _lock():
        running = find_running()
        if running and running.owners:
            raise GrambenchError(
                "Another grambench command is using the cluster. Let it end first."
            )
        _stop()
        if _real_home().exists():
            shutil.rmtree(_real_home())
    if running:
        up(running.layout, host_network=not running.private)
    return running is not None


def _stop(keep_logs: bool = False) -> None:
    if running := find_running():
        processes = [running.root, *running.root.children(recursive=True)]
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        while any(_started_ticks(process.pid) for process in processes):
            time.sleep(0.05)
    storage.remove_all_but_hdfs(_real_home(), keep_logs)
