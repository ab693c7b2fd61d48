"""What every step of fitting a recogniser works on."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array
from perceptron_cli.faces.identity import each_name_is_one_person
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.inputs.encoding import Encoding
from perceptron_cli.inputs.faces import Faces
from perceptron_cli.inputs.groups import Groups, has_other_example
from perceptron_cli.inputs.labels import stratified_sample
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.kernel import KernelUnits
from perceptron_cli.layers.kinds import LayerSpec
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.manhattan import ManhattanUnits
from perceptron_cli.layers.relevance import column_relevance, column_slopes
from perceptron_cli.listener import Listener
from perceptron_cli.model.settings import Settings

TRIAL_EXAMPLES = 600  # Candidates are compared on a sample of about so many.
# Columns that matter only together may not show in such a sample. So if it leaves this share of
# the targets' variance unexplained, their relevance is measured again on a larger one.
MOSTLY_UNEXPLAINED = 0.75
LARGER_SAMPLE = 1500


class Step(IntEnum):
    """Each step has its own random numbers, so that a change in one does not reshuffle another."""

    SELECTION = 1
    VALIDATION = 2
    TRAINING = 3
    NOVELTY = 4
    RELEVANCE = 5


class Task:
    """The examples and the user's settings, with the results that several steps share."""

    def __init__(self, examples: Dataset, settings: Settings, listener: Listener) -> None:
        self.examples = examples
        self.settings = settings
        self.listener = listener
        self.labels = examples.labels
        self.counts = examples.counts
        self.has_pictures = isinstance(examples.encoding, Pictures)
        self._inputs: dict[Encoding, Array] = {}

    def rng(self, step: Step) -> "np.random.Generator":
        return np.random.default_rng([self.settings.seed, step])

    def inputs(self, encoding: Encoding) -> Array:
        """Return all the examples under this encoding."""
        if encoding not in self._inputs:
            self._inputs[encoding] = self.examples.inputs(encoding, self.listener)
        return self._inputs[encoding]

    def features(
        self, encoding: Encoding, layer: LayerSpec | FixedLayer
    ) -> tuple[FixedLayer, Features]:
        """Build the layer if need be, and return it with its outputs for the examples."""
        if isinstance(encoding, Faces) and isinstance(layer, FixedLayer):
            # The features of the faces were computed when the faces were found.
            return layer, self.examples.features(encoding, layer)
        # An encoding of another size than the thumbnails is fed from the original pictures.
        needs_originals = encoding.shape[:2] != self.examples.encoding.shape[:2]
        if isinstance(layer, LayerSpec):
            inputs = self.examples.values if needs_originals else self.inputs(encoding)
            layer = self.build(layer, inputs)
        if needs_originals and isinstance(encoding, Pictures):
            return layer, Features.of(self.examples.derive(encoding, layer, self.listener))
        layer.prepare(self.listener)
        return layer, layer.features(self.inputs(encoding))

    def build(self, spec: LayerSpec, inputs: Array) -> FixedLayer:
        """Return a layer for these inputs. Only kernel units look at the targets too."""
        if not issubclass(spec.kind, KernelUnits):
            return spec.kind.build(inputs, spec.argument, self.settings.seed)
        measure = column_slopes if spec.kind is ManhattanUnits else column_relevance
        for size in (TRIAL_EXAMPLES, LARGER_SAMPLE):
            rows = stratified_sample(self.labels, size, self.rng(Step.RELEVANCE))
            relevance = measure(inputs[rows], self.examples.wanted_outputs(rows))
            if relevance.unexplained < MOSTLY_UNEXPLAINED or len(rows) == len(self.labels):
                break
        return spec.kind.at(inputs, relevance.scales, self.settings.seed)

    @cached_property
    def names_are_people(self) -> bool:
        faces = self.examples.faces
        return faces is not None and each_name_is_one_person(faces, self.labels)

    @property
    def balances(self) -> bool:
        """Whether each name gets the same weight.

        People always do, or one who has many photos would swamp one who has a single photo.
        """
        return self.settings.balance or self.names_are_people

    @cached_property
    def groups(self) -> Groups:
        """The examples that are held out together. Rows are compared after standardising."""
        examples = self.examples
        compared = examples.values if self.has_pictures else self.inputs(examples.encoding)
        return Groups(compared, self.labels, examples.ids)

    @cached_property
    def trial_rows(self) -> Array:
        return stratified_sample(self.labels, TRIAL_EXAMPLES, self.rng(Step.SELECTION))

    @cached_property
    def testable(self) -> Array:
        """Mark the trial rows that can be held out, because their name has another example."""
        return has_other_example(self.labels[self.trial_rows], self.groups.of(self.trial_rows))

    @cached_property
    def can_compare(self) -> bool:
        """Whether held-out error means something: most of several names are testable."""
        labels = self.labels[self.trial_rows]
        names = np.count_nonzero(np.bincount(labels))
        testable_names = np.count_nonzero(np.bincount(labels[self.testable]))
        return bool(names > 1 and testable_names > names / 2)
