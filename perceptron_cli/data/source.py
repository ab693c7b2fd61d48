"""Where a dataset comes from."""

from typing import NamedTuple

from perceptron_cli.data.pictures.folders import Pairing
from perceptron_cli.data.pictures.reading import Shape, shrunk
from perceptron_cli.models.model import Job

WORKING_PIXELS = {"pairs": 256 * 256, "examples": 2600}


class Source(NamedTuple):
    """INPUTS and TARGETS, and the options that say how to read them."""

    inputs: str
    targets: str | None = None
    pairing: Pairing = "name"
    label: str | None = None
    shape: Shape | None = None
    small: bool = False  # whether pairs, too, get the working size of examples

    def working_shape(self, shape: Shape, job: Job) -> Shape:
        """Return the size to bring pictures to, if this is their usual one."""
        return self.shape or shrunk(shape, WORKING_PIXELS["examples" if self.small else job])
