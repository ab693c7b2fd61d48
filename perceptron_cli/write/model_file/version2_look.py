"""The second look of a memory of format version 2.

That format does not save the second look, so its recipe is part of the format. The constants here
are therefore fixed, whatever today's recogniser uses.
"""

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.marks import are_marks
from perceptron_cli.core.patterns import Array, distinct, even_sample
from perceptron_cli.core.pixels import grey, resized, shrunk
from perceptron_cli.core.ridge import RidgeProblem, ridge_path, solve_ridge
from perceptron_cli.inputs.groups import Groups, has_other_example
from perceptron_cli.inputs.labels import one_hot
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.patches import PatchLayer
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.listener import Listener
from perceptron_cli.memory.picture_memory import PictureMemory
from perceptron_cli.memory.second_look import SecondLook
from perceptron_cli.model.novelty import Prototypes
from perceptron_cli.recogniser.augmentation import (
    SLIGHT_CROPS,
    Augmentation,
    keeps_name_in_mirror,
    rows_to_augment,
)
from perceptron_cli.recogniser.novelty_limits import Cues, crop_distance, quantile
from perceptron_cli.write.model_file.earlier_kinds import Version2Detector

PATCH_PIXELS = 2600
# The ridges are shares of the features' variance.
RIDGES = 10.0 ** np.arange(1, -5.1, -0.5)
UNTESTED_RIDGE = 0.01
AUGMENTED_RIDGE = 0.05
PRETRAINED_CROP_DISTANCE = 0.45


class Version2Look(SecondLook):
    def __init__(self, memory: PictureMemory, listener: Listener) -> None:
        super().__init__(memory)
        self.encoding = memory.encoding
        self.layer: FixedLayer = memory.fixed
        self.size = memory.encoding.size
        self.minds_stretching = not isinstance(memory.fixed, PretrainedLayer)
        if isinstance(memory.fixed, PretrainedLayer):
            pictures = memory.pictures
            features = self.layer.run(pictures)
            prior = PRETRAINED_CROP_DISTANCE
            sources = np.arange(len(features))
        else:
            self.size = shrunk(self.size, PATCH_PIXELS)
            pictures = resized(memory.pictures, self.size)
            self.layer = PatchLayer.build(pictures, "", memory.settings.seed)
            prior = crop_distance(pictures, self.layer)
            features, sources = self._augmented_features(pictures)
        self.counts = np.bincount(self.labels)
        self.groups = Groups(pictures, self.labels).of(np.arange(len(pictures)))
        self.testable = np.flatnonzero(has_other_example(self.labels, self.groups))
        self.detector = self._fit(features, sources, prior, listener)

    def recognise(self, cues: Array) -> tuple[Array, Array, None]:
        features = self.layer.run(resized(self.encoding.to_model_channels(cues), self.size))
        scores = self.detector.scorer.run(features)
        return scores, self.detector.novelty(features, scores.argmax(axis=1)), None

    def _augmented_features(self, pictures: Array) -> tuple[Array, Array]:
        """Return the features of the pictures and their copies, and whose each row is."""
        features = self.layer.run(pictures)
        sources = np.arange(len(pictures))
        rows = rows_to_augment(self.labels)
        if not len(rows):
            return features, sources
        chosen = pictures[rows]
        may_mirror = np.zeros(len(rows), bool)
        if not (_have_two_tones(chosen) or are_marks(chosen)):
            may_mirror = keeps_name_in_mirror(chosen, self.labels[rows], self.layer, features[rows])
        augmentation = Augmentation(SLIGHT_CROPS.crops, mirrors=True)
        copies, originals = augmentation.copies(chosen, may_mirror)
        return np.vstack([features, self.layer.run(copies)]), np.append(sources, rows[originals])

    def _fit(
        self, features: Array, sources: Array, prior: float, listener: Listener
    ) -> Version2Detector:
        count = len(self.labels)
        labels = self.labels[sources]
        ridge = self._ridge(features[:count])
        if len(features) > count:
            variance = float(Features.of(features).sample(300).var(axis=0).mean())
            ridge = max(ridge, AUGMENTED_RIDGE * variance)
        sizes = np.bincount(labels)
        totals = np.maximum(self.counts, np.minimum(sizes, self.counts.max() / 4))
        targets = one_hot(labels, len(sizes))
        problem = RidgeProblem(Features.of(features), targets, (totals / sizes)[labels])
        scorer, leave_out = solve_ridge(problem, ridge, np.arange(len(labels)), listener)
        prototypes = Prototypes.of(features, labels)

        # Each picture stands in for a known cue while its group is held out,
        tested = self.testable
        scores = leave_out.held_out(self.groups[sources])[tested]
        best = scores.argmax(axis=1)
        own_group = self.groups[tested, None] == self.groups[sources]
        distances = prototypes.distances(features[tested], best, excluded=own_group)
        doubts = Version2Detector.doubts(distances, scores, best)
        known = Cues(labels[tested], best, distances, doubts)
        # and for a stranger while its name is.
        near_stranger = 0.0
        if len(sizes) > 1:
            scores = leave_out.held_out(labels)[:count]
            best = np.where(targets[:count], -np.inf, scores).argmax(axis=1)
            distances = prototypes.distances(features[:count], best)
            near_stranger = quantile(Version2Detector.doubts(distances, scores, best), 0.025)

        limits = [
            _limits(name, self.counts, prior, known, near_stranger) for name in range(len(sizes))
        ]
        distance_limits, doubt_limits = np.array(limits).T
        return Version2Detector(
            scorer=scorer,
            prototypes=prototypes,
            distance_limits=distance_limits,
            doubt_limits=doubt_limits,
        )

    def _ridge(self, features: Array) -> float:
        """Return the ridge with the least held-out loss, where pictures share a target."""
        if not len(self.testable) or len(self.counts) == 1:
            return UNTESTED_RIDGE * (float(features.var(axis=0).mean()) or 1.0)
        targets = one_hot(self.labels, len(self.counts))
        problem = RidgeProblem(Features.of(features), targets, np.ones(len(targets)))
        must_learn_all = len(distinct(self.groups)) <= 16 and len(targets) <= 64
        outcomes = []
        for ridge, leave_out in ridge_path(problem, RIDGES):
            misses = must_learn_all and (leave_out.fitted().argmax(axis=1) != self.labels).any()
            scores = leave_out.held_out(self.groups)
            shortfalls = np.maximum(np.where(targets, 1 - scores, scores), 0)[self.testable]
            outcomes.append((bool(misses), float(np.mean(shortfalls**2)), ridge))
        return min(outcomes)[2]


def _limits(
    name: int, counts: Array, prior: float, known: Cues, near_stranger: float
) -> tuple[float, float]:
    """Return a name's limits on distance and doubt.

    Few strangers have less doubt than `near_stranger`.
    """
    names, count = len(counts), counts[name]
    strict = 1.1 * prior
    if len(known.labels) > 2:
        strict = min(strict, 1.3 * known.doubts.max())
    if names > 1:
        trust = names**2 / (names**2 + 100)
        strict = min(
            near_stranger * (1 - 1 / (names + 3)), strict ** (1 - trust) * near_stranger**trust
        )

    pooled = (count / 2 <= counts[known.labels]) & (counts[known.labels] <= 2 * count)
    own = known.labels == name
    doubts = known.doubts[own if own.sum() >= 100 else pooled]
    refused = 0.03 + 5 / count**2 + 0.5 / max(len(doubts), 1e-9)
    if refused >= 1:
        return strict, strict
    limit = max(strict, quantile(doubts, 1 - refused))
    if count < 8:
        return limit, limit
    if (
        near_stranger > doubts.max()
    ):  # The limit goes into the gap between known cues and strangers.
        limit = max(limit, min(1.3 * doubts.max(), (doubts.max() * near_stranger) ** 0.5))
        return limit, limit
    return max(strict, quantile(known.distances[pooled], 1 - 0.045)), limit


def _have_two_tones(pictures: Array) -> bool:
    """Say whether most pictures are nearly all in their darkest and lightest grey, as text is."""
    levels = grey(even_sample(pictures, 50)).astype(np.float32)
    darkest = levels.min(axis=(1, 2), keepdims=True)
    lightest = levels.max(axis=(1, 2), keepdims=True)
    near_an_end = np.minimum(levels - darkest, lightest - levels) <= 0.15 * (lightest - darkest)
    return bool(np.mean(near_an_end.mean(axis=(1, 2)) > 0.85) > 0.5)
