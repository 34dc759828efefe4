"""Runs the user's MRJob file: `python mrjob_host.py MODE RESULT FILE [ARGUMENT...]`.

MODE is `task` inside Hadoop, `describe` to write what the job needs to RESULT as JSON, and `decode`
to turn its output on standard input into JSON pairs there. This file travels to the cluster, so it
runs on Python 3.9 and uses nothing of grambench but jobs/.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import sys
import traceback
import types
from typing import Any, NoReturn

HONOURED = {"cmdenv", "jobconf", "libjars", "upload_archives", "upload_dirs", "upload_files"}
ROLES = ("mapper", "combiner", "reducer")
TASK = "grambench-task"  # in a description, where the command that starts this file belongs


def refuse(reason: str) -> NoReturn:
    sys.exit(f"{os.path.basename(sys.argv[0])} {reason}")


def check(job: Any) -> None:
    from mrjob.options import _RUNNER_OPTS

    for number, step in enumerate(job.steps(), start=1):
        what = type(step).__name__
        if step.description(number - 1)["type"] != "streaming":
            refuse(f"has a {what} as step {number}; only MRStep runs through Hadoop Streaming.")
        if step["mapper_raw"]:
            refuse(f"has mapper_raw in step {number}; here a mapper reads lines, not whole files.")
    if not job.steps():
        refuse("has no steps: give it a mapper or a reducer.")
    if job.options.args:
        refuse(f"was given {job.options.args[0]!r} as an argument; name the input with -i.")
    for name in sorted({*_RUNNER_OPTS, "runner", "output_dir", "conf_paths"} - HONOURED):
        if getattr(job.options, name, None):
            refuse(f"was given mrjob's option {name}, but grambench runs the job in its place.")


def describe(job: Any) -> dict[str, Any]:
    """What mrjob's own runners would submit."""
    from mrjob.bin import MRJobBinRunner
    from mrjob.conf import combine_jobconfs
    from mrjob.protocol import JSONProtocol

    from grambench.jobs.mistakes import uncalled

    check(job)
    kind = type("Planner", (MRJobBinRunner,), {"_STEP_TYPES": {"streaming"}, "alias": "hadoop"})
    steps = job._steps_desc()
    given = {**job._non_option_kwargs(), **job._job_kwargs(), "cmdenv": job.options.cmdenv}
    given |= {"conf_paths": [], "task_python_bin": [TASK], "sh_bin": ["/bin/sh"]}
    given |= {"mr_job_script": sys.argv[0]}
    with kind(steps=steps, **given) as runner:
        folders = {archive: folder for folder, archive in runner._dir_to_archive_path.items()}
        archives = runner._working_dir_mgr.name_to_path("archive")
        if packed := set(archives.values()) - set(folders):
            refuse(f"ships the archive {min(packed)}; unpack it, and name the folder in DIRS.")
        return {
            "steps": [
                {
                    "commands": {
                        role: runner._substep_args(number, role) if role in step else ["cat"]
                        for role in ROLES
                        if role in step or role == "mapper"
                    },
                    "settings": combine_jobconfs(step.get("jobconf")),
                }
                for number, step in enumerate(steps)
            ],
            "files": {
                **runner._working_dir_mgr.name_to_path("file"),
                **{name: folders[archive] for name, archive in archives.items()},
            },
            "settings": combine_jobconfs(runner._sort_values_jobconf(), runner._opts["jobconf"]),
            "environment": runner._cmdenv(),
            "libjars": [os.path.abspath(jar) for jar in runner._opts["libjars"]],
            "partitioner": runner._partitioner or runner._sort_values_partitioner(),
            "input_format": job.hadoop_input_format(),
            "output_format": job.hadoop_output_format(),
            "uncalled": uncalled(job),
            "sends_json": type(job.internal_protocol()) is JSONProtocol,
            "writes_json": type(job.output_protocol()) is JSONProtocol,
        }


def import_mrjob(mode: str) -> None:
    """Quickly, since each task pays for it. Asked for distutils, setuptools loads all of itself."""
    finders = sys.meta_path[:]
    sys.meta_path[:] = [one for one in finders if type(one).__module__ != "_distutils_hack"]
    importlib.import_module("grambench.jobs")  # it provides the modules that mrjob misses
    if mode == "describe":
        importlib.import_module("mrjob.bin")
    else:  # only a runner needs these two
        unused = types.ModuleType("unused")
        vars(unused).update(urlopen=None, pathname2url=None)
        sys.modules.update({"urllib.request": unused, "yaml": None})  # type: ignore[dict-item]
        importlib.import_module("mrjob.job")
        del sys.modules["urllib.request"], sys.modules["yaml"]
    if sys.meta_path != finders:  # the user's own imports get what they always did
        sys.meta_path[:] = finders
        for name in [name for name in sys.modules if name.partition(".")[0] == "distutils"]:
            del sys.modules[name]


def run_task(job: Any, execute: Any, printed: Any) -> None:
    from grambench.jobs.mistakes import Mistake, explained

    try:
        with explained(job):
            execute(job)
    except Mistake as mistake:
        sys.exit(f"error: {mistake}")
    options, steps = job.options, job._steps_desc()
    role = next(one for one in ROLES if getattr(options, f"run_{one}"))
    if complaint := printed.complaint(job.pick_protocols(options.step_num, role)[1]):
        is_last = options.step_num == len(steps) - 1 and (
            role == "reducer" or "reducer" not in steps[-1]
        )
        if not is_last:
            sys.exit(f"error: {complaint}")
        print(complaint, file=sys.stderr)  # under plain Hadoop too, it ends up in the answer


def decode(job: Any, file: Any) -> None:
    from grambench.jobs.mistakes import no_record

    read = job.output_protocol().read
    for line in sys.stdin.buffer:
        try:
            pair = read(line.rstrip(b"\r\n"))
        except ValueError:
            refuse(no_record(line))
        file.write(json.dumps(pair, default=_as_text) + "\n")


def main() -> None:
    mode, result, *sys.argv = sys.argv[1:]
    sys.path[0:1] = []
    # Where mrjob is not installed, as on most clusters, it comes from this archive.
    sys.path.append(os.path.join(os.path.dirname(os.path.abspath(__file__)), "tasks.zip"))
    gc.disable()  # modules are no garbage, now or at the exit
    import_mrjob(mode)
    gc.freeze()
    gc.enable()
    from mrjob.job import MRJob

    from grambench.jobs.mistakes import Printed

    printed = sys.stdout = Printed(sys.stdout)
    execute = MRJob.execute

    def take_over(kind: Any, made: Any = None) -> NoReturn:
        if hasattr(kind, "configure_options") and kind.configure_args is MRJob.configure_args:
            refuse(
                "has configure_options, which mrjob no longer calls. Rename it configure_args, and "
                "use add_passthru_arg and add_file_arg in it."
            )
        job = made if made and made._cl_args == sys.argv[1:] else kind()
        if mode == "task":
            run_task(job, execute, printed)
            sys.exit()
        with open(result, "w", encoding="utf-8") as file:
            if mode == "describe":
                json.dump(describe(job), file)
            else:
                decode(job, file)
        sys.exit()

    # The file runs as a program, up to the point at which it would start its job.
    MRJob.execute = MRJob.make_runner = lambda job: take_over(type(job), job)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = sys.argv[0]
    sys.path.insert(0, os.path.dirname(os.path.realpath(sys.argv[0])))
    with open(sys.argv[0], "rb") as script:
        exec(compile(script.read(), sys.argv[0], "exec", dont_inherit=True), vars(module))
    classes = [value for value in vars(module).values() if isinstance(value, type)]
    jobs = {one for one in classes if issubclass(one, MRJob) and one.__module__ == "__main__"}
    if len(jobs) != 1:
        advice = "End it with YourJob.run()." if jobs else "For a plain script, use --mapper."
        refuse(f"defines {len(jobs) or 'no'} MRJob classes, and runs none. {advice}")
    take_over(jobs.pop())


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else repr(value)


if __name__ == "__main__":
    ourselves = sys.modules["__main__"]  # kept alive while the user's file has that name
    try:
        main()
    except Exception as error:
        trace = step = error.__traceback__
        while step:  # what comes before our last frame only started the job
            if step.tb_frame.f_globals is globals():
                trace = step.tb_next
            step = step.tb_next
        traceback.print_exception(type(error), error, trace)
        sys.exit(1)
