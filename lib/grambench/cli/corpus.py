"""Generate, fetch or prepare text to count."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path

from grambench.options import SIZE, WHOLE, whole

_EXAMPLES = {
    "generate": """\
  grambench corpus generate -o corpus/english --size 256MB
  grambench corpus generate -o corpus/italian --size 1GB --language italian --files 100
""",
    "fetch": """\
  grambench corpus fetch -o books --language english --count 1000
  grambench corpus fetch -o books 11 84 1342
  grambench corpus fetch -o books --ids-file ids.txt --mirror http://localhost:8000
""",
    "prepare": """\
  grambench corpus prepare books -o corpus/english --unwrap
  grambench corpus prepare books -o corpus/english --add --encoding windows-1252
  grambench corpus prepare paisa.raw.utf8.gz -o corpus/italian
  grambench corpus prepare spa_news_2020_1M.tar.gz -o corpus/spanish
""",
}
EXAMPLES = "".join(_EXAMPLES.values())
_KEEP_LICENCE = "keep Gutenberg's header, credits and licence"
DEFAULT_MIRROR = "https://gutenberg.pglaf.org"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, summary, add_options in (
        ("generate", "Write seeded synthetic text.", _generate_options),
        ("fetch", "Download Project Gutenberg books from a mirror.", _fetch_options),
        ("prepare", "Turn folders and archives into plain UTF-8 text.", _prepare_options),
    ):
        action = actions.add_parser(
            name,
            help=summary,
            description=summary,
            epilog=f"examples:\n{_EXAMPLES[name]}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        action.add_argument(
            "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to fill"
        )
        add_options(action.add_argument)


def run(args: argparse.Namespace) -> int:
    from grambench.corpus import commands

    if args.action == "generate":
        return commands.run_generate(args)
    return commands.run_fetch(args) if args.action == "fetch" else commands.run_prepare(args)


def _generate_options(add: Callable[..., object]) -> None:
    add("--size", type=SIZE.from_text, required=True, help="in all, such as 256MB or 2GiB")
    add("--language", default="english", help="a name or a code (default: english)")
    add("--files", type=WHOLE.from_text, default=1, metavar="N", help="how many files (default: 1)")
    add("--seed", type=int, default=0, metavar="N", help="another gives other text (default: 0)")


def _fetch_options(add: Callable[..., object]) -> None:
    add("ids", nargs="*", metavar="ID", help="Gutenberg's number for a book")
    add("--ids-file", type=Path, metavar="FILE", help="a UTF-8 file of ids; # starts a comment")
    add("--language", help="choose from the catalogue, by a name or a code such as italian or la")
    add("--count", type=_count, metavar="N", help="how many books in that language, or 'all'")
    add("--keep-licence", action="store_true", help=_KEEP_LICENCE)
    add("--mirror", default=DEFAULT_MIRROR, metavar="URL", help="default: %(default)s")
    add("--catalog", metavar="URL|FILE", help="pg_catalog.csv or .csv.gz (default: the mirror's)")
    add("--delay", type=_seconds, default=2.0, metavar="S", help="between requests (default: 2)")
    add(
        "--retries",
        type=whole(0).from_text,
        default=4,
        metavar="N",
        help="for each file (default: 4)",
    )


def _prepare_options(add: Callable[..., object]) -> None:
    add("inputs", nargs="+", type=Path, metavar="PATH", help="a file, folder, .zip or .tar.*")
    add("--keep-licence", dest="strip_gutenberg", action="store_false", help=_KEEP_LICENCE)
    add("--strip-gutenberg", action="store_true", default=True, help="remove them (the default)")
    add("--unwrap", action="store_true", help="join the lines of each paragraph into one")
    add("--encoding", default="utf-8", metavar="NAME", help="of the input (default: utf-8)")
    add("--format", default="auto", help="auto (default), plain, leipzig, paisa or conll")
    add("--add", action="store_true", help="add to an earlier output the files that it lacks")


def _count(text: str) -> object:
    return text if text == "all" else WHOLE.from_text(text)


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 3600:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0 to 3600")
    return seconds
