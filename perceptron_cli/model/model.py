"""What memories and recognisers share: an encoding, a fixed layer and a network."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from perceptron_cli.core.activations import Activation, Coding
from perceptron_cli.core.network import Network, Signals
from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encodings import Encoding
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.model.answers import Answers
from perceptron_cli.model.settings import Outcome, Settings
from perceptron_cli.model.targets import Targets
from perceptron_cli.recogniser.novelty import Familiarity, overruled
from perceptron_cli.saved import Json, Saved


@dataclass(eq=False, repr=False)
class Model(ABC):
    """A model never changes: `add`, `forget` and `train` return a new one."""

    job: ClassVar[str]  # "pairs" or "examples"

    encoding: Encoding
    fixed: FixedLayer
    network: Network
    coding: Coding
    targets: Targets
    names: Sequence[str]
    counts: Sequence[int]  # of each name's inputs
    settings: Settings
    outcome: Outcome
    familiarity: Familiarity | None
    data: Dataset | None  # what it was made from, if it is new or its file keeps that

    @property
    @abstractmethod
    def kept(self) -> Dataset | None:
        """The data that the model's file keeps."""

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    @abstractmethod
    def refuses(self) -> bool:
        """Whether it says "unknown" by the bounds of `models.unknown`."""

    @abstractmethod
    def reconsidered(self, answers: Answers) -> Answers:
        """Return the answers after undoing what damage to the cues can be undone."""

    @abstractmethod
    def are_right(self, signals: Signals, labels: Array) -> Array:
        """Mark the outputs that are those of these labels."""

    @abstractmethod
    def saved(self) -> Json:
        """Return what the model file must hold of this kind's own fields."""

    @staticmethod
    @abstractmethod
    def restored_fields(saved: Saved) -> Json: ...

    def probabilities(self, scores: Array) -> Array | None:
        """Return the chance (P, C) that each name is the right one, if the model can tell."""
        return None

    def forward(self, cues: Array, features: Array | None = None) -> tuple[Array, Array, Signals]:
        """Return the cues' inputs, their features unless those are known, and R = g(W S)."""
        with np.errstate(all="ignore"):
            inputs = self.encoding.encode(cues)
            features = self.fixed.run(inputs) if features is None else features
            signals = self.network.signals(features)
            signals = signals._replace(outputs=self.coding.decode(signals.outputs))
        if not np.isfinite(signals.outputs).all():
            raise InputError(
                "The network's output is not finite. Look for huge numbers in the input."
            )
        return inputs, features, signals

    def respond(self, cues: Array) -> Answers:
        """Return what one pass through the network says of each name."""
        inputs, features, signals = self.forward(cues)
        scores, known = self.targets.scores(signals), ~self.encoding.are_blank(inputs)
        if self.familiarity:
            known &= self.familiarity.strangeness(features, scores.argmax(axis=1)) <= 1
        return Answers(
            cues, inputs, signals.outputs, scores, known, *np.zeros((2, len(cues)), bool)
        )

    def answer(
        self, cues: Array, raw: bool = False, guess: bool = False, threshold: float | None = None
    ) -> Iterator[Answers]:
        """Yield the answers for a batch of cues at a time."""
        for part in self.batches(len(cues)):
            answers = self.respond(cues[part])
            answers = answers if raw else self.reconsidered(answers)
            answers = answers._replace(probabilities=self.probabilities(answers.scores))
            yield overruled(answers, raw or guess, threshold)

    def batches(self, count: int) -> Iterator[slice]:
        """Split `count` cues so that no layer takes much memory."""
        sides = (side for layer in self.network.layers for side in layer.shape)
        return blocks(count, max(len(self.names), *sides, self.fixed.cost), 2**24)

    def comes_back(self, listener: Listener = SILENT) -> Array:
        """Mark the inputs that the model was made from and now answers rightly."""
        if self.data is None:
            raise InputError("The model's file does not keep what it was made from.")
        values, labels, embedding = self.data.values, self.data.labels, self.data.embedding
        right = np.empty(len(values), bool)
        for part in self.batches(len(values)):
            features = embedding.features[part] if embedding else None
            right[part] = self.are_right(self.forward(values[part], features)[2], labels[part])
            listener.progress("Checking", part.stop, len(values))
        return right

    @cached_property
    def recalled(self) -> int:
        return int(self.comes_back().sum())

    def with_activation(self, activation: Activation) -> Self:
        output = self.network.output._replace(activation=activation)
        return replace(self, network=self.network._replace(output=output))

    @property
    def hidden(self) -> str:
        """The value of --hidden that describes the model."""
        return ",".join(str(layer.shape[0]) for layer in self.network.hidden) or self.fixed.option

    def summary(self) -> dict[str, Any]:
        """Return the facts that --json gives. Each is also an attribute, but `names` is a list."""
        outcome, output = self.outcome, self.network.output
        facts = {
            "job": self.job,
            "examples": sum(self.counts),
            "names": len(self.names),
            "rule": self.settings.rule,
            "activation": output.activation.name,
            "hidden": self.hidden,
            "input_shape": self.encoding.shape,
            "outputs": output.shape[0],
            "ridge": outcome.ridge,
            "held_out_accuracy": outcome.held_out,
        }
        if outcome.ending:
            facts["epochs"], facts["ending"] = len(outcome.curve), outcome.ending
            facts["steps"], facts["rate"] = outcome.steps, outcome.rate
        return facts

    def __repr__(self) -> str:
        return f"<{self.description}>"

    if not TYPE_CHECKING:  # which would then let any misspelt field through

        def __getattr__(self, key: str) -> Any:
            if key.startswith("_") or key not in self.summary():
                raise AttributeError(f"{type(self).__name__} has no {key}")
            return self.summary()[key]
