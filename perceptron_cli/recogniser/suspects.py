"""Find the examples that look misfiled."""

import numpy as np

from perceptron_cli.core.probabilities import Calibration
from perceptron_cli.inputs.dataset import Dataset
from perceptron_cli.model.outcome import Suspect
from perceptron_cli.recogniser.held_out import HeldOut

# The other name must be more likely than not, and this many times as likely as the example's own.
LEAST_ODDS = 10


def find_suspects(held_out: HeldOut, calibration: Calibration, examples: Dataset) -> list[Suspect]:
    """Return the held-out examples that confidently get another name, the surest first."""
    if not len(held_out.rows):
        return []
    probabilities = calibration.probabilities(held_out.scores)
    best = probabilities.max(axis=1)
    own = probabilities[np.arange(len(best)), held_out.labels]
    is_suspect = (best > 0.5) & (best >= LEAST_ODDS * own)
    if examples.faces:  # A photo with no face has been listed already.
        is_suspect &= examples.faces.found[held_out.rows]
    places = np.flatnonzero(is_suspect)
    return [
        Suspect(
            example=str(examples.origins[held_out.rows[place]]),
            name=examples.names[held_out.labels[place]],
            predicted=examples.names[probabilities[place].argmax()],
        )
        for place in places[np.argsort(own[places], kind="stable")]
    ]
