"""grambench installed in a clean environment, and used outside its checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from clusters import find_python

PROJECT = Path(__file__).parent.parent
# Building shares the checkout's compiled crates, and finds a Rust that conda put beside Python.
BUILD = {
    **os.environ,
    "CARGO_TARGET_DIR": str(PROJECT / "lib/native/target"),
    "PATH": f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}",
}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(python, requirement, tmp_path):
    """Install, and return a function that runs the command in an empty folder."""
    environment = tmp_path / "an environment"
    run(python, "-m", "venv", environment)
    run(environment / "bin/python", "-m", "pip", "install", "--no-compile", requirement, env=BUILD)
    (tmp_path / "empty").mkdir()
    return lambda *words: run(environment / "bin/grambench", *words, cwd=tmp_path / "empty")


def count_on_hadoop(grambench, tmp_path):
    (tmp_path / "text").write_text("Olé olé OLÉ", "utf-8")
    assert grambench("ngrams", "-n", "2", "-i", "../text", "-r", "2") == "olé olé\t2\n"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", folder, PROJECT, env=BUILD)  # by way of an sdist
    return next(folder.glob("*.whl"))


def test_the_wheel_counts_on_hadoop_and_runs_a_study(wheel, tmp_path):
    grambench = install(sys.executable, wheel, tmp_path)
    count_on_hadoop(grambench, tmp_path)
    java = ["--engine", "hadoop-java"]
    assert grambench("ngrams", "-n", "1", "-i", "../text", *java) == "olé\t3\n"
    grambench("study", "baselines", "--scale", "0.0001")
    assert len(list(tmp_path.glob("empty/results/quick/runs/*.json"))) == 4
    assert list(tmp_path.glob("empty/figures/quick/*.png"))
    grambench("init", "mine", "--all")
    copied = {path.name for path in tmp_path.glob("empty/mine/*/*")}
    shipped = ["notebooks/*.ipynb", "experiments/*.yml", "examples/*.*"]
    assert copied == {path.name for pattern in shipped for path in PROJECT.glob(pattern)}


@pytest.mark.skipif(sys.platform != "linux", reason="the advice is for apt")
@pytest.mark.parametrize(
    "python, rustup, advice",
    [
        pytest.param("3.10.6", False, ["install maven\n", "Miniforge", "rustup.rs"], id="jammy"),
        pytest.param("3.11.2", False, ["install python3-venv maven\n", "rustup.rs"], id="bookworm"),
        pytest.param("3.12.3", True, ["install python3-venv maven rustup\n"], id="noble"),
    ],
)
def test_the_set_up_names_only_packages_that_apt_has(tmp_path, python, rustup, advice):
    """On a bare machine, with a stand-in for the package lists of Ubuntu and Debian."""
    for name in ("grep", "sed", "cut", "uname", "cc"):
        (tmp_path / name).symlink_to(shutil.which(name))
    known = f"python3-venv) echo Version: {python};; " + "rustup) echo Version: 1.26;; " * rustup
    for name, script in {
        "apt-cache": f"case $2 in {known}*) exit 100;; esac",
        "java": "echo 'openjdk full version \"17.0.1\"'",
        "javac": "",
    }.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    command = ["/bin/sh", PROJECT / "scripts/setup.sh"]
    env = {"PATH": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    lines = done.stderr.partition("Install with:\n")[2].splitlines(keepends=True)
    assert done.returncode == 1
    assert all(words in line for words, line in zip(advice, lines, strict=True)), done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("version", ["3.11", "3.12", "3.13"])
def test_installing_from_a_git_url(version, tmp_path):
    python = find_python(version)
    if not (python and shutil.which("git") and (PROJECT / ".git").exists()):
        pytest.skip(f"needs Python {version} and a git checkout")
    grambench = install(python, f"git+{PROJECT.as_uri()}", tmp_path)
    count_on_hadoop(grambench, tmp_path)
    grambench("study", "baselines", "--scale", "0.0001")
    assert list(tmp_path.glob("empty/figures/quick/*.png"))
