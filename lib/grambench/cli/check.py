"""Say whether your job's answer survives what Hadoop is free to do, and if not, why.

It exits with 0 if the job is right, and with 1 if it is wrong or fails. With -o, PROGRAM is a
folder of submissions. They run as you, with all of your rights.
"""

import argparse
import textwrap
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from grambench.catalog import request
from grambench.cli.count import add_input_flags
from grambench.cli.program_flags import add_program_flags, job_command, program_of
from grambench.count.places import Places
from grambench.errors import UsageError
from grambench.options import ENGINE_OPTIONS, STUDY_OPTIONS, flags_of
from grambench.system.console import say
from grambench.system.files import write_atomically

if TYPE_CHECKING:
    from grambench.coach.bench import Conditions
    from grambench.coach.check import Model

EXAMPLES = """\
  grambench check examples/word_count.py -i books
  grambench check --mapper mapper.py --reducer reducer.py -i books
  grambench check TopTen.java -i books -r 1              a job that is meant for one reducer
  grambench check mine.py -i books --against model.py
  grambench check submissions -i books --against model.py -o marks.csv
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_program_flags(parser)
    add_input_flags(parser)
    add = parser.add_argument
    add("--against", type=Path, metavar="MODEL", help="a program that gives the right answer")
    add("-o", "--output", type=Path, metavar="CSV", help="write a row for each submission here")
    add("--force", action="store_true", help="replace that file")
    ENGINE_OPTIONS["reducers"].add_to(parser, help="the job is meant for so many reducers")
    ENGINE_OPTIONS["settings"].add_to(parser)
    STUDY_OPTIONS["timeout"].add_to(
        parser, help="seconds for each trial (default: 60, and 10 more for each MB)"
    )


def run(args: argparse.Namespace) -> int:
    from grambench.coach.bench import Conditions, gathered
    from grambench.coach.check import check_model
    from grambench.engines.own.on_hadoop import existing
    from grambench.engines.peer import program_in
    from grambench.hadoop.clusters.warm import WarmJvm, embedded_jar
    from grambench.system.workspace import open_workspace

    _, options = request(None, {"reducers": args.reducers, "settings": args.settings})
    for name in [*(name for name in args.program if name != "examples"), *args.file]:
        existing(name)
    _require_a_place_for_marks(args)
    places = Places(args.input, args.encoding)
    with gathered(places) as source, closing(WarmJvm()) as jvm, open_workspace() as space:
        embedded_jar()  # without Java, no submission is to blame
        conditions, model = Conditions(source, options, jvm, args.timeout), None
        if args.against:
            say(f"Checking the model {args.against}.")
            engine = program_in(existing(str(args.against)), args.passed_on, args.file)
            model = check_model(engine, conditions, space.subfolder("model"))
        return (_mark if args.output else _check_one)(args, conditions, model)


def _require_a_place_for_marks(args: argparse.Namespace) -> None:
    if not args.output:
        return
    if len(args.program) != 1 or not Path(args.program[0]).is_dir() or args.mapper:
        raise UsageError(
            "With -o, name one folder, which holds a file or a folder for each student."
        )
    if args.output.suffix.lower() != ".csv":
        raise UsageError("-o takes the name of a table, such as marks.csv.")
    if args.output.exists() and not args.force:
        raise UsageError(f"{args.output} exists already. Name another, or replace it with --force.")


def _check_one(args: argparse.Namespace, conditions: "Conditions", model: "Model | None") -> int:
    from grambench.coach.check import check_program

    def repeat(trial: str) -> str:
        return job_command(args, [*flags_of(conditions.options), "--trial", trial])

    engine = program_of(args)
    engine.name = args.mapper or engine.name
    checked = check_program(engine, conditions, model, lambda one: print(one, flush=True))
    if checked.tried:
        print()
    print(checked.conclusion(repeat))
    return 0 if checked.right else 1


def _mark(args: argparse.Namespace, conditions: "Conditions", model: "Model | None") -> int:
    import pandas as pd

    from grambench.coach.marking import mark, submissions
    from grambench.hadoop.job.failure import as_shown
    from grambench.report.table_files import as_csv

    found = submissions(Path(args.program[0]))
    paths, rows = [path for path in found if path.resolve() != args.output.resolve()], []
    for row in mark(paths, args.passed_on, args.file, conditions, model):
        rows.append(row)
        # After each, so that Ctrl-C loses none. The mark in front tells a spreadsheet of UTF-8.
        write_atomically(args.output, "\ufeff" + as_csv(pd.DataFrame(rows, dtype=object)))
        line = as_shown(f"[{len(rows)}/{len(paths)}] {row['verdict']:<7}{row['submission']}")
        print(line + textwrap.shorten(as_shown(f": {row['reason']}"), 90).rstrip(":"), flush=True)
    right = sum(row["verdict"] == "right" for row in rows)
    print(f"{right} of {len(rows)} are right. The marks are in {args.output}")
    return 0 if right == len(rows) else 1
