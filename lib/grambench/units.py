"""Sizes, durations and counts, as people write and read them."""

import re

MIB = 1 << 20


def parse_size(text: str) -> int:
    """Bytes in a size such as 256MB (powers of 1,000) or 128MiB (powers of 1,024)."""
    match = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*(?:([kmgt])(i)?)?b?\s*", text.lower())
    if not match:
        raise ValueError(f"{text!r} is not a size; write one such as 256MB or 2GiB")
    number, prefix, binary = match.groups()
    unit: int = (1024 if binary else 1000) ** " kmgt".index(prefix or " ")
    return round(float(number) * unit)


def format_size(size: float) -> str:
    for unit, factor in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if size >= 0.9995 * factor:
            return f"{size / factor:.3g} {unit}"
    return f"{size:.0f} B"


def format_sizes(sizes: list[float]) -> str:
    """Such as "1 MB to 12 MB", or one size where the ends read the same."""
    return " to ".join(dict.fromkeys(format_size(pick(sizes)) for pick in (min, max)))


def format_seconds(seconds: float) -> str:
    if seconds >= 7200:
        return f"{seconds / 3600:.1f} h"
    if seconds >= 600:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def so_many(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
