"""The kinds of cluster. A kind's module is imported only when it is used."""

import pkgutil
from dataclasses import fields

from grambench.errors import UsageError
from grambench.hadoop.cluster import Cluster
from grambench.hadoop.clusters.managed.layout import Layout
from grambench.options import ENGINE_OPTIONS, Options

KINDS = {
    "embedded": "embedded:EmbeddedCluster",
    "managed": "managed.cluster:ManagedCluster",
    "existing": "existing:ExistingCluster",
    "dataproc": "dataproc.cluster:DataprocCluster",
}


LAYOUT_OPTIONS = tuple(field.name for field in fields(Layout))


def layout_of(options: Options) -> Layout | None:
    given = {name: options[name] for name in LAYOUT_OPTIONS if options.get(name)}
    return Layout(**given) if given else None


def cluster_for(options: Options) -> Cluster:
    name, layout = options.get("cluster", "embedded"), layout_of(options)
    kind = pkgutil.resolve_name(f"{__name__}.{KINDS[name]}")
    cluster: Cluster = kind(asked=layout) if name == "managed" else kind()
    if name != "managed":
        own = cluster.shape() if layout else {}  # a run on Dataproc names its workers too
        for option in (*LAYOUT_OPTIONS, "lose_worker"):
            if options.get(option) and options[option] != own.get(option):
                raise UsageError(
                    f"{ENGINE_OPTIONS[option]} needs the managed cluster (--cluster managed)."
                )
    return cluster


def fits_here(options: Options) -> bool:
    """Whether this machine has the cores and the memory for the workers that are asked for."""
    layout = layout_of(options) if "cluster" in options else None
    return not (layout and layout.problem())
