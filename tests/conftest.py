import os
import subprocess
import sys
from pathlib import Path

import pytest
from grambench.hadoop.clusters.managed import daemons
from grambench.system import console, workspace

GRAMBENCH = Path(sys.executable).parent / "grambench"
SWEEPING = "Cleaning up after a command that was killed.\n"


def lacking(reason):
    """Skip a test for want of something, except in CI, where nobody would see the skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture
def grambench(tmp_path):
    """Run the installed command in an empty folder, and check its exit code."""

    def run(*arguments, env=None, cwd=None, input=None, code=0):
        done = subprocess.run(
            [GRAMBENCH, *map(str, arguments)],
            cwd=cwd or tmp_path,
            env={**os.environ, **{key: str(value) for key, value in (env or {}).items()}},
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=1200,
        )
        assert done.returncode == code, done.stderr
        # Any command may be the one to clean up after a test that runs beside this one.
        done.swept = SWEEPING in done.stderr
        done.stderr = done.stderr.replace(SWEEPING, "")
        return done

    return run


@pytest.fixture(scope="session", autouse=True)
def quiet_sweeps():
    """A command in this process may clean up after a test beside it, too."""

    def say(text):
        if f"{text}\n" != SWEEPING:
            console.say(text)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(workspace, "say", say)
        yield


@pytest.fixture(scope="session", autouse=True)
def cluster_home(tmp_path_factory):
    """Keep the tests away from the user's own cluster.

    GRAMBENCH_TEST_CLUSTER names the home of one that is up already, which saves starting it.
    """
    home = os.environ.get("GRAMBENCH_TEST_CLUSTER") or tmp_path_factory.mktemp("cluster home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(daemons.HOME_VARIABLE, str(home))
        yield Path(home)


@pytest.fixture(scope="session")
def managed(cluster_home):
    """A managed cluster that is up. The value is its `hadoop` command."""
    if problem := "this is not Linux" if sys.platform != "linux" else daemons.namespace_problem():
        lacking(f"the managed cluster needs a private network namespace: {problem}")
    daemons.up(owner="tests")
    yield daemons.cluster_home() / "bin" / "hadoop"
    daemons.down(owner="tests")
