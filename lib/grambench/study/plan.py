"""From an experiment and a study's setting to the runs that the study makes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grambench.catalog import JOBS, Count
from grambench.count.recording import NOT_INSTALLED, new_record
from grambench.engines import ENGINES, get_engine
from grambench.engines.base import Engine
from grambench.engines.own.outside import PeerEngine
from grambench.engines.peer import peer_engine
from grambench.errors import UsageError, unknown
from grambench.formats.experiments import Configuration, Experiment
from grambench.formats.records import Input, Record, Setting, run_key
from grambench.hadoop.clusters import fits_here
from grambench.options import Options
from grambench.study.corpus import Corpus, InputSpec


@dataclass(eq=False)
class Planned:
    """One configuration, as a study runs it."""

    id: str
    engine: Engine
    count: Count
    asked: Options
    input: InputSpec
    has_input: bool  # whether the corpus has its language
    setting: Setting  # the study's, with the scale that applies
    most_repeats: int | None
    first: "Planned | None" = None  # without a job of ours: the one that it must agree with
    # These are known once its input is:
    options: Options = field(init=False)  # as they really apply
    blank: Record = field(init=False)  # the record of a run that has not happened yet
    runs: list[Record] = field(default_factory=list)  # those with its key

    def settle(self, text: Input, records: Sequence[Record]) -> None:
        """Work out its key for this input, and find the runs that it has already."""
        self.options = self.engine.resolve(self.count, self.asked, text.bytes)
        self.blank = new_record(self.engine, self.count, self.options, text)
        self.blank.configuration, self.blank.setting = self.id, self.setting
        if isinstance(self.engine, PeerEngine) and self.engine.parameters:
            self.blank.options["parameters"] = self.engine.parameters
        self.find_runs(records)

    def find_runs(self, records: Sequence[Record]) -> None:
        own = (run for run in records if run.configuration == self.id)
        self.runs = [run for run in own if run_key(run) == self.key]

    @property
    def key(self) -> str:
        return run_key(self.blank)

    @property
    def can_run(self) -> bool:
        return self.has_input and self.blank.versions["engine"] != NOT_INSTALLED

    @property
    def done(self) -> list[Record]:
        return [run for run in self.runs if run.status == "ok"]

    def missing(self, repeats: int, once_beyond_s: float | None) -> int:
        """How many runs it still lacks."""
        if not self.can_run:
            return 0 if self.runs else 1  # one record says that it was skipped
        wanted = min(repeats, self.most_repeats or repeats)
        if once_beyond_s and any((run.wall_s or 0) > once_beyond_s for run in self.done):
            wanted = 1
        return max(0, wanted - len(self.done))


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


def scale_of(experiment: Experiment, setting: Setting) -> float:
    return experiment.scale or setting.scale or experiment.default_scale


def _planned(
    experiment: Experiment, configuration: Configuration, corpus: Corpus, setting: Setting
) -> Planned:
    engine = _engine(setting.engine or configuration.engine, experiment)
    if isinstance(engine, PeerEngine):
        engine.take(configuration.parameters)
    if not configuration.job and engine.name in ENGINES:
        raise UsageError(f"the {engine.name} engine needs a job: {' or '.join(JOBS)}.")
    options, scale = configuration.options(), scale_of(experiment, setting)
    if "cluster" in engine.accepts:
        # An experiment that asks for the managed cluster needs YARN, and any YARN will do.
        wanted = options.get("cluster", setting.cluster)
        any_yarn = wanted == "managed" and setting.cluster != "embedded"
        options["cluster"] = setting.cluster if any_yarn else wanted
        if setting.settings:
            options["settings"] = options.get("settings", {}) | setting.settings
    if engine.name == "native":
        options.setdefault("threads", 1)  # the baseline is one core
    if configuration.size and "split_bytes" in options:
        options["split_bytes"] = max(1, round(options["split_bytes"] * scale))
    engine.check(configuration.count(), options)
    spec = corpus.spec(configuration, scale)
    return Planned(
        experiment.id_of(configuration),
        engine,
        configuration.count(),
        options,
        spec,
        corpus.has(spec),
        setting.model_copy(update={"scale": scale}),
        configuration.most_repeats,
    )


def plan_runs(
    experiment: Experiment, corpus: Corpus, setting: Setting, only: Sequence[str] = ()
) -> tuple[list[Planned], list[str]]:
    """The plan of an experiment or of some of its configurations, and what it leaves out."""
    configurations = {c.name: c for c in _configurations(experiment, corpus)}
    if strange := sorted(set(only) - configurations.keys()):
        raise UsageError(
            f"{experiment.name} has no configuration called {strange[0]!r}. "
            f"Choose from: {', '.join(configurations)}."
        )
    if setting.engine:
        _engine(setting.engine, experiment)
    as_written = setting.model_copy(update={"engine": None})

    def sets_answer(other: Configuration, text: InputSpec) -> bool:
        same = not other.job and corpus.spec(other, scale_of(experiment, setting)) == text
        return same and _engine(other.engine, experiment).gives_answer

    plan, unfit = [], []
    for name in only or configurations:
        own = configurations[name]
        try:
            one = _planned(experiment, own, corpus, as_written)  # a fault of the file is an error
        except UsageError as error:
            raise UsageError(f"{experiment.name}/{name}: {error}") from None
        try:
            one = _planned(experiment, own, corpus, setting) if setting.engine else one
        except UsageError as error:
            if only:
                raise UsageError(f"{experiment.name}/{name}: {error}") from None
            unfit.append(f"{name}: {error}")
            continue
        if not own.job and one.engine.gives_answer:
            first = next((c for c in configurations.values() if sets_answer(c, one.input)), own)
            one.first = _planned(experiment, first, corpus, as_written)
        plan.append(one)
    notes = [f"Leaving out {len(unfit)} of {experiment.name}, such as {unfit[0]}"] if unfit else []
    held = [one for one in plan if fits_here(one.asked)]
    if only or not held:  # running them will say what the machine lacks
        return plan, notes
    if beyond := len(plan) - len(held):
        notes.append(
            f"Leaving out {beyond} of {experiment.name}, with more workers than this machine holds."
        )
    return held, notes


def clusters_of(plan: Sequence[Planned]) -> list[str]:
    return sorted({one.asked["cluster"] for one in plan if "cluster" in one.asked})
