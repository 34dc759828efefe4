"""Run your own MRJob, Streaming scripts, jar or Java sources on Hadoop, unchanged.

The answer goes to standard output and the counters to standard error. What follows -- is given to
the program. For a course's own commands or scripts, use `grambench exec`.
"""

import argparse
import dataclasses
import sys

from grambench.catalog import request
from grambench.cli.count import add_place_flags, places_of, print_answer
from grambench.cli.counters import show_counters
from grambench.cli.program_flags import add_program_flags, program_of
from grambench.count.single import counted
from grambench.options import ENGINE_OPTIONS, STUDY_OPTIONS, taken_by
from grambench.system.console import say

EXAMPLES = """\
  grambench job examples/word_count.py -i books
  grambench job examples/ngrams.py -i books -r 4 --no-combiner -- -n 2
  grambench job --mapper mapper.py --reducer reducer.py --file stop.txt -i books
  grambench job wc.jar -i books --cluster managed -- WordCount {input} {output}
  grambench job join-project -i sales.txt -i accounts.txt -- {input1} {input2} {output}
"""
HELP = {
    "reducers": "how many reducers (default: the job's own number, or 1)",
    "profile": "our settings, or none of them (default: stock)",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_program_flags(parser)
    add_place_flags(parser)
    add_hadoop_flags(parser)
    STUDY_OPTIONS["timeout"].add_to(parser)
    parser.add_argument("--trial", metavar="NAME", help="run it as in this trial of `check`")


def add_hadoop_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-combiner", dest="combiner", action="store_const", const=False,
                        help="leave the job's combiner out")  # fmt: skip
    for name, option in ENGINE_OPTIONS.items():
        if name in taken_by("streaming") - {"combiner"}:
            option.add_to(parser, **{"help": HELP[name]} if name in HELP else {})


def run(args: argparse.Namespace) -> int:
    engine = program_of(args)
    count, options = request(None, {name: getattr(args, name) for name in taken_by("streaming")})
    engine.check(count, options)  # this finds the job's files, which no output may replace
    places = dataclasses.replace(places_of(args), programs=list(engine.sources()))
    if args.trial:
        from grambench.coach.bench import as_in_trial

        options = as_in_trial(args.trial, engine, options, places)
    how = {"progress": sys.stderr.isatty(), "timeout_s": args.timeout}
    with counted(count, engine, options, places, **how) as folder:
        try:
            if folder is None:
                say(f"The answer is on the cluster, in {places.remote_output}")
            elif not places.output:
                print_answer(folder)
        finally:  # also after `| head`; and last, so that a long answer does not scroll them away
            show_counters(engine.jobs, engine.wall_s)
    return 0
