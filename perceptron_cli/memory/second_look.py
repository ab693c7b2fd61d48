"""A memory's second look: which stored picture does a new photo show?

It is a recogniser of the stored pictures, made from them when a cue first needs it.
"""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import RECOGNISER_PIXELS, resized, shrunk
from perceptron_cli.inputs.groups import Groups
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.listener import SILENT
from perceptron_cli.model.settings import Settings
from perceptron_cli.recogniser.solving import Solution, choose


class SecondLook:
    def __init__(self, pictures: Array, answers: Array, fixed: FixedLayer, seed: int) -> None:
        """`answers` are the same for pictures with the same target, which count as one name."""
        pretrained = isinstance(fixed, PretrainedLayer)
        self.shape = (
            pictures.shape[1:3] if pretrained else shrunk(pictures.shape[1:], RECOGNISER_PIXELS)
        )
        self.count, inputs = len(pictures), resized(pictures, self.shape)
        self.firsts, labels = np.unique(answers, return_inverse=True)
        groups, settings = Groups(inputs, labels), Settings(hidden="patches", seed=seed)
        layers = [fixed] if pretrained else settings.request().candidates(inputs, seed)
        self.solution = Solution(choose(layers, inputs, groups, settings), groups, settings, SILENT)
        self.familiarity = self.solution.familiarity()[0]

    def look(self, cues: Array) -> tuple[Array, Array]:
        """Return a score (P, M) for each stored picture, and whether each cue is known."""
        features = self.solution.layer.run(resized(cues, self.shape))
        found, scores = self.solution.scorer.run(features), np.zeros((len(cues), self.count))
        strangeness = self.familiarity.strangeness(features, found.argmax(axis=1))
        # The best picture's score falls with the doubt, and is a half at the bound.
        found, best = np.maximum(found, 1e-6), 1 / (1 + np.minimum(strangeness, 10) ** 4)
        scores[:, self.firsts] = found / found.max(axis=1, keepdims=True) * best[:, None]
        return scores, strangeness <= 1
