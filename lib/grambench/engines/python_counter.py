"""The Python baseline: one core and the standard library, as a program of its own."""

import argparse
import codecs
import heapq
import io
import itertools
import math
import operator
import os
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import IO, BinaryIO

from grambench.catalog import JOB_OPTIONS, JOBS
from grambench.options import ENGINE_OPTIONS, taken_by
from grambench.text.blocks import INVALID_TEXT, read_blocks
from grambench.text.letters import LetterTally, frequency_rows, left_out_warning
from grambench.text.ngrams import count_rows, grams_by_block, select

# What a gram costs in the table and, while that is sorted, as a row.
ENTRY_BYTES, WORD_BYTES = 200, 14
MOST_SPILLS = 200  # each is an open file


class Reader:
    """Reads files in blocks, and shows how far it is once a second has passed."""

    def __init__(self, paths: list[str], whole: bool, progress: bool, disk: int = 0) -> None:
        self.paths = paths
        self.whole = whole
        self.disk = disk
        self.began = time.monotonic()
        self.total = sum(map(os.path.getsize, paths)) if progress else 0
        self.done = 0
        self.next_report = time.monotonic() + 1

    def files(self) -> Iterator[Iterator[bytes]]:
        yield from map(self._blocks, self.paths)
        if self.total:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)

    def _blocks(self, path: str) -> Iterator[bytes]:
        with open(path, "rb") as file:
            stream: BinaryIO = io.BytesIO(file.read()) if self.whole else file
            for number, block in enumerate(read_blocks(stream)):
                self.done += len(block)
                if self.disk:  # a disk reads ahead while we count, so only its deadline matters
                    time.sleep(max(0, self.began + self.done / self.disk - time.monotonic()))
                yield block if number else block.removeprefix(codecs.BOM_UTF8)
                if self.total and time.monotonic() > self.next_report:
                    self.next_report = time.monotonic() + 0.2
                    print(f"\rcounting {self.done / self.total:.0%}", end="", file=sys.stderr)


def letters(reader: Reader, args: argparse.Namespace) -> Iterable[bytes]:
    tally = LetterTally(args.alphabet)
    for blocks in reader.files():
        for block in blocks:
            tally.add(block)
    if warning := left_out_warning(tally.read, tally.left_out):
        print(f"warning: {warning}", file=sys.stderr)
    return frequency_rows(tally.counts)


def ngrams(reader: Reader, args: argparse.Namespace) -> Iterable[bytes]:
    counts: Counter[bytes] = Counter()
    most = args.memory // (ENTRY_BYTES + WORD_BYTES * args.n) if args.memory else math.inf
    spills: list[IO[bytes]] = []
    for blocks in reader.files():
        for grams in grams_by_block(blocks, args.n, args.tokens, args.keep_case):
            counts.update(grams)
            if len(counts) > most:
                spills.append(_spill(sorted(count_rows(counts.items())), args.tmp))
                counts.clear()
            if len(spills) == MOST_SPILLS:
                spills = [_spill(count_rows(_merged(spills)), args.tmp)]
    if spills:
        totals = _merged([*spills, sorted(count_rows(counts.items()))])
        return count_rows(select(totals, args.top, args.min_count))
    rows = count_rows(select(counts.items(), args.top, args.min_count))
    # A tab sorts before all that a gram holds, so whole rows sort as their grams do. That is
    # quicker than sorting the grams and looking up each count.
    return rows if args.top else sorted(rows)


def _spill(rows: Iterable[bytes], folder: str | None) -> IO[bytes]:
    import tempfile

    file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115  (it lives until it is merged)
    file.writelines(rows)
    file.seek(0)
    return file


def _merged(runs: Iterable[Iterable[bytes]]) -> Iterator[tuple[bytes, int]]:
    rows = (row.split(b"\t") for row in heapq.merge(*runs))
    for gram, same in itertools.groupby(rows, key=operator.itemgetter(0)):
        yield gram, sum(int(count) for _, count in same)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=JOBS)
    for flag in ("--files0-from", "--output"):
        parser.add_argument(flag, required=True)
    parser.add_argument("--tmp")
    parser.add_argument("--progress", action="store_true")
    for option in [*JOB_OPTIONS.values(), *map(ENGINE_OPTIONS.__getitem__, taken_by("python"))]:
        option.add_to(parser)
    return parser.parse_args()


def main() -> int:
    args = parse_arguments()
    try:
        with open(args.files0_from, "rb") as listing:
            files = list(map(os.fsdecode, listing.read().split(b"\0")[:-1]))
        reader = Reader(files, args.read == "whole", args.progress, args.disk)
        rows = globals()[args.job](reader, args)
        with open(args.output, "wb", buffering=1 << 20) as output:
            output.writelines(rows)
    except UnicodeDecodeError:
        print("The input holds invalid UTF-8.", file=sys.stderr)
        return INVALID_TEXT
    except OSError as error:
        print(error, file=sys.stderr)
        return 1
    except MemoryError:
        print("Memory ran out. With --memory, counts spill to disk.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
