"""Run one configuration again, and show it beside its earlier runs."""

import argparse
from typing import TYPE_CHECKING

from grambench.cli.study_flags import add_study_flags, list_failures, open_study
from grambench.errors import UsageError
from grambench.options import STUDY_OPTIONS
from grambench.system.console import say
from grambench.units import format_seconds, format_size

if TYPE_CHECKING:
    from grambench.formats.records import Record

EXAMPLES = """\
  grambench run letters/06
  grambench run ngrams/3 --repeats 5
  grambench run letters/00 --engine hadoop-native              shown, but not kept in the study
  grambench run ngrams/3 -D mapreduce.task.io.sort.mb=256      likewise
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("configuration", metavar="EXPERIMENT/CONFIGURATION")
    add_study_flags(parser, "repeats", "once_beyond")
    STUDY_OPTIONS["repeats"].add_to(parser, dest="adding", help="how many runs to add (default: 1)")


def run(args: argparse.Namespace) -> int:
    from grambench.analysis.results import Series
    from grambench.formats.records import run_key
    from grambench.study.estimate import dry_run
    from grambench.study.summing_up import counters_table, summing_up

    experiment_name, _, name = args.configuration.rpartition("/")
    if not experiment_name:
        raise UsageError(
            f"Name an experiment and a configuration, such as letters/06, not {name!r}."
        )
    study = open_study(args)
    path, experiment = study.find(experiment_name)
    plan, notes = study.plan(experiment, [name])
    for note in notes:
        say(note)
    if args.dry_run:
        print(dry_run(study, plan, args.adding or 1))
        return 0
    with study.opened([path], plan) as runner:
        new = runner.add(args.adding or 1)
    key = study.stored.plan.get(plan[0].id)
    own = (run for run in study.folder.records() if run.configuration == plan[0].id)
    _show(f"In the study {study.folder.name}", [run for run in own if run_key(run) == key], new)
    if study.refusal:
        _show("Not kept", new, new)
        print("\n".join([*counters_table([Series(plan[0].id, new)]), "", study.refusal]))
    else:
        print(summing_up(study.folder, plan))
    return list_failures(new)


def _show(where: str, series: list["Record"], new: list["Record"]) -> None:
    from grambench.analysis.results import Series
    from grambench.analysis.wording import setting_words, with_range
    from grambench.formats.disks import in_full

    if not series:
        return
    last = series[-1]
    print(f"\n{where}: {last.configuration} on {last.engine}, {last.machine.cpu}")
    if last.setting:
        print(setting_words(last.setting, [last.cluster]))
    if slowed := in_full(last):
        print(slowed)
    print(f"  {'started (UTC)':<21}{'status':<8}{'time':>9}{'memory':>10}  splits")
    for record in series:
        time = format_seconds(record.wall_s) if record.wall_s else "-"
        memory = format_size(record.peak_rss_bytes) if record.peak_rss_bytes else "-"
        splits = " / ".join(str(job.splits) for job in record.jobs) or "-"
        started = record.started[:19].replace("T", " ")
        mark = "  (new)" if record.started in {one.started for one in new} else ""
        print(f"  {started:<21}{record.status:<8}{time:>9}{memory:>10}  {splits}{mark}")
    if (times := Series("", series).sample("wall_s")) and len(times.values) > 1:
        print(f"  mean {with_range(times, 'wall_s')}")
