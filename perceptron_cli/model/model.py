"""What memories and recognisers share: an encoding, then a fixed layer, then a network."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from perceptron_cli import limits
from perceptron_cli.core.activations import Activation, Coding
from perceptron_cli.core.network import Network, Signals
from perceptron_cli.core.patterns import Array, blocks
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.faces import Faces
from perceptron_cli.inputs.table import Table
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.model.answers import AnswerPolicy, Answers
from perceptron_cli.model.novelty import NoveltyDetector
from perceptron_cli.model.outcome import Outcome, Suspect
from perceptron_cli.model.reasons import Reason, reasons
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import Targets

BATCH_NUMBERS = 2**24  # in the widest layer, for a batch of cues
USUAL_POLICY = AnswerPolicy()


@dataclass(eq=False, repr=False, kw_only=True)
class Model(ABC):
    """A model's weights never change: `add`, `forget` and `train` return a new one."""

    kind: ClassVar[str]  # its name in the model file
    job: ClassVar[str]  # what it is made from: "pairs", "examples" or "numbers"

    encoding: Encoding
    fixed: FixedLayer
    network: Network
    coding: Coding
    targets: Targets
    names: Sequence[str]
    counts: Sequence[int]  # of each name's inputs
    settings: Settings
    outcome: Outcome
    data: Dataset | None  # what it was made from, if it is new or its file holds that
    novelty_detector: NoveltyDetector | None = None
    suspects: Sequence[Suspect] = ()  # The model file does not keep these.

    def __post_init__(self) -> None:
        # The original pictures are the caller's files or images, which may change or go.
        if self.data is not None and self.data.originals is not None:
            self.data = replace(self.data, originals=None)

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    @abstractmethod
    def saved_data(self) -> Dataset | None:
        """The data that the model's file holds."""

    @property
    @abstractmethod
    def says_unknown(self) -> bool:
        """Whether it tells new pictures of its names from strangers."""

    @abstractmethod
    def are_right(self, signals: Signals, labels: Array) -> Array:
        """Mark the outputs that are those of these labels."""

    @property
    def minds_stretching(self) -> bool:
        """Whether a cue may be unknown merely because it was stretched to the model's shape."""
        return not isinstance(self.fixed, PretrainedLayer)

    @property
    def finds_faces(self) -> bool:
        """Whether it goes by the faces in photos."""
        return isinstance(self.encoding, Faces)

    def answers_each_face(self, policy: AnswerPolicy) -> bool:
        return self.finds_faces

    def stored_portraits(self) -> Array:
        """Return a small picture of each stored input: its face, if the model goes by faces."""
        assert self.data is not None
        if self.finds_faces and self.data.faces:
            return self.data.faces.portraits
        return self.data.values

    def answer_faces(self, faces: Array, listener: Listener) -> Answers:
        """Return the answers for straightened faces."""
        answers = self.one_pass(faces)
        return answers._replace(probabilities=self.probabilities(answers.scores))

    def answer(
        self, cues: Array, policy: AnswerPolicy = USUAL_POLICY, listener: Listener = SILENT
    ) -> Iterator[Answers]:
        """Yield the answers, for a batch of cues at a time."""
        for part in self.batches(len(cues)):
            answers = self.one_pass(cues[part])
            if not policy.raw:
                answers = self.reconsider(answers, listener)
            answers = answers._replace(probabilities=self.probabilities(answers.scores))
            yield answers.under(policy)

    def reasons_for(self, answers: Answers) -> list[list[Reason]]:
        """Return how the columns of some rows raise or lower the score of each one's best name."""
        assert isinstance(self.encoding, Table)
        best = np.arange(len(answers.known)), answers.best

        def best_scores(inputs: Array) -> Array:
            return np.asarray(self.targets.scores(self.signals(self.fixed.run(inputs)))[best])

        return reasons(self.encoding, answers.cues, best_scores)

    def one_pass(self, cues: Array) -> Answers:
        """Return what one pass through the network says of each cue."""
        return self.one_pass_with_novelty(cues)[0]

    def one_pass_with_novelty(self, cues: Array) -> tuple[Answers, Array]:
        """Also return each cue's novelty, which is above 1 for those that are unknown."""
        with np.errstate(all="ignore"):  # `signals` refuses whatever has overflowed.
            inputs = self.encoding.encode(cues)
            features = self.fixed.run(inputs)
        signals = self.signals(features)
        scores = self.targets.scores(signals)
        novelty = np.where(self.encoding.are_blank(inputs), np.inf, 0)
        if self.novelty_detector:
            novelty += self.novelty_detector.novelty(features, scores.argmax(axis=1))
        answers = Answers(
            cues=cues,
            seen=inputs,
            outputs=signals.outputs,
            scores=scores,
            known=novelty <= 1,
            repaired=np.zeros(len(cues), bool),
            second_look=np.zeros(len(cues), bool),
            features=features,
        )
        return answers, novelty

    def signals(self, features: Array) -> Signals:
        """Return R = g(W S) for the fixed layer's outputs S, in the units of the targets."""
        with np.errstate(all="ignore"):
            signals = self.network.signals(features)
            outputs = self.coding.decode(signals.outputs)
        if not np.isfinite(outputs).all():
            raise InputError(
                "The network's output is not finite. Look for huge numbers in the input."
            )
        return signals._replace(outputs=outputs)

    def reconsider(self, answers: Answers, listener: Listener) -> Answers:
        """Return better answers for the cues that one pass could not name, if there are any."""
        return answers

    def probabilities(self, scores: Array) -> Array | None:
        """Return the chance (P, C) that each name is the right one, if the model can tell."""
        return None

    @property
    def batch_size(self) -> int:
        """How many cues are answered at once, so that no layer takes much memory or time."""
        widest = max(len(self.names), *(max(layer.shape) for layer in self.network.layers))
        return min(BATCH_NUMBERS // widest, self.fixed.largest_batch)

    def batches(self, count: int) -> Iterator[slice]:
        return blocks(count, 1, self.batch_size)

    def comes_back(self, listener: Listener = SILENT) -> Array:
        """Mark the inputs that the model was made from and now answers rightly."""
        if self.data is None:
            raise InputError("The model's file does not keep what it was made from.")
        features = self.data.features(self.encoding, self.fixed)
        labels = self.data.labels
        right = np.empty(len(labels), bool)
        for part in self.batches(len(labels)):
            right[part] = self.are_right(self.signals(features[part]), labels[part])
            listener.progress("Checking the stored inputs", part.stop, len(labels))
        return right

    @cached_property
    def recalled(self) -> int:
        return int(self.comes_back().sum())

    def with_activation(self, activation: Activation) -> Self:
        output = self.network.output._replace(activation=activation)
        return replace(self, network=self.network._replace(output=output))

    @property
    def weights(self) -> Array:
        """The output units' dense W, (K, N)."""
        units, inputs = self.network.output.shape
        gibibytes = units * inputs * np.dtype(float).itemsize / 2**30
        advice = f"It would take {gibibytes:.1f} GiB. The model file holds W in a smaller form."
        limits.check(units * inputs, limits.DENSE_WEIGHTS, "weights for the whole of W", advice)
        return self.network.output.dense()

    @property
    def hidden(self) -> str:
        """The value of --hidden that describes the model."""
        learned_widths = [str(layer.shape[0]) for layer in self.network.hidden]
        return ",".join(learned_widths) or self.fixed.option

    def summary(self) -> dict[str, Any]:
        """Return the facts that --json gives. Each is also an attribute, but `names` is a list."""
        held_out = self.outcome.held_out
        facts = {
            "job": self.job,
            "examples": sum(self.counts),
            "names": len(self.names),
            "rule": self.settings.rule,
            "activation": self.network.output.activation.name,
            "hidden": self.hidden,
            "input_shape": self.encoding.shape,
            "outputs": self.network.output.shape[0],
            "ridge": self.outcome.ridge,
            "held_out_accuracy": held_out.overall if held_out else None,
        }
        if isinstance(self.encoding, Table) and self.encoding.heading:
            in_order = sorted(self.encoding.columns, key=lambda column: column.position)
            facts["columns"] = [{"name": own.name, "type": own.kind} for own in in_order]
        if training := self.outcome.training:
            facts["epochs"] = len(training.curve)
            facts["ending"] = training.ending
            facts["steps"] = training.steps
            facts["rate"] = training.rate
        return facts

    def __repr__(self) -> str:
        return f"<{self.description}>"

    if not TYPE_CHECKING:  # A type checker that saw this would let any misspelt field through.

        def __getattr__(self, key: str) -> Any:
            if key.startswith("_") or key not in self.summary():
                raise AttributeError(f"{type(self).__name__} has no {key}")
            return self.summary()[key]
