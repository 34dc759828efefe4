"""Make a folder to work in, with the notebooks, two templates and example jobs to edit.

Commands that you run in that folder use your copies. Our own experiments run by name anywhere.
"""

import argparse
from pathlib import Path

from grambench.errors import GrambenchError
from grambench.system.files import write_atomically

EXAMPLES = """\
  grambench init my-lab
  grambench init my-lab --all      also copy our experiments
"""
# The folder of ours, which of its files, and the user's folder that gets them.
COPIED = [
    ("notebooks", "*.ipynb", "notebooks"),
    ("examples", "*.yml", "experiments"),
    ("examples", "*.py", "examples"),
    ("examples", "*.java", "examples"),
]
NEXT = """\
Made {folder}. Go there, and begin with one of these:

  notebooks/start.ipynb        your first job on Hadoop; open it with `jupyter lab`
  experiments/my-letters.yml   run a matrix of tests on your letter counter
  experiments/my-ngrams.yml    make your n-gram job faster

Each of the two files says at its top how to run it. `grambench study` runs our own study."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--all", action="store_true", help="also copy our experiments, to edit")


def run(args: argparse.Namespace) -> int:
    from grambench.formats.library import shipped

    wanted = [*COPIED, ("experiments", "*.yml", "experiments")] if args.all else COPIED
    copies = {
        args.folder / target / path.name: path
        for kind, pattern, target in wanted
        for path in sorted(shipped(kind).glob(pattern))
    }
    for target, source in copies.items():
        if target.exists() and target.read_bytes() != source.read_bytes():
            raise GrambenchError(f"{target} exists and differs from ours. Nothing was copied.")
    for target, source in copies.items():
        if not target.exists():
            write_atomically(target, source.read_bytes())
    print(NEXT.format(folder=args.folder))
    return 0
