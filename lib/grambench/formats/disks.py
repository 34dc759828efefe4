"""What a run with slowed disks stands for, and whether those disks were its limit."""

from collections.abc import Sequence

from grambench.formats.records import Record
from grambench.units import format_size, format_sizes

HARD_DISK = 150_000_000  # the bytes a second that a hard disk reads


def cores_of(run: Record) -> int:
    """Those that a run on this machine could use."""
    options = run.options
    if not run.cluster:
        return int(options.get("threads", 1))
    return int(options.get("workers", 1) * options.get("worker_cores", 0) or run.machine.cores)


def limit(run: Record) -> str | None:
    """Which needed longer for their part: the slowed "disks", or the "cores"."""
    if not ("disk" in run.options and run.input and run.cpu_s is not None):
        return None
    if run.options.get("lose_worker"):  # it waited for neither, but for Hadoop to notice
        return None
    reading_s = run.input.bytes / run.options["disk"] / run.options.get("workers", 1)
    return "cores" if run.cpu_s / cores_of(run) > reading_s else "disks"


def slowed_words(runs: Sequence[Record]) -> str:
    """Such as "disks slowed to 3 MB/s: like 20 GB on hard disks of 150 MB/s", or nothing."""
    slowed = [(run.options["disk"], run.input) for run in runs if "disk" in run.options]
    if not slowed:
        return ""
    words = f"disks slowed to {format_sizes([disk for disk, _ in slowed])}/s"
    real = f"on hard disks of {format_size(HARD_DISK)}/s"
    factors = [(HARD_DISK / disk, text) for disk, text in slowed if disk < HARD_DISK]
    if like := [factor * text.bytes for factor, text in factors if text]:
        words += f": like {format_sizes(like)} {real}"
    elif factors:  # `exec` does not know its input
        words += f": like an input {factors[0][0]:,.4g} times as large {real}"
    return words if len(slowed) == len(runs) else f"some with {words}"


def limit_words(runs: Sequence[Record]) -> str:
    """What held any of the runs back, other than their disks."""
    causes = {
        "The cores, and not the disks, were the limit": [r for r in runs if limit(r) == "cores"],
        "A worker was lost in mid-job": [r for r in runs if r.options.get("lose_worker")],
    }
    said = []
    for words, held in causes.items():
        names = sorted({f"“{(r.configuration or r.engine).rpartition('/')[2]}”" for r in held})
        if held:
            said.append(
                f"{words}." if len(held) == len(runs) else f"{words} in {', '.join(names)}."
            )
    return " ".join(said)


def slowed_sentence(runs: Sequence[Record]) -> str:
    slowed = slowed_words(runs)
    return slowed and f"{slowed[0].upper()}{slowed[1:]}."


def in_full(*runs: Record) -> str:
    """For where runs are shown without their input."""
    return f"{slowed_sentence(runs)} {limit_words(runs)}".strip()
