"""Decide whether one threshold unit can give every pattern its sign."""

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, to_patterns

PROOF_WORK = 4 * 10**8  # M min(M, N)^2, over all units tried: about a second


def separable(patterns: Array, signs: Array) -> bool | None:
    """Say whether some w has sign(w . x) = z for all patterns x (M, N), or None if undecided.

    Newton's method minimises the sum of max(0, 1 - z w . x)^2. Either answer rests on a witness:
    such a w, or shortfalls r >= 0 for which the sum of r z x vanishes. Then the sum of
    r z (w . x) is zero for every w, so its terms cannot all be positive.
    """
    rows = patterns * signs[:, None]
    rows = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)
    damping = 1e-12 * np.eye(rows.shape[1])
    margins = np.zeros(len(rows))
    for _ in range(100):
        if margins.min() > 1e-6:
            return True
        shortfalls = np.maximum(1 - margins, 0)
        descent = shortfalls @ rows
        if np.linalg.norm(descent) <= 1e-12 * shortfalls.sum():
            return False
        short = rows[margins < 1]
        change = rows @ np.linalg.solve(short.T @ short + damping, descent)
        loss, stride = shortfalls @ shortfalls, 1.0
        while stride > 1e-9 and _loss(margins + stride * change) > loss * (1 + 1e-12):
            stride /= 2
        margins += stride * change
    return None


def shown_not_separable(features: Features, targets: Array, labels: Array, bias: bool) -> bool:
    """Look for a unit that no weights can satisfy. A proof on part of the data is a proof."""
    count, width = len(features), features.width
    side = min(count, width)
    if count * side * max(side, width / 10) > PROOF_WORK:
        count = PROOF_WORK // width**2
        if count < 3 * width:
            return False
    rows = np.random.default_rng(0).permutation(len(features))[:count]
    patterns = np.hstack([to_patterns(features[rows]), np.ones((count, int(bias)))])
    if patterns.shape[1] > count:  # keep the same overlaps, in M dimensions
        patterns = np.transpose(np.linalg.qr(patterns.T, mode="r"))
    tries = min(64, max(1, PROOF_WORK // (count * patterns.shape[1] ** 2)))
    units = np.sign(targets[labels[rows], :tries]).T
    return any(separable(patterns, signs) is False for signs in units)


def _loss(margins: Array) -> float:
    shortfalls = np.maximum(1 - margins, 0)
    return float(shortfalls @ shortfalls)
