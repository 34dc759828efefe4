"""Which engine runs a program that an experiment file or `grambench job` names."""

import os
from collections.abc import Sequence
from pathlib import Path

from grambench.corpus.walk import is_skipped
from grambench.engines.own.command import CommandEngine
from grambench.engines.own.java.build import JavaSourceEngine
from grambench.engines.own.java.jar import JarEngine
from grambench.engines.own.mrjob_file import MRJobEngine
from grambench.engines.own.on_hadoop import OWN_PATHS, HadoopPeer
from grambench.engines.own.outside import PeerEngine, files_below
from grambench.engines.own.pair import PairEngine
from grambench.engines.peers.engine import ShippedPeer, shipped_program
from grambench.errors import UsageError
from grambench.formats.library import locate, project_folder
from grambench.formats.programs import HADOOPS_JAR, Peer

ROLES = {
    "mapper": ("mapper", "map"),
    "combiner": ("combiner", "combine"),
    "reducer": ("reducer", "reduce"),
}
PROGRAMS = (
    "That is an MRJob, a jar, Java sources, or a folder with mapper.py and reducer.py. "
    "Unpack an archive first, export a notebook as .py, and mark a class with `check -o`."
)


def _are_sources(names: Sequence[str]) -> bool:
    first = names[0]
    is_folder = first != HADOOPS_JAR and locate(first).is_dir()
    return len(names) > 1 or is_folder or first.lower().endswith((".java", "pom.xml"))


def named_program(names: Sequence[str], words: list[str], files: list[str]) -> HadoopPeer:
    """The engine for the files of a program: an MRJob, a jar, or Java sources."""
    first = names[0]
    name = os.path.basename(os.path.abspath(first))
    if not (_are_sources(names) or first == HADOOPS_JAR or first.lower().endswith(".jar")):
        return hadoop_peer(name, Peer(mrjob=first, arguments=words, files=files))
    if words and not any("{output}" in word for word in words):
        raise UsageError(
            f"The arguments of {name} lack {{output}}. Say where it takes its paths, as in "
            f"-- {{input}} {{output}}. {OWN_PATHS}"
        )
    jar = first if len(names) == 1 else list(names)
    return hadoop_peer(name, Peer(jar=jar, command=words, files=files))


def program_in(path: Path, words: Sequence[str], files: Sequence[str]) -> HadoopPeer:
    """The one program that a file or a folder holds. Words with {output} are only for Java."""
    for_java = list(words) if any("{output}" in word for word in words) else []
    inside = [file for file in files_below(path) if not is_skipped(file.name)]
    if any(file.suffix.lower() == ".java" for file in inside):
        return named_program([str(path)], for_java, list(files))
    scripts = {role: str(f) for f in inside for role in ROLES if f.stem.lower() in ROLES[role]}
    if "mapper" in scripts and "reducer" in scripts:
        return hadoop_peer(path.name, Peer.model_validate(scripts | {"files": list(files)}))
    jars = [file for file in inside if file.suffix.lower() == ".jar"]
    jobs = [file for file in inside if ".py" in map(str.lower, file.suffixes)]
    if len(jobs) > 1:  # the others are its modules
        jobs = [file for file in jobs if b"MRJob" in file.read_bytes()]
    if len(programs := jobs + jars) != 1:
        raise UsageError(f"{path.name} is not one program. {PROGRAMS}")
    for_mrjob = [] if for_java else list(words)
    return named_program([str(programs[0])], for_mrjob if jobs else for_java, list(files))


def hadoop_peer(name: str, peer: Peer) -> HadoopPeer:
    if peer.jar:
        return (JavaSourceEngine if _are_sources(peer.java) else JarEngine)(name, peer)
    return (MRJobEngine if peer.mrjob else PairEngine)(name, peer)


def peer_engine(name: str, peer: Peer) -> PeerEngine:
    """The engine for a program of an experiment, which works beside `experiments/`."""
    engine: PeerEngine
    if program := shipped_program(peer):
        engine = ShippedPeer(name, peer, program)
    elif peer.jar or peer.mrjob or peer.mapper:
        engine = hadoop_peer(name, peer)
    else:
        engine = CommandEngine(name, peer)
    engine.folder = project_folder()
    return engine
