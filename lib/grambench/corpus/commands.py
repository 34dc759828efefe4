"""What `grambench corpus` does with its arguments, and what it tells the user."""

import argparse
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from tqdm import tqdm

from grambench.corpus import manifest
from grambench.corpus.catalog import Book, in_language, load_catalog, parse_ids
from grambench.corpus.cleaning import Options
from grambench.corpus.download import Downloader
from grambench.corpus.fetch import Fetched, fetch, open_shelf
from grambench.corpus.generate import generate
from grambench.corpus.mirror import CATALOG_PATH, mirror_root
from grambench.corpus.prepare import Outcome, prepare
from grambench.errors import GrambenchError, UsageError
from grambench.system.console import say, warn
from grambench.units import format_size, so_many


def run_generate(args: argparse.Namespace) -> int:
    with _byte_bar(args.size) as bar:
        paths = generate(
            args.output,
            size=args.size,
            language=args.language,
            files=args.files,
            seed=args.seed,
            progress=bar.update,
        )
    size = format_size(sum(path.stat().st_size for path in paths))
    say(f"Wrote {size} of synthetic text to {args.output}, in {so_many(len(paths), 'file')}.")
    return 0


def run_fetch(args: argparse.Namespace) -> int:
    mirror, books = mirror_root(args.mirror), _named_books(args)
    count = None if args.count == "all" else args.count
    downloader = Downloader(args.delay, args.retries, notify=_above_bar(say))
    with closing(downloader), open_shelf(args.output, args.keep_licence) as shelf:
        if args.language:
            address = args.catalog or f"{mirror}/{CATALOG_PATH}"
            books = in_language(load_catalog(address, args.output, downloader), args.language)
        total = min(count or len(books), len(books))
        say(
            f"Fetching {so_many(total, 'book')} from {mirror}. If it stops, run it again to resume."
        )
        with tqdm(total=total, unit="book", disable=None, leave=False) as bar:
            result = fetch(
                shelf,
                books,
                mirror=mirror,
                downloader=downloader,
                count=count,
                warn=_above_bar(warn),
                progress=bar.update,
            )
    _report_fetched(result, args.output, wanted=count or (1 if args.language else len(books)))
    return 0


def run_prepare(args: argparse.Namespace) -> int:
    options = Options(args.encoding, args.format, args.strip_gutenberg, args.unwrap)
    with _byte_bar(None) as bar:
        outcomes = prepare(args.inputs, args.output, options, add=args.add, progress=bar.update)
    _report_prepared(outcomes, args.output)
    return 0


def _named_books(args: argparse.Namespace) -> list[Book]:
    if bool(args.language) == bool(args.ids or args.ids_file):
        raise UsageError("Give either book ids (or --ids-file), or --language with --count.")
    if bool(args.language) != bool(args.count):
        raise UsageError("--language and --count go together, as in --language it --count 100.")
    ids = parse_ids(args.ids, "The command line")
    if args.ids_file:
        try:
            lines = args.ids_file.read_text(encoding="utf-8-sig").splitlines()
        except UnicodeError:
            raise UsageError(f"{args.ids_file} is not UTF-8; save it as that.") from None
        ids += parse_ids(lines, str(args.ids_file))
    if not ids and not args.language:
        raise UsageError(f"{args.ids_file or 'The command line'} names no book id.")
    return [Book(number) for number in dict.fromkeys(ids)]


def _report_fetched(result: Fetched, folder: Path, wanted: int) -> None:
    say(
        f"{len(result.downloaded):,} downloaded, {len(result.present):,} already there, "
        f"{len(result.missing):,} not on the mirror, {len(result.failed):,} failed. "
        f"Checksums are in {folder / manifest.NAME}."
    )
    if result.stopped:
        raise GrambenchError(f"Stopped early. {result.stopped} Books in hand are kept.")
    if result.failed:
        raise GrambenchError(
            f"{so_many(len(result.failed), 'book')} failed; run it again to retry."
        )
    if result.in_hand < wanted:
        raise GrambenchError(f"Only {result.in_hand:,} of {so_many(wanted, 'book')} could be had.")


def _report_prepared(outcomes: list[Outcome], folder: Path) -> None:
    written = [outcome for outcome in outcomes if outcome.status == "ok"]
    first_with: dict[str, Outcome] = {}
    for outcome in written:
        if outcome.note:
            warn(f"{outcome.label} {outcome.note}.")
        if outcome.bytes and first_with.setdefault(outcome.sha256, outcome) is not outcome:
            first = first_with[outcome.sha256]
            warn(f"{outcome.label} has the same text as {first.label}; both are kept.")
    size = format_size(sum(outcome.bytes for outcome in written))
    formats = Counter(outcome.format for outcome in written)
    kinds = "".join(f", {count:,} {kind}" for kind, count in formats.items() if kind != "plain")
    say(f"Wrote {so_many(len(written), 'file')} ({size}{kinds}) to {folder}.")
    if present := sum(outcome.status == "present" for outcome in outcomes):
        say(f"Left {so_many(present, 'file')} from an earlier run unchanged.")
    skipped = [outcome for outcome in outcomes if outcome.status == "skipped"]
    for reason, count in Counter(outcome.note for outcome in skipped).items():
        example = next(outcome.label for outcome in skipped if outcome.note == reason)
        say(f"Skipped {count:,} ({reason}): {example}{', ...' if count > 1 else ''}")
    say(f"Every file is listed in {folder / manifest.NAME}.")
    if failures := [outcome.note for outcome in outcomes if outcome.status == "failed"]:
        raise GrambenchError(
            "\n  ".join([f"{so_many(len(failures), 'file')} could not be prepared:", *failures])
            + "\nTo add only what is missing, repeat the command with --add "
            "(and --encoding NAME, where that is the cause)."
        )


def _byte_bar(total: int | None) -> "tqdm[Any]":
    return tqdm(total=total, unit="B", unit_scale=True, disable=None, leave=False)


def _above_bar(tell: Callable[[str], None]) -> Callable[[str], None]:
    def tell_clearly(message: str) -> None:
        with tqdm.external_write_mode():
            tell(message)

    return tell_clearly
