"""Run a course's own command or script, with Hadoop's commands at hand.

It runs in your folder, with hadoop, hdfs, mapred and yarn on PATH, and its exit code is passed on.
The main counters of each job that it submits are printed at the end.
"""

import argparse
import os
from pathlib import Path

from grambench.cli.counters import show_counters
from grambench.errors import UsageError
from grambench.options import ENGINE_OPTIONS
from grambench.system.console import say, warn

EXAMPLES = """\
  grambench exec -- ./run.sh
  grambench exec -- hdfs dfs -put books input
  grambench exec --record run.json -- hadoop jar wc.jar WordCount input output
  grambench exec -- bash                           a shell; `exit` ends it
"""
UNFIT = {
    "embedded": "it has no HDFS, so `hadoop fs -rm` would delete files of your own disk",
    "dataproc": "Hadoop's commands are on its master, and not on this machine",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("command", nargs=argparse.REMAINDER, metavar="-- COMMAND", help="what to run")
    ENGINE_OPTIONS["cluster"].add_to(parser, metavar="C", help="managed (default) or existing")
    add("--record", type=Path, metavar="FILE", help="write the run's record, as JSON")
    ENGINE_OPTIONS["settings"].add_to(parser, help="set a Hadoop key for all of its jobs")


def run(args: argparse.Namespace) -> int:
    from grambench.count.own_command import command_record, run_command
    from grambench.count.places import Places, check_places
    from grambench.formats.disks import in_full
    from grambench.formats.records import write_record
    from grambench.hadoop.clusters import cluster_for
    from grambench.hadoop.clusters.yarn import YarnCluster
    from grambench.hadoop.settings.checks import check_settings
    from grambench.system.terminal import SHELLS, startable
    from grambench.system.workspace import open_workspace

    given = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not given:
        raise UsageError("Name a command, as in `grambench exec -- ./run.sh`, or `-- bash`.")
    cluster, settings = cluster_for({"cluster": args.cluster or "managed"}), args.settings or {}
    if not isinstance(cluster, YarnCluster):
        raise UsageError(f"exec cannot use the {cluster.name} cluster: {UNFIT[cluster.name]}.")
    words = startable(given)
    if args.record:
        named = [Path(word) for word in words if os.path.isfile(word)]
        check_places(Places([], programs=named), [], [args.record])
    cluster.require()
    check_settings(cluster, settings, own_job=True)
    with open_workspace() as space:
        cluster = cluster.within(space)
        outcome = run_command(cluster, words, settings)
        show_counters(outcome.jobs, outcome.usage.wall_s)
        for message in outcome.failures:
            say(f"error: {message}")
        is_script = given[0] in (*SHELLS, "python", "python3") and os.path.isfile(
            "".join(given[1:2])
        )
        name = os.path.basename(given[1] if is_script else given[0])
        record = command_record(cluster, name, settings, outcome)
        if outcome.jobs and (slowed := in_full(record)):
            say(slowed)
        if args.record:
            write_record(record, args.record)
            if not outcome.jobs:
                warn(f"{record.reason} So {args.record} is the record of a failed run.")
    return outcome.code
