"""An MRJob class as a file that Hadoop's tasks can run, with all that it uses from a notebook.

cloudpickle carries the class and its values as they are now. The text of its cells goes along, so
that an error in a task shows the cell's own line.
"""

import functools
import io
import linecache
import marshal
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from grambench.errors import UsageError
from grambench.system.kernel import source_name

UPLOADS = ("FILES", "DIRS", "ARCHIVES", "LIBJARS")  # mrjob looks for these beside the job's file
CACHED = type(functools.cache(len))
SCRIPT = """\
import linecache, pickle, sys
if sys.version_info[:2] != {version}:
    sys.exit("error: The nodes have another Python than the notebook. Save the job as a file.")
import {modules}
linecache.cache.update({cells!r})
pickled = {job!r}
Job = pickle.loads(pickled)
for key, paths in {uploads!r}.items():
    setattr(Job, key, paths)
Job.run()
"""


def job_class(job: object) -> type:
    if not any(base.__name__ == "MRJob" for base in getattr(job, "__mro__", ())):
        raise UsageError(
            f"{job!r:.80} is not an MRJob class. Give the class itself, such as WordCount."
        )
    assert isinstance(job, type)
    return job


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.cells: dict[str, Any] = {}  # as linecache holds them
        self.last: object = None

    def reducer_override(self, value: Any) -> Any:
        self.last = value
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(self._in_its_cell(value)),)
        if isinstance(value, CACHED) and value.__module__ == "__main__":  # else it goes by name
            size = value.cache_parameters()["maxsize"]
            return lambda function: functools.lru_cache(size)(function), (value.__wrapped__,)
        return super().reducer_override(value)

    def _in_its_cell(self, code: CodeType) -> CodeType:
        name = source_name(code.co_filename)
        self.cells[name] = 0, None, linecache.getlines(code.co_filename), name
        inner = (self._in_its_cell(c) if isinstance(c, CodeType) else c for c in code.co_consts)
        return code.replace(co_filename=name, co_consts=tuple(inner))


def write_job(job: type, folder: Path) -> Path:
    pickler = _Pickler(pickled := io.BytesIO())
    try:
        pickler.dump(job)
    except (pickle.PicklingError, TypeError) as error:
        names = [name for name, v in vars(sys.modules["__main__"]).items() if v is pickler.last]
        raise UsageError(
            f"{job.__name__} uses {[*names, 'a value'][0]}, which cannot be sent to Hadoop's "
            f"tasks: {error}. Make it inside the job, in `mapper_init`."
        ) from None
    # What lies beside a job's file travels with it, if the file imports it.
    used = [path for path in _users_modules() if path.stem.encode() in pickled.getvalue()]
    for module in _users_modules():
        if not os.path.lexists(folder / module.name):
            (folder / module.name).symlink_to(module)
    (folder / "cloudpickle").symlink_to(Path(cloudpickle.__file__).parent)
    uploads = {key: list(map(os.path.abspath, getattr(job, key))) for key in UPLOADS}
    script = SCRIPT.format(
        version=sys.version_info[:2],
        modules=", ".join(["cloudpickle", *(path.stem for path in used)]),
        cells=pickler.cells,
        job=pickled.getvalue(),
        uploads=uploads if job.__module__ == "__main__" else {},
    )
    (path := folder / f"{job.__name__}.py").write_text(script, encoding="utf-8")
    return path


def _users_modules() -> Iterator[Path]:
    """The files and packages that have been imported, but are not installed."""
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if file and "." not in name and name not in ("__main__", "grambench"):
            path = Path(file).absolute()
            installed = {"site-packages", "dist-packages"} & set(path.parts)
            if not installed and name not in sys.stdlib_module_names:
                yield path.parent if path.stem == "__init__" else path
