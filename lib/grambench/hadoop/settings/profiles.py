"""Profiles: the options and settings that apply unless the user says otherwise."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from grambench.options import Options, setting_text
from grambench.units import parse_size

LARGEST_SHARE = parse_size("256MiB")  # beyond this, a failed task costs more than a start saves


@dataclass(frozen=True)
class Situation:
    job: str
    engine: str
    cluster: str
    on_yarn: bool
    input_bytes: int
    cores: int
    given: Collection[str] = ()  # the options that the user has set
    n: int | None = None
    slow_disks: bool = False

    def matches(self, name: str, value: Any) -> bool:
        if name == "input_below":
            return self.input_bytes < parse_size(value)
        if name == "input_from":
            return self.input_bytes >= parse_size(value)
        if name == "not_given":
            return not any(option in self.given for option in value)
        return getattr(self, name) in (value if isinstance(value, list) else [value])


@cache
def _profiles() -> dict[str, list[dict[str, Any]]]:
    rules: dict[str, list[dict[str, Any]]] = yaml.safe_load(
        Path(__file__).with_name("profiles.yml").read_bytes()
    )
    return rules


def _shared_out(situation: Situation, least_bytes: int) -> Options:
    """A map and a reducer for each core, as far as each gets enough text to be worth starting."""
    tasks = min(situation.cores, situation.input_bytes // least_bytes)
    if tasks < 2:
        return {}
    share = math.ceil(situation.input_bytes / tasks)
    return {"reducers": tasks, "split_bytes": min(share, LARGEST_SHARE)}


def _split_for_each_core(situation: Situation, least_bytes: int, most_bytes: int) -> Options:
    """Equal splits that fill the cores in as few waves as can be."""
    maps = min(situation.cores, situation.input_bytes // least_bytes)
    if not maps:
        return {}
    waves = math.ceil(situation.input_bytes / maps / most_bytes)
    return {"split_bytes": math.ceil(situation.input_bytes / maps / waves)}


def profile_options(name: str, situation: Situation) -> Options:
    """The profile's options in this situation, with its keys under `settings`."""
    options: Options = {}
    settings: dict[str, str] = {}
    for rule in _profiles()[name]:
        if all(situation.matches(*condition) for condition in rule.get("when", {}).items()):
            options |= rule.get("options", {})
            if "task_for_each" in rule:
                options |= _shared_out(situation, parse_size(rule["task_for_each"]))
            if "map_for_each" in rule:
                options |= _split_for_each_core(situation, *map(parse_size, rule["map_for_each"]))
            for key, value in rule.get("settings", {}).items():
                settings[key] = setting_text(situation.cores if value == "CORES" else value)
    options = {name: value for name, value in options.items() if value is not None}
    return {**options, "settings": settings}
