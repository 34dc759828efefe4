"""The README's managed example, as a user who is not root."""

import os
import pwd
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from grambench.hadoop.runtime.jars import jars_folder

PROJECT = Path(__file__).parent.parent
USER = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory() as folder:  # only root may enter pytest's own
        yield Path(folder).resolve()


def opened(paths, spare):
    """Commands that let everyone reach these paths, in a mount namespace of their own."""
    commands = []
    closed = {above for path in paths for above in path.parents if not above.stat().st_mode & 1}
    for number, folder in enumerate(sorted(closed)):
        (copy := spare / str(number)).mkdir(parents=True)
        commands += [["mount", "--bind", folder, copy], ["mount", "-t", "tmpfs", "none", folder]]
        for name in {p.relative_to(folder).parts[0] for p in paths if folder in p.parents}:
            commands += [["mkdir", folder / name], ["mount", "--bind", copy / name, folder / name]]
    return "".join(shlex.join(map(str, command)) + "\n" for command in commands)


def as_user(script, home, spare):
    env = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    command = ["bash", "-ec", script]
    if os.geteuid() == 0:
        shutil.chown(home, USER.pw_uid)
        for path in home.rglob("*"):
            os.lchown(path, USER.pw_uid, USER.pw_gid)
        needed = [PROJECT, Path(sys.base_prefix).resolve(), Path(sys.prefix).resolve()]
        become = f"exec setpriv --reuid={USER.pw_uid} --regid={USER.pw_gid} --clear-groups"
        command = [
            "unshare",
            "--mount",
            "sh",
            "-ec",
            f'{opened(needed, spare)}{become} "$@"',
            "-",
            *command,
        ]
    return subprocess.run(command, cwd=home, env=env, capture_output=True, text=True, timeout=900)


def test_the_readmes_managed_example(managed, home, tmp_path):
    section = (PROJECT / "README.md").read_text().partition("## Measure your own job")[2]
    example = re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1]
    assert "--cluster managed" in example
    shutil.copytree(jars_folder(), home / ".cache/grambench" / jars_folder().name)
    (home / ".venv").symlink_to(sys.prefix)
    example = f'PATH="$PWD/.venv/bin:$PATH"\n{example}'
    done = as_user(example, home, tmp_path)
    assert done.returncode == 0, done.stderr
    assert "on the managed cluster" in done.stdout
    part = home / "counts/part-00000"
    assert '"the"\t' in part.read_text() and part.stat().st_uid == USER.pw_uid != 0
