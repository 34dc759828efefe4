"""Start, show, stop or empty HDFS and YARN on this machine.

The cluster runs in a private network namespace, and opens no port on this machine.
"""

import argparse
import os
import shlex

from grambench.hadoop.clusters import LAYOUT_OPTIONS, layout_of
from grambench.options import ENGINE_OPTIONS

EXAMPLES = """\
  grambench cluster up --workers 2
  grambench cluster up --workers 4 --disk 3MB
  grambench study --name yarn --cluster managed
  grambench cluster down
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    up = actions.add_parser("up", help="start it, unless it is up")
    for name in LAYOUT_OPTIONS:
        ENGINE_OPTIONS[name].add_to(up)
    up.add_argument(
        "--host-network",
        action="store_true",
        help="use no namespace; anyone who reaches Hadoop's ports can then run commands as you",
    )
    actions.add_parser("status", help="show its daemons; exit with 1 unless all are running")
    actions.add_parser("down", help="stop it; the files in its HDFS stay")
    actions.add_parser("reset", help="delete everything in its HDFS")


def _whereabouts(pid: int) -> str:
    return f"process {pid}, cores: {' '.join(map(str, sorted(os.sched_getaffinity(pid))))}"


def run(args: argparse.Namespace) -> int:
    from grambench.hadoop.clusters.managed import daemons

    if args.action == "down":
        print("The cluster is stopped." if daemons.down() else "No cluster was up.")
        return 0
    if args.action == "reset":
        print(
            "HDFS is empty, and the cluster is up again." if daemons.reset() else "HDFS is empty."
        )
        return 0
    if args.action == "up":
        daemons.up(layout_of(vars(args)), args.host_network)
    running = daemons.find_running()
    if not running:
        print("No cluster is up. Start one with `grambench cluster up`.")
        return 1
    network = "a private network" if running.private else "this machine's network"
    print(f"The cluster is up, with {running.layout}, on {network}.")
    alive = running.daemons()
    for name in running.expected:
        print(f"  {name:<18}{_whereabouts(alive[name].pid) if name in alive else 'not running'}")
    print(f"Reach it with {shlex.quote(str(daemons.cluster_home() / 'bin' / 'hadoop'))} fs -ls /")
    return 1 if running.dead() else 0
