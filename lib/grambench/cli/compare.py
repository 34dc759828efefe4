"""Set two studies, or two run records, side by side.

It shows what changed in time and in the answer, and draws a figure into figures/compared/.
"""

import argparse

EXAMPLES = """\
  grambench compare published quick
  grambench compare before.json after.json         records written by --record
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="a study's name, or a record file")
    parser.add_argument("second", metavar="B", help="another of the same kind")


def run(args: argparse.Namespace) -> int:
    from grambench.report.compare import compare

    print(compare(args.first, args.second))
    return 0
