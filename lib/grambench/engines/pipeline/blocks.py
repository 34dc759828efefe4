"""The Java formats with which Streaming handles many lines at a time."""

from functools import cache
from pathlib import Path

from grambench.errors import GrambenchError
from grambench.hadoop.cluster import Cluster
from grambench.hadoop.runtime.javac import compiled_jar
from grambench.system.console import warn
from grambench.system.files import PACKAGE
from grambench.system.programs import require_javac

BLOCK_SOURCES = "java/grambench/blocks/*.java"


def blocks_jar(cluster: Cluster) -> Path:
    return compiled_jar(sorted(PACKAGE.glob(BLOCK_SOURCES)), cluster.hadoop_jars())


@cache
def has_blocks(cluster: Cluster, asked: bool) -> bool:
    """Whether the formats are to be had. Streaming works without them, on single lines."""
    expected = asked  # whether to do without them is worth a word
    try:
        if cluster.name == "dataproc":
            raise GrambenchError("Blocks are not offered on Dataproc.")
        require_javac()
        expected = True
        blocks_jar(cluster)
    except (GrambenchError, OSError) as error:
        if expected:
            warn(f"Mappers will read single lines. {' '.join(str(error).splitlines()[:2])}")
        return False
    return True
