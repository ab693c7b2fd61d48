"""A memory's second look: which stored picture shows the same thing as a new photo?

It is a recogniser with the stored pictures as its examples. It is made when a cue first needs it,
so that storing pairs stays quick and fetches nothing.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.memory.memory import Memory
from perceptron_cli.model.editing import as_album
from perceptron_cli.model.settings import Settings
from perceptron_cli.recogniser.fit import fit_recogniser


class Look(NamedTuple):
    """What a second look makes of P cues."""

    scores: Array  # (P, M), for each stored picture
    known: Array
    features: Array | None


class SecondLook(ABC):
    sees_colour = False
    minds_stretching = True

    def __init__(self, memory: Memory) -> None:
        # Pictures with the same target count as one name, which is that of the first of them.
        same_target = memory.targets.first_with_same_target()
        self.first_pictures, self.labels = np.unique(same_target, return_inverse=True)

    @abstractmethod
    def recognise(self, cues: Array) -> tuple[Array, Array, Array | None]:
        """Return the scores (P, C) of the names, each cue's novelty, and perhaps its features."""

    def look(self, cues: Array) -> Look:
        name_scores, novelty, features = self.recognise(cues)
        name_scores = np.maximum(name_scores, 1e-6)
        # The best picture's score falls with the novelty, and is a half at the limit of 1.
        best_score = 1 / (1 + np.minimum(novelty, 10) ** 4)
        scores = np.zeros((len(cues), len(self.labels)))
        scores[:, self.first_pictures] = (
            name_scores * (best_score / name_scores.max(axis=1))[:, None]
        )
        return Look(scores, novelty <= 1, features)


class RecogniserLook(SecondLook):
    def __init__(self, memory: Memory, listener: Listener) -> None:
        super().__init__(memory)
        assert isinstance(memory.encoding, Pictures)
        pairs = replace(memory.data, originals=None)
        if pairs.faces:  # The faces' features are all that counts, and these are quicker to handle.
            portraits = pairs.faces.portraits
            pairs = replace(pairs, encoding=Pictures(portraits.shape[1:]), values=portraits)
        stored = as_album(pairs)
        album = replace(
            stored,
            encoding=Pictures(stored.encoding.shape),
            labels=self.labels,
            names=[memory.names[picture] for picture in self.first_pictures],
            targets=None,
        )
        if isinstance(memory.fixed, PretrainedLayer):
            album.derive(memory.encoding, memory.fixed, listener)
        settings = _settings_for(memory, memory.encoding)
        # With faces, fitting fetches nothing, and its notes would only be about the portraits.
        fitting_listener = SILENT if pairs.faces else listener
        self.recogniser = fit_recogniser(album, settings, None, None, fitting_listener)

        self.recogniser.fixed.prepare(listener)

        assert isinstance(self.recogniser.encoding, Pictures)
        self.encoding = self.recogniser.encoding
        self.sees_colour = self.encoding.in_colour
        self.minds_stretching = self.recogniser.minds_stretching

    def recognise(self, cues: Array) -> tuple[Array, Array, Array | None]:
        answers, novelty = self.recogniser.one_pass_with_novelty(self.encoding.as_cues(cues))
        return answers.scores, novelty, answers.features


def _settings_for(memory: Memory, encoding: Pictures) -> Settings:
    """Only a memory with default settings may fetch the pretrained layer for its second look."""
    if memory.finds_faces:
        hidden = "faces"
    elif isinstance(memory.fixed, PretrainedLayer):
        hidden = "pretrained"
    elif encoding.binarize or memory.settings.hidden not in (None, "auto"):
        hidden = "patches"
    else:
        hidden = "auto"
    colour = True if encoding.in_colour else memory.settings.colour
    return Settings(hidden=hidden, seed=memory.settings.seed, colour=colour)
