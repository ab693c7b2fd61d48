"""Does a simpler form of the pictures lose what tells their names apart?

Held-out error cannot show that for a name with only one picture, so the pictures are compared.
"""

import math

import numpy as np

from perceptron_cli.core.patterns import Array, overlaps
from perceptron_cli.inputs.labels import ranks_within_name

LEAST_KEPT = 0.02  # A direction is lost if less than this share of its variance remains.
# These keep the comparison quick.
MOST_NAMES = 1000
MOST_VALUES = 12_000  # of one picture


def loses_distinctions(simpler: Array, pictures: Array, labels: Array) -> bool:
    """Say whether the names' first pictures span fewer dimensions in their `simpler` form.

    That is so where two names become alike, such as flags of the same greys. It is also so where
    one becomes a mix of others, which linear units cannot tell apart either.
    """
    firsts = np.flatnonzero(ranks_within_name(labels, np.arange(len(labels))) == 0)[:MOST_NAMES]
    before = _spectrum(pictures[firsts])
    after = _spectrum(simpler[firsts])
    return bool((after + 1e-6 < LEAST_KEPT * before).any())


def _spectrum(pictures: Array) -> Array:
    """Return the eigenvalues of the overlap matrix Q, in rising order."""
    step = math.isqrt(3 * math.prod(pictures.shape[1:3]) // MOST_VALUES) + 1
    thinned = np.ascontiguousarray(pictures[:, ::step, ::step])
    return np.linalg.eigvalsh(overlaps(thinned, thinned) / thinned[0].size)
