"""A command that runs one of this folder's programs."""

from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from grambench.engines.base import Unavailable
from grambench.engines.own.command import CommandEngine
from grambench.engines.peers import PACKAGES
from grambench.formats.programs import Peer


def shipped_program(peer: Peer) -> str | None:
    return next((name for name in PACKAGES if f"{__package__}.{name}" in peer.command), None)


def installed_version(package: str) -> str:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        raise Unavailable(f"{package} is not installed. Run: pip install {package}") from None


class ShippedPeer(CommandEngine):
    def __init__(self, name: str, peer: Peer, program: str) -> None:
        super().__init__(name, peer)
        self.program = program

    def sources(self) -> Iterable[Path]:
        return [Path(__file__).with_name(f"{self.program}.py")]

    def version(self) -> str:
        return f"{installed_version(PACKAGES[self.program])}+{super().version()}"
