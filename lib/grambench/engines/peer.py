"""Which engine runs a program that an experiment file or `grambench job` names."""

import os
from collections.abc import Sequence

from grambench.engines.own.command import CommandEngine
from grambench.engines.own.java.build import JavaSourceEngine
from grambench.engines.own.java.jar import JarEngine
from grambench.engines.own.mrjob_file import MRJobEngine
from grambench.engines.own.on_hadoop import OWN_PATHS, HadoopPeer
from grambench.engines.own.outside import PeerEngine
from grambench.engines.own.pair import PairEngine
from grambench.engines.peers.engine import ShippedPeer, shipped_program
from grambench.errors import UsageError
from grambench.formats.library import locate, project_folder
from grambench.formats.programs import HADOOPS_JAR, Peer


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
