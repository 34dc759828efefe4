"""Run experiments through their notebooks, and draw the figures.

A study keeps its corpus, scale and cluster, and runs only what it still lacks.
"""

import argparse

from grambench.cli.study_flags import add_study_flags, list_failures, open_study
from grambench.options import TIME, Option

EXAMPLES = """\
  grambench study                                   the quick study, on synthetic text
  grambench study --corpus books --name books --repeats 3
  grambench study ngrams --cluster managed --name yarn
  grambench study tuning --name books --budget 2h   more rounds where a claim is still open
  grambench study my-experiment.yml --dry-run
"""
BUDGET = Option(
    "budget", TIME, "measure for at most this long, adding rounds where a claim is still open"
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "experiments",
        nargs="*",
        metavar="EXPERIMENT",
        help="names or files (default: letters, baselines, languages and ngrams)",
    )
    add_study_flags(parser)
    BUDGET.add_to(parser)


def run(args: argparse.Namespace) -> int:
    from grambench.study.whole import run_study

    records, problems = run_study(open_study(args), args.experiments, args.dry_run, args.budget)
    return list_failures(records, problems)
