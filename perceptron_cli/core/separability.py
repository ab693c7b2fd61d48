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


def signs_not_separable(features: Features, targets: Array) -> bool:
    """Look for a unit with no bias that no weights can give its signs, a column of `targets`."""
    rows, patterns = _affordable(features, np.arange(len(features)), 1, bias=False)
    tries = min(64, max(1, PROOF_WORK // (patterns.size * patterns.shape[1] + 1))) * bool(len(rows))
    return any(separable(patterns, signs) is False for signs in np.sign(targets[rows, :tries]).T)


def names_not_separable(features: Features, labels: Array, rows: Array) -> bool:
    """Try to show that no units with a bias can make each example's own unit the highest.

    By Kesler's construction, that is one unit over all the weights, with a pattern for each
    example and each rival name.
    """
    names = int(labels.max()) + 1
    rows, patterns = _affordable(features, rows, names - 1, bias=True)
    if not len(rows):
        return False
    units = np.eye(names)[:, 1:]  # only differences matter, so the first unit may stay at zero
    examples, rivals = np.nonzero(labels[rows, None] != np.arange(names))
    wide = (units[labels[rows][examples]] - units[rivals])[:, :, None] * patterns[examples, None]
    return separable(wide.reshape(len(wide), -1), np.ones(len(wide))) is False


def _affordable(features: Features, rows: Array, copies: int, bias: bool) -> tuple[Array, Array]:
    """Return as many rows as can be tried `copies` times over, if any, and their patterns.

    A proof on part of the data is a proof, but with too few rows there is none to find.
    """
    count, width, work = len(rows), features.width + bias, PROOF_WORK // max(1, copies) ** 3
    if count * min(count, width) * max(min(count, width), width / 10) > work:
        count = work // width**2
        if count < 3 * width:
            return rows[:0], np.zeros((0, 0))
    rows = np.random.default_rng(0).permutation(rows)[:count]
    patterns = np.hstack([to_patterns(features[rows]), np.ones((count, int(bias)))])
    if width > count:  # keep the same overlaps, in M dimensions
        patterns = np.transpose(np.linalg.qr(patterns.T, mode="r"))
    return rows[: count * bool(copies)], patterns


def _loss(margins: Array) -> float:
    shortfalls = np.maximum(1 - margins, 0)
    return float(shortfalls @ shortfalls)
