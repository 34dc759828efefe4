"""From an experiment and the user's options to the configurations that a study runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from grambench.catalog import JOBS, Count
from grambench.engines import ENGINES, get_engine
from grambench.engines.base import Engine
from grambench.engines.peer import peer_engine
from grambench.errors import UsageError, unknown
from grambench.formats.experiments import Configuration, Experiment
from grambench.hadoop.clusters import fits_here
from grambench.options import Options
from grambench.study.corpus import Corpus, InputSpec
from grambench.system.console import say, warn


@dataclass(frozen=True)
class Overrides:
    """Options that depart from the experiment files. Runs with them are kept as a variant."""

    engine: str | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    cluster: str | None = None
    notes: Sequence[str] = ()  # other departures, such as another scale


@dataclass
class Item:
    """One configuration, ready to run."""

    id: str
    variant: str | None
    engine: Engine
    count: Count
    options: Options
    input: InputSpec
    scale: float
    most_repeats: int | None
    first: "Item | None" = None  # without a job of ours: the configuration that it must agree with


def _configurations(experiment: Experiment, corpus: Corpus) -> Iterator[Configuration]:
    """The experiment's own, with `language: others` as one for each language not named."""
    named = {configuration.language for configuration in experiment.configurations}
    for configuration in experiment.configurations:
        if configuration.language != "others":
            yield configuration
            continue
        for number, language in enumerate(sorted(corpus.shelves.keys() - named), start=1):
            name = f"{configuration.name}-{number}"
            yield configuration.model_copy(update={"name": name, "language": language})


def _engine(name: str, experiment: Experiment) -> Engine:
    if name in experiment.engines:
        if name in ENGINES:
            raise UsageError(f"{name} is one of our engines; give yours another name.")
        return peer_engine(name, experiment.engines[name])
    if name not in ENGINES:
        raise unknown("engine", name, sorted([*ENGINES, *experiment.engines]))
    return get_engine(name)


def _item(
    experiment: Experiment,
    configuration: Configuration,
    corpus: Corpus,
    scale: float,
    cluster: str,
    overrides: Overrides,
) -> Item:
    engine = _engine(overrides.engine or configuration.engine, experiment)
    if not configuration.job and engine.name in ENGINES:
        raise UsageError(f"the {engine.name} engine needs a job: {' or '.join(JOBS)}.")
    options = configuration.options()
    departures = list(overrides.notes)
    if engine.name != configuration.engine:
        departures.append(f"--engine {engine.name}")
    if overrides.settings:
        options["settings"] = {**options.get("settings", {}), **overrides.settings}
        departures += [f"-D {key}={value}" for key, value in sorted(overrides.settings.items())]
    if "cluster" in engine.accepts:
        # An experiment that asks for the managed cluster needs YARN, and any YARN will do.
        wanted = options.get("cluster", cluster)
        options["cluster"] = cluster if wanted == "managed" and cluster != "embedded" else wanted
    if overrides.cluster and overrides.cluster != options.get("cluster"):
        options["cluster"] = overrides.cluster
        departures.append(f"--cluster {overrides.cluster}")
    if engine.name == "native":
        options.setdefault("threads", 1)  # the baseline is one core
    if configuration.size and "split_bytes" in options:
        options["split_bytes"] = max(1, round(options["split_bytes"] * scale))
    engine.check(configuration.count(), options)
    return Item(
        experiment.id_of(configuration),
        " ".join(departures) or None,
        engine,
        configuration.count(),
        options,
        corpus.spec(configuration, scale),
        scale,
        configuration.most_repeats,
    )


def plan_items(
    experiment: Experiment,
    corpus: Corpus,
    scale: float,
    cluster: str,
    overrides: Overrides,
    only: Sequence[str] = (),
    quiet: bool = False,
) -> list[Item]:
    """The items of an experiment, or of the configurations named in `only`.

    Unless `quiet`, it says which it leaves out.
    """
    configurations = {c.name: c for c in _configurations(experiment, corpus)}
    for name in sorted(set(only) - configurations.keys()):
        raise UsageError(
            f"{experiment.name} has no configuration called {name!r}. "
            f"Choose from: {', '.join(configurations)}."
        )
    scale = experiment.scale or scale
    if overrides.engine:
        _engine(overrides.engine, experiment)

    def sets_answer(other: Configuration, text: InputSpec) -> bool:
        same = not other.job and corpus.spec(other, scale) == text
        return same and _engine(other.engine, experiment).gives_answer

    items, unfit = [], []
    for name in only or configurations:
        arguments = (experiment, configurations[name], corpus, scale, cluster)
        try:
            _item(*arguments, Overrides())  # a fault of the file itself is always an error
            try:
                items.append(item := _item(*arguments, overrides))
            except UsageError as error:
                if only:
                    raise
                unfit.append(f"{name}: {error}")
                continue
            if not configurations[name].job and item.engine.gives_answer:
                alike = (c for c in configurations.values() if sets_answer(c, item.input))
                first = next(alike, configurations[name])
                item.first = _item(experiment, first, corpus, scale, cluster, Overrides())
        except UsageError as error:
            raise UsageError(f"{experiment.name}/{name}: {error}") from None
    if unfit and not quiet:
        warn(f"Leaving out {len(unfit)} of {experiment.name}, such as {unfit[0]}")
    held = [item for item in items if fits_here(item.options)]
    if only or not held:  # running them will say what the machine lacks
        return items
    if (beyond := len(items) - len(held)) and not quiet:
        say(
            f"Leaving out {beyond} of {experiment.name}, with more workers than this machine holds."
        )
    return held


def clusters_of(items: Sequence[Item]) -> list[str]:
    return sorted({item.options["cluster"] for item in items if "cluster" in item.options})
