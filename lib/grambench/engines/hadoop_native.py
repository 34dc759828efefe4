"""The same Hadoop jobs, with the Rust program as mapper, combiner and reducer."""

import re
import sys

from grambench.catalog import Step
from grambench.engines.base import Run
from grambench.engines.hadoop import JOB_SOURCES, HadoopEngine, mapper_flags
from grambench.engines.native import native_version
from grambench.engines.pipeline.blocks import BLOCK_SOURCES
from grambench.engines.pipeline.steps import SPLIT_POINTS, is_ranged
from grambench.engines.pipeline.tasks import TYPED_ROWS, Tasks, shipped_copy
from grambench.errors import GrambenchError
from grambench.hadoop.cluster import Cluster
from grambench.hadoop.clusters import cluster_for
from grambench.hadoop.job.client_log import CANNOT_EXECUTE
from grambench.options import Options
from grambench.system.files import source_digest
from grambench.system.measure import Usage
from grambench.system.native import NAME, native_program

REFUSAL = (
    "The cluster's nodes cannot run the native program that was built on this machine. "
    "Use --engine hadoop, or submit from a machine with the nodes' system and processor."
)


class HadoopNativeEngine(HadoopEngine):
    name = "hadoop-native"

    def require(self, options: Options) -> None:
        if not cluster_for(options).on_this_machine and sys.platform != "linux":
            raise GrambenchError(REFUSAL)
        super().require(options)

    def version(self) -> str:
        digest = source_digest(*JOB_SOURCES, BLOCK_SOURCES, "engines/hadoop_native.py")
        return f"{native_version()}.{digest}"

    def run(self, run: Run) -> Usage:
        try:
            return super().run(run)
        except GrambenchError as error:
            if re.search(CANNOT_EXECUTE, str(error)):
                raise GrambenchError(f"{REFUSAL} {error}") from None
            raise

    def tasks(self, cluster: Cluster, step: Step, run: Run) -> Tasks:
        count, options, settings = run.count, run.options, {}
        commands = {role: [f"./{NAME}", "task", task] for role, task in step.native.items()}
        if not options["combiner"]:
            commands.pop("combiner", None)
        if step is count.kind.steps[0]:
            commands["mapper"] += count.flags(selects=False) + mapper_flags(cluster, run)
            if is_ranged(run):
                commands["mapper"] += ["--split-points", SPLIT_POINTS]
            commands["reducer"] += count.flags(selects=True)
        if count.kind.large and "combiner" not in commands:
            # Streaming reads a combiner's output as it reads the reducer's, so only a job
            # without one can pass many rows in a record.
            commands["reducer"].append("--typed-bytes")
            settings = TYPED_ROWS
        return Tasks(commands, [shipped_copy(cluster, native_program())], settings)
