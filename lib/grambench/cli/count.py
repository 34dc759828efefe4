"""The command of each job that grambench ships: `letters`, `ngrams`."""

import argparse
import dataclasses
import os
import sys
from pathlib import Path

from grambench.catalog import Count, JobKind, request_each, sizes_in
from grambench.count.places import Places
from grambench.count.single import counted_each
from grambench.engines import ENGINES
from grambench.errors import GrambenchError
from grambench.formats import answers
from grambench.options import ENGINE_OPTIONS
from grambench.system.console import say, warn
from grambench.text.ngrams import SIZES

MOST_ROWS = 40  # of a small job's table on a terminal


def add_input_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-i", "--input", action="append", required=True, metavar="PATH",
        help="a file, folder or glob, or - for standard input; may be repeated")  # fmt: skip
    add("--encoding", default="utf-8", metavar="NAME", help="the input's (default: utf-8)")


def add_place_flags(
    parser: argparse.ArgumentParser, output: str = "a folder of part files"
) -> None:
    add_input_flags(parser)
    add = parser.add_argument
    add(
        "--strip-gutenberg", action="store_true", help="first remove Gutenberg's header and licence"
    )
    add("--unwrap", action="store_true", help="first join the lines of each paragraph into one")
    add("-o", "--output", metavar="PATH", help=f"{output}, in the place of standard output")
    add("-t", "--tmp", metavar="DIR", help="where intermediate files go")
    add("--force", action="store_true", help="let -o replace an earlier answer")
    add("--record", type=Path, metavar="FILE", help="write the run's record, as JSON")


def places_of(args: argparse.Namespace) -> Places:
    return Places(
        args.input,
        args.encoding,
        args.output,
        args.tmp,
        args.force,
        args.record,
        strip_gutenberg=args.strip_gutenberg,
        unwrap=args.unwrap,
    )


def print_answer(folder: Path) -> None:
    try:
        answers.copy_answer(folder, sys.stdout.buffer)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again
        raise GrambenchError(f"Standard output cannot be written: {error.strerror}.") from None


class CountCommand:
    """Stands in for a command's module."""

    def __init__(self, kind: JobKind) -> None:
        self.kind, self.__doc__, self.EXAMPLES = kind, kind.summary, kind.examples

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        for option in self.kind.options.values():
            option.add_to(parser, **{"type": _lenient_n} if option.name == "n" else {})
        add_place_flags(parser, "a folder of part files, or NAME.csv")
        parser.add_argument("--engine", metavar="E", help=f"{', '.join(ENGINES)} (default: native)")
        local = parser.add_argument_group("on one machine")
        hadoop = parser.add_argument_group("on Hadoop (any of these selects the hadoop engine)")
        taken = {option.flag for option in self.kind.options.values()}
        for option in ENGINE_OPTIONS.values():
            group = hadoop if "hadoop" in option.engines else local
            unfit = option.large_only and not self.kind.large  # it is refused with its reason
            option.add_to(group, **{"help": argparse.SUPPRESS} if unfit else {})
            if option.short_off and option.short_off not in taken:
                words = f"short for --no{option.flag[1:]}"
                group.add_argument(
                    option.short_off,
                    dest=option.name,
                    action="store_const",
                    const=False,
                    help=words,
                )

    def run(self, args: argparse.Namespace) -> int:
        given = {name: getattr(args, name) for name in (*self.kind.options, *ENGINE_OPTIONS)}
        counts, options = request_each(self.kind.name, given)
        places = places_of(args)
        table = sys.stdout.isatty() and not places.output and not places.remote_input
        preview = table and self.kind.large and not given.get("top")
        if preview and not places.record:  # a record must time what was asked for
            top = {"top": answers.TOP_ROWS}
            counts = {n: dataclasses.replace(c, values=c.values | top) for n, c in counts.items()}
        with counted_each(
            counts, args.engine, options, places, progress=sys.stderr.isatty()
        ) as folders:
            for count, folder in zip(counts.values(), folders, strict=True):
                if folder and table:
                    _print_table(folder, count)
                elif folder and not places.output:
                    print_answer(folder)
        if places.remote_output:
            say(f"The answer is on the cluster, in {places.remote_output}")
        if preview:
            say("These are the most frequent. For all of them, pipe the output or give -o DIR.")
        return 0


def _lenient_n(text: str) -> int | str:
    if text.isdecimal() and int(text) in SIZES:
        return int(text)
    if (sizes := sizes_in(text)) and set(sizes) <= set(SIZES):
        return text
    warn(f"n is {text!r}, not a whole number from 1 to 5 or a range of them; counting 3-grams.")
    return 3


def _print_table(folder: Path, count: Count) -> None:
    key_name, _, *more = count.kind.columns
    if count.kind.large and not count["top"]:
        rows = [[key, str(number)] for key, number in answers.most_frequent(folder)]
    else:
        rows = [line.decode().rstrip("\n").split("\t") for line in answers.lines(folder)]
    rows.sort(key=lambda row: -int(row[1]))
    shown = rows if count.kind.large else rows[:MOST_ROWS]
    table = [f"{'count':>15}  {'  share  ' * len(more)}{key_name}"]
    for key, number, *share in shown:
        table.append(f"{int(number):>15,}  " + (f"{float(share[0]):7.2%}  " if share else "") + key)
    if len(rows) > len(shown):
        table.append(f"... and {len(rows) - len(shown):,} more; pipe the output for all of them")
    sys.stdout.buffer.write("\n".join([*table, ""]).encode())
    sys.stdout.flush()
