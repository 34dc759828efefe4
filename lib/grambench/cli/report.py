"""Redraw a study's figures, tables and HTML page from its records.

It reads results/NAME and writes figures/NAME. It needs neither Java nor the corpus.
"""

import argparse

EXAMPLES = """\
  grambench report                 the quick study
  grambench report published
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME", nargs="?", default="quick", help="the study (default: quick)"
    )


def run(args: argparse.Namespace) -> int:
    from grambench.report.build import build_report

    print(build_report(args.name) / "index.html")
    return 0
