"""How work tells its caller what is happening, without printing anything itself."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perceptron_cli.core.network import Network


class Listener:
    """Hears notes and progress, and ignores them. The command line passes one that prints."""

    def note(self, message: str) -> None:
        """Hear something that the user should know, but that does not stop the work."""

    def progress(self, task: str, done: int, total: int) -> None:
        """Hear how far a task has come."""

    def learned(self, epoch: int, network: Callable[[], "Network"]) -> None:
        """Hear that an epoch has ended. `network` gives the weights, until the next one begins."""


SILENT = Listener()
