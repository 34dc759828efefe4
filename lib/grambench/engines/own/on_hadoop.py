"""What the user's jobs on Hadoop share: their options, their input and their answer."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from grambench.catalog import Count
from grambench.engines.base import Run
from grambench.engines.hadoop import ClusterEngine
from grambench.engines.own.output import OUTPUT, keep_output
from grambench.engines.own.outside import PeerEngine
from grambench.engines.pipeline.delivery import work_folder
from grambench.errors import GrambenchError, UsageError
from grambench.formats.library import locate
from grambench.formats.records import Job
from grambench.hadoop.cluster import Cluster, Submission
from grambench.hadoop.clusters import cluster_for
from grambench.hadoop.job.submit import run_job
from grambench.hadoop.keys import ONE_AT_A_TIME, REDUCERS_KEY
from grambench.hadoop.settings.checks import check_settings, current_names
from grambench.hadoop.settings.resolve import resolve_options
from grambench.options import Options
from grambench.system.console import warn
from grambench.system.measure import Usage

OWN_PATHS = "If it names its own paths, run it as its course does, with `grambench exec`."


def existing(name: str) -> Path:
    if not (path := locate(name)).exists():
        raise UsageError(f"There is no file {name}.")
    return path.absolute()


class HadoopPeer(PeerEngine, ClusterEngine):
    jobs: Sequence[Job] = ()  # those of its latest run, with their counters
    wall_s: float | None = None  # all the time of that run

    @abstractmethod
    def asks_for_its_file(self, options: Options) -> bool:
        """Whether a map task asks which file it reads, which it cannot tell once it has several."""

    @abstractmethod
    def may_pack(self, options: Options) -> bool:
        """Whether the job's answer is the same when a map task reads several files."""

    @abstractmethod
    def has_users_java(self) -> bool:
        """Whether classes of the user's run inside the tasks' JVM."""

    @abstractmethod
    def submissions(
        self, cluster: Cluster, run: Run, folder: str, output: str
    ) -> AbstractContextManager[Sequence[Submission]]:
        """The Hadoop jobs in order, while their input is in place. `folder` is theirs to use."""

    def require(self, options: Options) -> None:
        cluster = cluster_for(options)
        cluster.require()
        check_settings(cluster, options.get("settings", {}), own_job=True)
        if options.get("pack") and self.asks_for_its_file(options):
            raise UsageError(
                f"{self.name} asks which file it reads, so it cannot honour pack (--pack): "
                "a map task would read several files, and know only the first."
            )

    def resolve(self, count: Count, options: Options, input_bytes: int) -> Options:
        """A profile gives its keys and packs files. How the job combines is its own affair."""
        cluster = cluster_for(options)
        own = current_names(options.get("settings", {}))
        only_maps = own.get(REDUCERS_KEY) == "0"  # which no job of ours can do
        if only_maps:
            del own[REDUCERS_KEY]
        asked = {"profile": "stock", **options, "settings": own}
        profiled = resolve_options(self.name, count, asked, input_bytes)
        resolved = {"cluster": cluster.name, **cluster.shape(), **options}
        resolved["settings"] = profiled["settings"]
        if self.has_users_java() and not cluster.on_yarn:
            resolved["settings"] = ONE_AT_A_TIME | resolved["settings"]
        if only_maps or REDUCERS_KEY in own:
            resolved["reducers"] = 0 if only_maps else profiled["reducers"]
        if "split_bytes" in profiled:
            resolved["split_bytes"] = profiled["split_bytes"]
        if profiled["pack"] and "pack" not in options:
            resolved["pack"] = self.may_pack(options)
        return resolved

    def run(self, run: Run) -> Usage:
        cluster, self.jobs = cluster_for(run.options).within(run.workspace), run.jobs
        if self.has_users_java():  # for its static fields, and its System.exit
            run.jvm = None
        with work_folder(cluster, run) as folder:
            holder = f"{folder}/answer"
            with self.submissions(cluster, run, folder, f"{holder}/{OUTPUT}") as (first, *later):
                deadline = run.deadline()
                usage = run_job(cluster, first, run, deadline, run.shows_words)
                for job in later:
                    usage = usage.then(run_job(cluster, job, run, deadline, run.shows_words))
            if not keep_output(cluster, run, holder) and self.gives_answer:
                raise GrambenchError(f"{self.name} wrote nothing to its output. {OWN_PATHS}")
        if not run.jobs:
            warn(f"Hadoop's log tells of no job of {self.name}, so there are no counters.")
        self.wall_s = usage.wall_s
        return usage
