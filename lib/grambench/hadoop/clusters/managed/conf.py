"""The configuration and the daemons of the managed cluster."""

import os
from pathlib import Path

from grambench.hadoop.clusters.managed.layout import Layout
from grambench.hadoop.runtime.jars import JAVA_OPTIONS, SHORT_LIVED, Runtime
from grambench.system.workspace import is_plain

# Not Hadoop's usual ports, which the user's own Hadoop may hold when we share the host's network.
HOST = "127.0.0.1"
NAMENODE_WEB, RESOURCEMANAGER_WEB, HISTORY_WEB = 27001, 27014, 27021
DAEMON = "-Dgrambench.daemon="
# Hadoop fills these in from each daemon's system properties. Worker 1 has ports 27110 to 27116.
WORKER, PORTS = "${grambench.worker}", "${grambench.ports}"
# With this, a program reads blocks straight from their files. Only a job's input should be slow,
# and not the jars that it ships or the answer that we fetch.
UNSLOWED = "-Dgrambench.unslowed=true"


def site_files(
    home: Path, runtime: Runtime, layout: Layout, private: bool = True
) -> dict[str, dict[str, object]]:
    classpath = ",".join([f"{home}/conf", *runtime.classpath.split(":")])
    alone = layout == Layout()
    core = {
        # In our own network HDFS can have the address that tutorials write into their programs.
        "fs.defaultFS": "hdfs://localhost:9000" if private else f"hdfs://{HOST}:27000",
        "hadoop.tmp.dir": f"{home}/tmp",
        # Everything is on one machine, so a daemon that does not answer is dead.
        "ipc.client.connect.max.retries": 3,
        "ipc.client.connect.max.retries.on.timeouts": 3,
    }
    hdfs = {
        "dfs.replication": layout.copies or 1,
        "dfs.checksum.type": "CRC32",  # Java's quick compiler has no instruction for CRC32C
        "dfs.namenode.name.dir": f"file://{home}/name",
        "dfs.namenode.http-address": f"{HOST}:{NAMENODE_WEB}",
        "dfs.datanode.data.dir": f"file://{home}/worker-{WORKER}/data",
        "dfs.datanode.address": f"{HOST}:{PORTS}0",
        "dfs.datanode.http.address": f"{HOST}:{PORTS}1",
        "dfs.datanode.ipc.address": f"{HOST}:{PORTS}2",
        "dfs.datanode.hostname": "localhost",
        # Blocks of a file deleted just before a stop are freed at the second report after a start.
        "dfs.blockreport.intervalMsec": 20_000,
        "dfs.namenode.redundancy.considerLoad": False,
        # We wait for the DataNodes ourselves. And one lost block must not lock all other files.
        "dfs.namenode.safemode.threshold-pct": 0,
        "dfs.namenode.safemode.extension": 0,
    }
    yarn = {
        "yarn.resourcemanager.hostname": HOST,
        "yarn.resourcemanager.address": f"{HOST}:27010",
        "yarn.resourcemanager.scheduler.address": f"{HOST}:27011",
        "yarn.resourcemanager.resource-tracker.address": f"{HOST}:27012",
        "yarn.resourcemanager.admin.address": f"{HOST}:27013",
        "yarn.resourcemanager.webapp.address": f"{HOST}:{RESOURCEMANAGER_WEB}",
        "yarn.resourcemanager.connect.max-wait.ms": 60_000,
        "yarn.resourcemanager.connect.retry-interval.ms": 500,
        "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 200,
        "yarn.nm.liveness-monitor.expiry-interval-ms": 15_000,
        "yarn.client.nodemanager-connect.max-wait-ms": 4000,
        "yarn.client.nodemanager-connect.retry-interval-ms": 2000,
        "yarn.scheduler.minimum-allocation-mb": layout.step_mb,
        "yarn.scheduler.maximum-allocation-mb": layout.worker_mb,
        # By default these lie in /tmp under the user's name, which is root in every namespace.
        "yarn.node-attribute.fs-store.root-dir": f"file://{home}/tmp/attributes",
        "yarn.node-labels.fs-store.root-dir": f"file://{home}/tmp/labels",
        "yarn.application.classpath": classpath,
        "yarn.nodemanager.hostname": HOST,
        "yarn.nodemanager.address": f"{HOST}:{PORTS}3",
        "yarn.nodemanager.localizer.address": f"{HOST}:{PORTS}4",
        "yarn.nodemanager.webapp.address": f"{HOST}:{PORTS}5",
        "yarn.nodemanager.local-dirs": f"{home}/worker-{WORKER}/local",
        "yarn.nodemanager.log-dirs": f"{home}/worker-{WORKER}/logs",
        "yarn.nodemanager.aux-services": "mapreduce_shuffle",
        "yarn.nodemanager.resource.memory-mb": layout.worker_mb,
        "yarn.nodemanager.env-whitelist": "JAVA_HOME,LC_ALL",
        # Tasks find our `python`, and the user's programs. YARN writes this into a script.
        "yarn.nodemanager.force.path": ":".join(
            [f"{home}/bin", *filter(is_plain, os.get_exec_path())]
        ),
        "yarn.nodemanager.user-home-dir": Path.home(),  # for ~/nltk_data, and pip's --user
        "yarn.nodemanager.vmem-check-enabled": False,
        # A node with a disk 90% full would take no work, and jobs would wait for ever.
        "yarn.nodemanager.disk-health-checker.enable": False,
        "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
    }
    mapred = {
        "mapreduce.framework.name": "yarn",
        "mapreduce.application.classpath": classpath,
        "mapreduce.jobhistory.address": f"{HOST}:27020",
        "mapreduce.jobhistory.webapp.address": f"{HOST}:{HISTORY_WEB}",
        "mapreduce.jobhistory.admin.address": f"{HOST}:27022",
        # Jobs stay stock unless they name this, as the tuned profile does. YARN's shell fills in
        # $CLASSPATH, which starts with the task's own folder and so would not match the archive.
        "grambench.class-sharing": " ".join(
            [*runtime.class_sharing, "-cp", f"{runtime.classpath}:$CLASSPATH"]
        ),
        "mapreduce.client.submit.file.replication": layout.copies or 1,
        "mapreduce.shuffle.port": f"{PORTS}6",
    }
    scheduler = {
        "yarn.scheduler.capacity.root.queues": "default",
        "yarn.scheduler.capacity.root.default.capacity": 100,
        # A master stays for 5 s after its job, and the next job should not wait for it.
        "yarn.scheduler.capacity.maximum-am-resource-percent": 0.7,
        "yarn.scheduler.capacity.node-locality-delay": -1,
        # One container a heartbeat spreads a job over the workers.
        "yarn.scheduler.capacity.per-node-heartbeat.multiple-assignments-enabled": alone,
    }
    if layout.disk:
        # Hadoop tells workers apart by their host, and then sends each map to its own block.
        own_host = f"127.0.2.{WORKER}"
        hdfs |= {
            "dfs.datanode.data.read.bandwidthPerSec": layout.disk,
            "dfs.datanode.hostname": own_host,
            "dfs.namenode.fs-limits.min-block-size": 0,
            "dfs.block.local-path-access.user": "${user.name}",
            "dfs.client.use.legacy.blockreader.local": True,
            "dfs.client.read.shortcircuit": "${grambench.unslowed}",
            "grambench.unslowed": False,
        }
        yarn["yarn.nodemanager.address"] = f"{own_host}:{PORTS}3"
        yarn["yarn.nodemanager.webapp.address"] = f"{own_host}:{PORTS}5"
        scheduler["yarn.scheduler.capacity.node-locality-delay"] = layout.workers
    return {
        "core-site.xml": core,
        "hdfs-site.xml": hdfs,
        "yarn-site.xml": yarn,
        "mapred-site.xml": mapred,
        "capacity-scheduler.xml": scheduler,
    }


def daemon_commands(home: Path, runtime: Runtime, workers: int) -> dict[str, list[str]]:
    """Each daemon's command, and under `format` the one that makes a new, empty HDFS."""

    def java(name: str, main: str, worker: int = 0) -> list[str]:
        properties = [f"{DAEMON}{name}", f"-Dgrambench.worker={worker}"]
        properties += [f"-Dgrambench.ports={2710 + worker}"]
        if name.startswith("NodeManager"):
            properties.append(UNSLOWED)
        options = [*JAVA_OPTIONS, *SHORT_LIVED, "-Xmx768m", f"-Djava.io.tmpdir={home}/tmp"]
        classpath = ["-cp", f"{runtime.classpath}:{home}/conf", *runtime.class_sharing]
        return [str(runtime.java), *properties, *options, *classpath, f"org.apache.hadoop.{main}"]

    mains = {
        "NameNode": "hdfs.server.namenode.NameNode",
        "ResourceManager": "yarn.server.resourcemanager.ResourceManager",
        "JobHistoryServer": "mapreduce.v2.hs.JobHistoryServer",
    }
    commands = {name: java(name, main) for name, main in mains.items()}
    commands["format"] = [*commands["NameNode"], "-format", "-force"]
    for worker in range(1, workers + 1):
        for main in ("hdfs.server.datanode.DataNode", "yarn.server.nodemanager.NodeManager"):
            name = f"{main.rpartition('.')[2]}-{worker}"
            commands[name] = java(name, main, worker)
    return commands
