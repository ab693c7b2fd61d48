"""`recall --explain`: the stored examples that are nearest to a cue."""

import numpy as np

from perceptron_cli.core.patterns import Array, to_patterns, unit_rows
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.model.answers import DECIMALS, Answers, Neighbour
from perceptron_cli.model.model import Model

SHOWN = 3


class NearestExamples:
    """A memory's similarity is its score. A recogniser's is the cosine between features."""

    def __init__(self, model: Model) -> None:
        data = model.saved_data
        if data is None or not isinstance(data.encoding, Pictures):
            raise InputError(
                "--explain shows a model's stored pictures, and this one has none. "
                "A model has them if `store` made it from folders of pictures."
            )
        self.names = [model.names[label] for label in data.labels]
        self.pictures = model.stored_portraits()
        self._directions: Array | None = None
        self._centre: Array | float = 0.0
        if model.job == "examples":
            features = to_patterns(data.features(model.encoding, model.fixed).all(), np.float32)
            if model.fixed.match_distance() is None:
                # A built-in layer's features share a large mean, which would dominate the cosines.
                self._centre = features.mean(axis=0)
            self._directions = unit_rows(features - self._centre)

    def of(self, answers: Answers) -> list[list[Neighbour]]:
        """Return the nearest examples for each cue, the nearest first."""
        similarities = answers.scores
        if self._directions is not None and answers.features is not None:
            cues = unit_rows(to_patterns(answers.features, np.float32) - self._centre)
            similarities = cues @ self._directions.T
        return [
            [
                Neighbour(self.names[row], round(float(own[row]), DECIMALS), self.pictures[row])
                for row in np.argsort(-own, kind="stable")[:SHOWN]
            ]
            for own in similarities
        ]
