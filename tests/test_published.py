"""The two committed studies: their answers, their files, and the docs that come from them."""

import re
import runpy
from pathlib import Path

import pytest
from grambench.analysis.comparison import UNDECIDED
from grambench.analysis.results import read_results
from grambench.analysis.verdicts import judged, verdicts
from grambench.formats.experiments import load_experiment
from grambench.report.findings import headline
from grambench.report.views import named_by, views_by_name

ROOT = Path(__file__).parent.parent
STUDIES = ("published", "appendix")


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture(params=STUDIES)
def stored(request):
    return read_results(request.param)


def shipped(name):
    return load_experiment(ROOT / "experiments" / f"{name}.yml")


def test_the_docs_say_what_the_records_say():
    for page, text in runpy.run_path("scripts/fill_docs.py")["filled_pages"]().items():
        assert page.read_text(encoding="utf-8") == text, "run `make docs`"


def test_the_docs_link_only_to_files_and_headings_that_exist():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
        for name, anchor in links:
            target = page.parent / (name or page.name)
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
                assert anchor in slugs, f"{page.name}: {name}#{anchor}"


def test_the_published_study_is_short_and_decides_its_claims():
    published = read_results("published")
    assert all(one.ok for one in published.series.values())
    assert sum(one.outcome == UNDECIDED for one in judged(published)) <= 2
    assert not any(one.hypothesis.target for one in judged(published))
    assert len(headline(published)) == 3
    assert (ROOT / "figures/published/index.html").read_bytes().count(b"<figure") <= 12


def test_we_have_run_each_experiment_that_needs_no_other_hardware():
    ran = {one.experiment for name in STUDIES for one in read_results(name).of(None) if one.ok}
    others = {path.stem for path in ROOT.glob("experiments/*.yml")} - ran
    assert [name for name in others if not shipped(name).needs] == []


def test_no_page_or_notebook_shows_the_licence_as_a_finding():
    pages = [ROOT / "figures/published/index.html", *ROOT.glob("docs/executed/*.ipynb")]
    assert [page.name for page in pages if b"project gutenberg" in page.read_bytes()] == []


def test_the_stored_copies_declare_what_the_shipped_experiments_do(stored):
    keys = ("hypotheses", "figures", "findings", "headline", "terms")
    for name, copy in stored.experiments.items():
        differ = [key for key in keys if getattr(copy, key) != getattr(shipped(name), key)]
        # The paper tests those claims on Java tasks, and leaves these to the appendix.
        is_abridged = (stored.name, name) == ("published", "letters")
        assert differ == (["hypotheses", "figures"] if is_abridged else []), name


def test_the_tests_on_java_tasks_are_the_21_on_python_tasks():
    def tests(name):
        keys = {"name", "size", "split_bytes", "reducers", "combiner", "in_mapper_combiner"}
        return [one.model_dump(include=keys) for one in shipped(name).configurations[:21]]

    assert tests("letter-study") == tests("letters") and tests("letters")[6]["reducers"] == 1


def test_each_claim_names_a_figure_with_its_runs_and_its_measure(stored):
    known = views_by_name(stored)
    shows = {"memory-counters": ["physical_bytes", "virtual_bytes"], "part-sizes": ["largest_part"]}
    for verdict in verdicts(stored):
        claim = verdict.hypothesis
        view = known[named_by(claim, verdict.experiment, known)]
        if view.figure.kind != "hypotheses":
            metrics = view.figure.metrics or shows.get(view.figure.kind, ["wall_s", "rss_bytes"])
            assert any(claim.metric.endswith(m.split(".")[-1]) for m in metrics), claim.claim
            drawn = [*view.series, *(effect.to for effect in view.effects)]
            assert {one.id for one in verdict.series} <= {one.id for one in drawn}


def test_the_figures_fit_a_page_and_keep_to_one_machine():
    captions = list(ROOT.glob("figures/published/*.txt"))
    assert captions
    for caption in captions:
        assert "Different machines" not in caption.read_text(encoding="utf-8"), caption.name
        pdf = caption.with_suffix(".pdf").read_bytes()
        width, height = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+)", pdf).groups()
        assert float(width) == 6.5 * 72 and float(height) <= 9 * 72, caption.name
        assert b"/Type3" not in pdf


def test_runs_that_count_the_same_thing_agree():
    answers = {}
    for run in (run for name in STUDIES for run in read_results(name).records):
        assert run.status == "ok"
        if run.answer:
            what = [run.options.get(key) for key in ("job", "n", "alphabet", "tokens")]
            what.append(run.versions.get("rules"))
            answers.setdefault((run.input.digest, *what), set()).add(run.answer.digest)
    assert {len(digests) for digests in answers.values()} == {1}


def test_the_files_are_small_and_name_no_folder_of_a_machine():
    files = [
        path
        for folder in ("results/published", "results/appendix", "figures/published")
        for path in (ROOT / folder).rglob("[!.]*.*")
        if path.parent.name != "logs"
    ]
    assert 0 < sum(path.stat().st_size for path in files) < 20e6
    own = re.compile(rb"[\s\"'=:]/(home|root|tmp|work|usr|opt|Users)/")
    assert [path for path in files if path.suffix != ".png" and own.search(path.read_bytes())] == []
