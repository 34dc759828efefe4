"""The report's page in Chromium: its links, and a phone, print and dark mode."""

import io
import shutil
from pathlib import Path

import pytest
from conftest import lacking
from grambench.report.build import build_report
from test_report_page import MARKUP, marked_up_study

pytestmark = pytest.mark.slow
PUBLISHED = Path(__file__).parent.parent / "figures/published/index.html"


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        lacking("no chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        page, errors = browser.new_page(viewport={"width": 1280, "height": 800}), []
        page.on("console", lambda message: errors.append(message.text))
        yield page
        browser.close()
    assert errors == []


def test_the_page_needs_no_other_file_and_keeps_text_as_text(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    marked_up_study()
    alone = Path(shutil.copy(build_report("test") / "index.html", "alone.html")).absolute()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(alone.as_uri())
    assert page.title() == "grambench: the study test"
    assert MARKUP in page.locator("header p.quiet").inner_text()
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True, True]
    assert "It needs four machines" in page.locator("#not-run + p").inner_text()
    page.click(".group >> nth=0 >> summary >> nth=0")
    page.click(".run >> nth=0 >> summary")
    assert page.locator(".run svg").first.is_visible()
    assert "123,456" in page.locator(".run pre").first.inner_text()
    assert [url for url in requests if not url.startswith("data:")] == [alone.as_uri()]


def test_the_first_screen_has_the_answer_and_a_figure(page):
    page.goto(PUBLISHED.as_uri())
    assert page.locator(".headline b").first.inner_text() == "What Hadoop costs."
    assert {"packed splits", "stock", "native"} <= set(page.locator("dt").all_inner_texts())
    box = page.locator("header img").bounding_box()
    assert box["y"] + box["height"] < 800


def test_every_link_leads_somewhere(page):
    page.goto(PUBLISHED.as_uri())
    links = set(page.evaluate("[...document.links].map(a => a.getAttribute('href'))"))
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(e => '#' + e.id)")
    files = {path.name for path in PUBLISHED.parent.iterdir()} - {PUBLISHED.name}
    assert len(ids) == len(set(ids)) and links - set(ids) == files
    measured = page.locator(".verdict:has(.supported)")
    assert measured.filter(has=page.locator("a[href^='#runs-']")).count() == measured.count() > 9
    assert page.locator(".headline a[href^='#question-']").count() == 3


def test_a_verdict_leads_to_its_runs_through_the_filter(page):
    page.goto(PUBLISHED.as_uri())
    page.fill("#filter", "no such run")
    assert page.locator("#no-match").is_visible()
    page.fill("#filter", "costs core")
    assert not page.locator("#no-match").is_visible()
    assert page.locator(".group:visible b").all_inner_texts() == [
        "costs/native-core",
        "costs/python-core",
    ]
    page.click(".verdict >> nth=0 >> summary", position={"x": 5, "y": 5})
    page.click(".verdict >> nth=0 >> a[href='#runs-costs/java-tasks']")
    run = page.locator("[id='runs-costs/java-tasks'] .run").first
    assert 0 <= run.bounding_box()["y"] < 800
    run.click()
    assert (
        run.locator("code").first.inner_text()
        == "grambench run costs/java-tasks --name my-published --cluster managed --scale 1"
    )


def test_on_a_phone_nothing_is_off_the_screen(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(PUBLISHED.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    boxes = [image.bounding_box() for image in page.locator("img").all()]
    assert {(box["x"], box["width"]) for box in boxes} == {(0, 390)}


def test_print_is_short_and_has_the_verdicts(page):
    page.goto(PUBLISHED.as_uri())
    assert page.pdf(format="A4").count(b"/Type /Page\n") in range(5, 25)
    page.emulate_media(media="print")
    assert page.locator(".verdict .tag").first.is_visible()


def test_dark_mode_darkens_the_page_and_its_figures(page):
    from matplotlib.image import imread

    page.goto(PUBLISHED.as_uri())
    for scheme, low, high in [("light", 0.85, 1), ("dark", 0, 0.2)]:
        page.emulate_media(color_scheme=scheme)
        assert low < imread(io.BytesIO(page.screenshot()))[..., :3].mean() < high
