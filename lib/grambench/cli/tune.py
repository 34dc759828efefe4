"""Search Hadoop's settings for those that make your job faster, with the same answer.

It starts from the options that you give. It keeps its runs in a study, so the same command goes on
where it stopped.
"""

import argparse
import re
from pathlib import Path

from grambench.catalog import request
from grambench.cli.count import add_input_flags
from grambench.cli.job import add_hadoop_flags
from grambench.cli.program_flags import add_program_flags, job_command, program_of
from grambench.count.places import Places
from grambench.options import TIME, Option, Options, flags_of, taken_by
from grambench.system.console import say

EXAMPLES = """\
  grambench tune examples/ngrams.py -i books -- -n 3
  grambench tune WordCount.java -i books --cluster managed --budget 30m
"""
BUDGET = Option("budget", TIME, "how long it may take (default: 10m)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_program_flags(parser)
    add_input_flags(parser)
    BUDGET.add_to(parser)
    parser.add_argument("--name", help="its study, in results/NAME (default: tune-PROGRAM)")
    add_hadoop_flags(parser)


def run(args: argparse.Namespace) -> int:
    from grambench.analysis.results import read_results
    from grambench.coach.bench import gathered
    from grambench.coach.conclusion import GO_ON, conclusion
    from grambench.coach.search import Search
    from grambench.report.build import build_report
    from grambench.study.corpus import GivenInput
    from grambench.study.study import Study

    program = program_of(args)
    count, given = request(None, {name: getattr(args, name) for name in taken_by("streaming")})
    program.check(count, given)
    program.require(given)
    where = {"cluster": given.pop("cluster")} if "cluster" in given else {}
    name = args.name or "tune-" + re.sub(r"[^A-Za-z0-9_.-]+", "-", Path(program.name).stem)
    study = Study(name, corpus=Path(args.input[0]), cluster=where.get("cluster", "embedded"))
    with gathered(Places(args.input, args.encoding)) as source:
        study.corpus = GivenInput(source, Path(args.input[0]))
        try:
            progress = Search(study, program, given, args.budget or 600).run()
        except KeyboardInterrupt:
            say(GO_ON)
            raise

    def command(options: Options) -> str:
        if options.get("combiner"):  # which it has unless it is told otherwise
            options = {key: value for key, value in options.items() if key != "combiner"}
        return job_command(args, flags_of(where | options))

    folder = build_report(name)
    print(f"\n{conclusion(read_results(name), progress, command)}")
    print(f"\nThe report is in {folder / 'index.html'}")
    return 0
