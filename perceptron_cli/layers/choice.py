"""Choose a fixed layer and a ridge by how left-out examples fare."""

from collections.abc import Sequence
from typing import NamedTuple

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.ridge import choose_ridge
from perceptron_cli.layers.layer import FixedLayer

CLOSE = 1.3  # times the least loss: with more examples, such a layer might yet win


class Sample(NamedTuple):
    """Some examples. Those of one group are left out together."""

    inputs: Array
    labels: Array
    groups: Array
    weights: Array


class Trial(NamedTuple):
    loss: float
    mistakes: float
    layer: FixedLayer
    ridge: float
    features: Array  # of the sample


def tried(layers: Sequence[FixedLayer], sample: Sample) -> list[Trial]:
    """Return the best layer of each kind that did well, with its best ridge, the winner first."""
    best: dict[str, Trial] = {}
    for layer in layers:
        features = layer.run(sample.inputs)
        ridge, (loss, mistakes) = choose_ridge(features, *sample[1:])
        loss *= 1 + 10 / len(features) if best else 1  # the first is only beaten by more than luck
        if layer.kind not in best or loss < best[layer.kind].loss:
            best[layer.kind] = Trial(loss, mistakes, layer, ridge, features)
        if not mistakes and layer.recognises:  # another could do no better, but by luck
            break
    trials = sorted(best.values(), key=lambda trial: trial.loss)
    return [trial for trial in trials if trial.loss <= CLOSE * trials[0].loss]
