"""One JVM that runs Streaming jobs one after another, and so spares each its start-up.

Its time and memory depend on its earlier jobs, so it serves lessons and checks, and no study.
"""

import os
import subprocess
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

import psutil

from grambench.hadoop.clusters.embedded import EmbeddedCluster
from grambench.hadoop.keys import QUICK_POLLING
from grambench.hadoop.runtime.javac import compiled_jar
from grambench.system.files import PACKAGE
from grambench.system.measure import TreeMemory, Usage, launched, sample_until, thin
from grambench.system.workspace import open_workspace


def embedded_jar() -> Path:
    """Our classes for the embedded runner: the warm JVM, and the trials of `check`."""
    return compiled_jar(sorted(PACKAGE.glob("java/embedded/*.java")))


class WarmJvm:
    """It starts with its first job. It opens no port: jobs reach it through a pipe."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._ending, self._turn = ExitStack(), threading.Lock()
        self._environment: dict[str, str] = {}

    def close(self) -> None:
        self._process = None
        self._ending.close()

    def _start(self) -> None:
        self.close()
        self._environment = dict(os.environ)
        space = self._ending.enter_context(open_workspace())
        cluster = EmbeddedCluster().within(space)
        cluster.start()
        self._folder, self._log = space.subfolder("tasks"), space.log_file("jvm")
        with open(self._log, "wb") as log:
            starting = launched(
                [cluster.hadoop, "embedded.WarmJvm"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                bufsize=0,
                cwd=self._folder,
                env=cluster.client_env() | {"HADOOP_CLASSPATH": str(embedded_jar())},
            )
            self._process, _ = self._ending.enter_context(starting)

    def run(self, words: Sequence[str], log: Path, watch: Callable[[], None]) -> tuple[int, Usage]:
        """Run a job, by the words that follow the Streaming jar."""
        polling = [f"-D{key}={value}" for key, value in QUICK_POLLING.items()]
        arguments = b"".join(os.fsencode(word) + b"\0" for word in [*polling, *words])
        log.with_suffix(".arguments").write_bytes(arguments)
        with self._turn:
            alive = self._process is not None and self._process.poll() is None
            warm = alive and self._environment == os.environ  # tasks get the JVM's variables
            try:
                if not warm:
                    self._start()
                code, usage = self._ask(log, watch)
            except BaseException:  # a job that was stopped may have left anything behind
                self.close()
                raise
        usage.warm = warm
        return code, usage

    def _ask(self, log: Path, watch: Callable[[], None]) -> tuple[int, Usage]:
        process = self._process
        assert process and process.stdin and process.stdout
        # Tasks work in the JVM's folder, and must not find what earlier ones wrote there.
        subprocess.run(["find", ".", "-mindepth", "1", "-delete"], cwd=self._folder, check=True)
        start, cpu_before = time.monotonic(), _cpu_s(process.pid)
        process.stdin.write(os.fsencode(log) + b"\n")
        memory, samples, said = TreeMemory(process.pid, None), [], b"?"
        while said and not said.startswith(b"exit "):  # Java's own warnings come this way too
            samples += sample_until(process.stdout, memory, watch)
            said = process.stdout.readline()
        usage = Usage(time.monotonic() - start)
        if not said:
            with open(log, "ab") as file:
                file.write(self._log.read_bytes())
            self.close()
            return 1, usage
        usage.cpu_s, usage.samples = _cpu_s(process.pid) - cpu_before, thin(samples) or None
        usage.peak_rss_bytes = max((size for _, size in samples), default=None)
        return int(said.split()[1]), usage


def _cpu_s(launcher: int) -> float:
    """That of the JVM so far, with the tasks' programs that have ended."""
    return sum(sum(jvm.cpu_times()[:4]) for jvm in psutil.Process(launcher).children())
