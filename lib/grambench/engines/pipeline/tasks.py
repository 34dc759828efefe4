"""What a job runs as its mapper, combiner and reducer: Streaming commands, or Java classes."""

import pkgutil
import py_compile
import shutil
import zipfile
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

from grambench.hadoop.cluster import Cluster, Submission
from grambench.hadoop.keys import ALWAYS
from grambench.options import Options, setting_text
from grambench.system.files import PACKAGE

ARCHIVE = "tasks.zip"
MAIN = """\
import runpy, sys, types
# Half of mrjob's start-up is an HTTP client that no task uses.
sys.modules["urllib.request"] = types.SimpleNamespace(urlopen=None, pathname2url=None)
import mrjob.py2
del sys.modules["urllib.request"]
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
PACKED_FORMAT = "org.apache.hadoop.mapred.lib.CombineTextInputFormat"
BLOCKS_FORMAT = "grambench.blocks.BlockInputFormat"
PACKED_BLOCKS_FORMAT = "grambench.blocks.PackedBlockInputFormat"
ROWS_FORMAT = "grambench.blocks.RowsOutputFormat"
TYPED_ROWS = {"stream.reduce.output": "typedbytes"}  # for a reducer with many rows in each record
TOTAL_ORDER = "org.apache.hadoop.mapred.lib.TotalOrderPartitioner"


@dataclass(frozen=True)
class Wiring:
    """What a job reads and writes, whatever its tasks are."""

    inputs: list[str]
    output: str
    packed: bool = False  # whether files share splits
    ranged: bool = False  # whether each reducer gets a range of keys
    blocks: Path | None = None  # the jar of our formats, if mappers get blocks of lines


@dataclass
class Tasks:
    """The commands of a Streaming job."""

    commands: dict[str, list[str]]  # by role: mapper, combiner, reducer
    files: list[Path]
    settings: dict[str, str] = field(default_factory=dict)

    def arguments(self) -> list[str]:
        # Streaming splits a command at spaces outside quotes. No shell sees it, but Hadoop's
        # parser of flags drops a quote at either end, unless a space stands before it.
        return [
            argument
            for role, words in self.commands.items()
            for argument in (f"-{role}", " ".join(f' "{w}" ' if " " in w else w for w in words))
        ]

    def submission(self, name: str, wiring: Wiring) -> Submission:
        if wiring.blocks:  # -libjars counts only ahead of Streaming's own options
            reader = PACKED_BLOCKS_FORMAT if wiring.packed else BLOCKS_FORMAT
            arguments = ["-libjars", wiring.blocks.as_uri(), "-inputformat", reader]
            if TYPED_ROWS.items() <= self.settings.items():
                arguments += ["-outputformat", ROWS_FORMAT]
        else:
            arguments = ["-inputformat", PACKED_FORMAT] if wiring.packed else []
        if wiring.ranged:
            arguments += ["-partitioner", TOTAL_ORDER]
        arguments += [word for path in wiring.inputs for word in ("-input", path)]
        arguments += ["-output", wiring.output, *self.arguments()]
        return Submission(name, ALWAYS | self.settings, arguments, self.files)


@dataclass
class JavaTasks:
    """A class that sets up its own job. It reads each value from the key `grambench.NAME`."""

    jar: Path
    main: str
    values: Options

    def submission(self, name: str, wiring: Wiring) -> Submission:
        values = self.values | {"pack": wiring.packed}
        settings = {f"grambench.{key}": setting_text(value) for key, value in values.items()}
        paths = [*wiring.inputs, wiring.output]
        return Submission(name, settings, paths, jar=str(self.jar), program=[self.main])


Program = Tasks | JavaTasks


def _build_archive(folder: Path) -> str:
    """mrjob and our jobs in one file that a stock Python runs."""
    mrjob = Path(str(distribution("mrjob").locate_file("mrjob")))
    ours = [*PACKAGE.glob("text/*.py"), *PACKAGE.glob("jobs/*.py")]
    theirs = [*mrjob.glob("*.py"), *mrjob.glob("fs/*.py")]
    with zipfile.ZipFile(folder / ARCHIVE, "w") as archive:
        archive.writestr("__main__.py", MAIN)
        archive.writestr("grambench/__init__.py", "")
        for root, paths in ((PACKAGE.parent, ours), (mrjob.parent, theirs)):
            for path in paths:
                name = path.relative_to(root).as_posix()
                archive.writestr(name, path.read_bytes())
                # Byte code saves each task compiling. Another version of Python passes over it.
                mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
                code = folder / "compiled"
                py_compile.compile(str(path), str(code), name, True, invalidation_mode=mode)
                archive.writestr(f"{name}c", code.read_bytes())
    return str(folder / ARCHIVE)


def python_tasks(cluster: Cluster, job: str, flags: list[str]) -> Tasks:
    """The tasks that an MRJob's step has with these flags."""
    workspace = cluster.workspace
    archive = workspace.once("tasks", lambda: _build_archive(workspace.subfolder("tasks")))
    mrjob = pkgutil.resolve_name(f"grambench.jobs.{job}")
    (step,) = mrjob(flags).steps()
    start = [cluster.task_python(), "-I", "-S", ARCHIVE, mrjob.__module__]
    roles = [role for role in ("mapper", "combiner", "reducer") if role in step.description()]
    return Tasks({role: [*start, f"--{role}", *flags] for role in roles}, [Path(archive)])


def shipped_copy(cluster: Cluster, program: Path) -> Path:
    """A copy under a plain path, which Hadoop may also chmod."""
    workspace = cluster.workspace
    return Path(
        workspace.once(program.name, lambda: str(shutil.copy(program, workspace.subfolder("ship"))))
    )
