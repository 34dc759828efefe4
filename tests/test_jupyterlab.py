"""JupyterLab in Chromium, started as `make lab` starts it."""

import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from kernels import NOTEBOOKS, make_project

PATIENCE_MS = 300_000
RED = '.jp-OutputArea-output[data-mime-type="application/vnd.jupyter.stderr"]'
SETTINGS = {
    # Draw all cells, also those that are out of sight, and ask the internet for no news.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def lab_arguments() -> list[str]:
    recipe = (NOTEBOOKS.parent / "Makefile").read_text().replace("\\\n", " ")
    return shlex.split(recipe.partition("-m jupyterlab")[2].partition("\n")[0])


@contextmanager
def jupyterlab(folder: Path, chromium: str):
    """A page 1,280 px wide that shows JupyterLab, which listens on loopback with a token."""
    from playwright.sync_api import sync_playwright

    own, token = folder / ".jupyter", secrets.token_hex()
    for name, values in SETTINGS.items():
        path = own / f"lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    env = {**os.environ, "JUPYTER_TOKEN": token, "JUPYTER_PREFER_ENV_PATH": "1"}
    env |= {"JUPYTER_CONFIG_DIR": str(own), "JUPYTER_RUNTIME_DIR": str(own / "runtime")}
    flags = ["--no-browser", "--ip=127.0.0.1", "--port=0", "--allow-root"]
    flags += ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]
    command = [sys.executable, "-m", "jupyterlab", *lab_arguments(), *flags]
    server = subprocess.Popen(command, cwd=folder, env=env)
    try:
        while not (started := [p for p in own.glob("runtime/jpserver-*.json") if p.stat().st_size]):
            assert server.poll() is None
            time.sleep(0.1)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.set_default_timeout(PATIENCE_MS)
            page.goto(f"{json.loads(started[0].read_text())['url']}?token={token}")
            yield page
            browser.close()
    finally:
        server.terminate()
        server.wait()


def command(page, name: str, **arguments) -> None:
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def run_all(page):
    """Run the notebook that is in front, and return it."""
    idle = "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    page.wait_for_function(f"() => {idle}")
    command(page, "notebook:run-all-cells")
    return page.locator(f"#{page.evaluate('jupyterapp.shell.currentWidget.id')}")


def set_parameters(path: Path, **values) -> None:
    notebook = json.loads(path.read_bytes())
    cell = next(cell for cell in notebook["cells"] if cell["metadata"].get("tags"))
    cell["source"] += [f"\n{name} = {value!r}" for name, value in values.items()]
    path.write_text(json.dumps(notebook))


@pytest.mark.slow
def test_a_newcomers_first_visit(tmp_path, monkeypatch):
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (chromium := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("no chromium on PATH")
    make_project(tmp_path, monkeypatch)
    shutil.copytree(NOTEBOOKS, "notebooks", dirs_exist_ok=True)
    set_parameters(Path("notebooks/general.ipynb"), experiment="tiny")
    set_parameters(Path("notebooks/report.ipynb"), name="nowhere")
    with jupyterlab(tmp_path, chromium) as page:
        first = run_all(page)
        assert first.locator("h1").inner_text().startswith("Your first job on Hadoop")
        page.locator(".jp-BreadCrumbs-home").click()
        page.locator(".jp-DirListing-itemText", has_text="experiments").wait_for()
        first.get_by_text("The check found MeanLength wrong.").wait_for()
        assert first.locator(RED).count() == 0
        assert first.get_by_text("The answer is the same.").count() == 3  # the native core's too
        for theme in ("Dark", "Light"):
            command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
            page.locator(f'body[data-jp-theme-name="JupyterLab {theme}"]').wait_for(
                state="attached"
            )
            overflows = first.locator(".jp-OutputArea-output").evaluate_all(
                "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).length"
            )
            assert overflows == 0 and first.locator(".jp-OutputArea-output img").count() == 5

        first.get_by_role("link", name="general").click()
        page.locator("h1:visible", has_text="Any experiment").wait_for()
        general = run_all(page)
        general.get_by_text("right, 0 wrong").wait_for()
        assert general.locator(RED).all_inner_texts() == []
        assert "Does <b>$one$</b> line count?" in general.inner_text()

        general.get_by_role("link", name="report").click()
        page.locator("h1:visible", has_text="The report").wait_for()
        shown = run_all(page).locator(RED).inner_text().strip()
        assert shown == "No study called 'nowhere' in ../results/. Choose from: quick."
