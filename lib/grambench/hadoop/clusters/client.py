"""A cluster that is reached through a `hadoop` command."""

import os
import re
import subprocess
from abc import abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from grambench.corpus.inputs import RemoteFile
from grambench.corpus.walk import is_skipped
from grambench.errors import GrambenchError
from grambench.hadoop.cluster import Cluster, Submission
from grambench.hadoop.clusters.site import copy_with
from grambench.hadoop.job.client_log import in_plain_words
from grambench.hadoop.keys import QUICK_WRITING, STREAMING_JAR_KEY
from grambench.system.logs import last_words
from grambench.system.reading_bar import reading_bar

COMMAND_TIMEOUT_S = 120  # for commands that move no data
# An owner or a group may have spaces in its name, so the size is found by the date after it.
_LISTED = re.compile(r"^([-d])\S{9,10} .*? (\d+) \d{4}-\d\d-\d\d \d\d:\d\d (.*)$", re.MULTILINE)


def _listed(output: bytes) -> list[tuple[str, str, str]]:
    """The kind, size and path in each line of `fs -ls`."""
    return _LISTED.findall(output.decode(errors="replace"))


def literal(uri: str) -> str:
    """A path in which Hadoop finds no glob."""
    return re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", uri)


class ClientCluster(Cluster):
    @property
    @abstractmethod
    def hadoop(self) -> Path: ...

    @abstractmethod
    def tool_jar(self, name: str) -> Path:
        """One of Hadoop's own jars: streaming or mapreduce-examples."""

    def client_env(self) -> dict[str, str]:
        return {**os.environ, "HADOOP_ROOT_LOGGER": "INFO,console"}

    def call(
        self,
        *arguments: str | Path,
        check: bool = True,
        timeout: float | None = COMMAND_TIMEOUT_S,
        stdout: IO[bytes] | int = subprocess.PIPE,
        env: Mapping[str, str] | None = None,
    ) -> subprocess.CompletedProcess[bytes]:
        words = [word for word in map(str, arguments) if not word.startswith("-D")]
        what = " ".join(["hadoop", *words[:2]])
        try:
            done = subprocess.run(
                [self.hadoop, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=subprocess.PIPE,
                env={**self.client_env(), **(env or {})},
                cwd=self.workspace.ledger,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            raise GrambenchError(f"`{what}` got no answer in {timeout} s.") from None
        if check and done.returncode != 0:
            raise GrambenchError(f"`{what}` failed: {in_plain_words(last_words(done))}")
        return done

    def run_class(self, name: str, *arguments: str) -> str:
        return self.call(name, *arguments, check=False).stdout.decode(errors="replace")

    def _conf_folder(self, **env: str) -> Path | None:
        """Where the client finds its configuration."""
        entries = os.fsdecode(self.call("classpath", env=env).stdout).strip().split(":")
        return next((p for p in map(Path, entries) if (p / "core-site.xml").is_file()), None)

    def _conf_with(self, settings: Mapping[str, str]) -> Path | None:
        """The site's configuration with these keys, unless the site's scripts insist on theirs."""
        if not (site := self._conf_folder()):
            return None
        conf = copy_with(site, settings, self.workspace.subfolder("conf"))
        return conf if self._conf_folder(HADOOP_CONF_DIR=str(conf)) == conf else None

    def submit_command(self, job: Submission) -> list[str]:
        settings, files = dict(job.settings), ",".join(path.as_uri() for path in job.files)
        if job.jar is None:
            jar = self.tool_jar("streaming")
            # Left to find its own jar, Streaming trips over a space in the path.
            settings[STREAMING_JAR_KEY] = str(jar)
        else:
            jar = self.tool_jar("mapreduce-examples") if job.jar == "examples" else Path(job.jar)
        command = [str(self.hadoop), "jar", str(jar), *job.program]
        # Only a main that uses ToolRunner takes -D and -files, but any reads its configuration.
        keys = settings | ({"tmpfiles": files} if files else {})
        if job.jar and keys and (conf := self._conf_with(keys)):
            return ["env", f"HADOOP_CONF_DIR={conf}", *command, *job.arguments]
        for key, value in settings.items():
            command += ["-D", f"{key}={value}"]
        return [*command, *(["-files", files] if files else []), *job.arguments]

    def upload(self, local: Path, uri: str) -> None:
        # -put takes -t only in later versions.
        copy = ["-copyFromLocal", "-d", "-t", "8", local.as_uri(), uri]
        with reading_bar(local, "Copying to the cluster"):
            self.call("fs", *QUICK_WRITING, *copy, timeout=None)

    def download(self, uri: str, local: Path) -> None:
        self.call("fs", "-get", literal(uri), local.as_uri(), timeout=None)

    def download_folder(self, uri: str) -> Path:
        landing = self.workspace.subfolder("landing") / "files"
        done = self.call("fs", "-get", literal(uri), landing.as_uri(), timeout=None, check=False)
        if done.returncode != 0 and (landing.exists() or b"No such file" not in done.stderr):
            raise GrambenchError(f"`hadoop fs -get` failed: {in_plain_words(last_words(done))}")
        landing.mkdir(exist_ok=True)
        return landing

    def unpack(self, part: Path, target: Path) -> None:
        with open(target, "wb") as plain:
            self.call("fs", "-text", literal(part.as_uri()), timeout=None, stdout=plain)

    def list_files(self, uri: str) -> list[RemoteFile]:
        for pattern in dict.fromkeys([literal(uri), uri]):  # a real name comes before a glob
            named = self.call("fs", "-ls", "-d", pattern, check=False)
            if roots := {path.rstrip("/") for _, _, path in _listed(named.stdout)}:
                break
        else:
            if b"No such file or directory" not in named.stderr:
                self.call("fs", "-ls", "-d", uri)  # raises with Hadoop's own reason
            return []
        return [
            RemoteFile(path, int(size), _skipped_below(path, roots))
            for kind, size, path in _listed(self.call("fs", "-ls", "-R", pattern).stdout)
            if kind == "-"
        ]

    def exists(self, uri: str) -> bool:
        return self.call("fs", "-test", "-e", literal(uri), check=False).returncode == 0

    def head(self, uri: str, size: int) -> bytes:
        with subprocess.Popen(
            [self.hadoop, "fs", "-cat", literal(uri)],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self.client_env(),
        ) as reader:
            assert reader.stdout
            return reader.stdout.read(size)

    def move(self, uri: str, target: str) -> None:
        if parent := target.rpartition("/")[0]:
            self.call("fs", "-mkdir", "-p", f"{parent}/")
        self.call("fs", "-mv", literal(uri), literal(target))

    def remove_command(self, *uris: str) -> list[str]:
        return [str(self.hadoop), "fs", "-rm", "-r", "-f", "-skipTrash", *map(literal, uris)]


def _skipped_below(path: str, roots: set[str]) -> bool:
    while path and path not in roots:
        path, _, name = path.rpartition("/")
        if is_skipped(name):
            return True
    return False
