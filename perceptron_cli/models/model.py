"""What goes into a model, and what a model is made of. docs/model-file.md follows these."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from perceptron_cli.core.activations import Coding
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.patterns import Array

Job = Literal["pairs", "examples"]
Ending = Literal["converged", "epoch_limit", "not_separable"]


class Column(NamedTuple):
    """A table column. Numbers become one input, and text becomes an input for each value."""

    name: str
    position: int  # from 0
    values: Sequence[str] | None = None

    @property
    def inputs(self) -> int:
        return 1 if self.values is None else len(self.values)


class Encoding(NamedTuple):
    """How a cue becomes an input, exactly as the stored inputs did."""

    source: Literal["folder", "array", "table"]
    shape: tuple[int, ...]  # (H, W) for pictures, (N,) for numbers
    span: tuple[float, float] = (0, 255)  # the values of black and white in an array of pictures
    mean: Array | None = None  # numbers are standardised where these are set
    scale: Array | None = None
    columns: Sequence[Column] = ()
    label: Column | None = None
    header: Sequence[str] = ()  # empty if the table had none
    width: int = 0  # the table's number of columns
    decimal: str | None = None  # its decimal mark, if it showed one

    @property
    def pictures(self) -> bool:
        return len(self.shape) == 2


class Dataset(NamedTuple):
    """Encoded inputs and their answers. Pairs have one name each, in the order of the inputs."""

    job: Job
    encoding: Encoding
    inputs: Array  # (M, H, W) grey levels or (M, N) numbers
    labels: Array  # (M,) indices into names
    names: Sequence[str]
    targets: Array | None  # for each name, a card (C, h, w) or numbers (C, K)
    sources: Sequence[str]  # where each input came from, for messages


class Settings(NamedTuple):
    """What the user asked for. None leaves the choice to the data."""

    rule: Literal["exact", "hebb", "online"] = "exact"
    hidden: str | None = None
    binarize: bool = False
    seed: int = 0
    ridge: float | None = None
    rate: float | None = None
    epochs: int | None = None
    steps: int | None = None


class Outcome(NamedTuple):
    """What was chosen, and how the storing or the training went."""

    ridge: float | None = None
    held_out: float | None = None  # leave-one-out accuracy
    held_out_examples: int = 0
    rate: float | None = None
    steps: int = 0
    ending: Ending | None = None
    curve: Sequence[int] = ()  # for each epoch, the examples that were not yet learned


class Familiarity(NamedTuple):
    """A cue is known if score >= threshold * distance and distance <= reach, for its best name."""

    depth: int  # how many hidden layers make the features that it looks at
    scorer: Layer
    centres: Array  # (C, F): each name's mean features, from which the distance is taken
    threshold: float
    reach: float


class Model(NamedTuple):
    """A memory of pairs, or a recogniser made from examples."""

    job: Job
    encoding: Encoding
    names: Sequence[str]
    counts: Sequence[int]  # of each name's examples
    settings: Settings
    outcome: Outcome
    network: Network
    coding: Coding
    inputs: Array | None  # kept by a memory, and by a recogniser that `store` made from folders
    targets: Array | None
    unmix: Layer | None = None  # writes an output as a mix of the targets
    familiarity: Familiarity | None = None
    spread: float = 1.0  # the typical size of a threshold unit's field

    @property
    def labels(self) -> Array:
        """The index of each stored input's name. The inputs are kept name by name."""
        return np.repeat(np.arange(len(self.names)), self.counts)

    @property
    def name_units(self) -> bool:
        """Whether there is an output unit for each name, rather than for each target number."""
        return self.job == "examples" or self.targets is None
