"""Decide whether patterns are linearly separable, so that hopeless training can say so."""

import numpy as np

from perceptron_cli.core.features import Features
from perceptron_cli.core.patterns import Array, to_patterns

# The budget for a proof, counted as M min(M, N)^2 over all the units tried. It is about a second.
PROOF_WORK = 4 * 10**8
# Each unit costs a run of Newton's method, however small, so only this many are tried.
MOST_UNITS_TRIED = 64
# Up to 2N random patterns in N dimensions are usually separable (Cover's theorem), so a sample
# needs clearly more rows than that to be worth trying.
FEWEST_ROWS_PER_DIMENSION = 3
# Reducing wide patterns by QR is done once, and not at each Newton step, so it counts this many
# times less in the budget.
QR_DISCOUNT = 10

# Newton's method usually needs far fewer steps. After this many, the question is left undecided.
NEWTON_STEPS = 100
# The line search stops halving the step at this length.
SHORTEST_STEP = 1e-9
# A margin above this is really positive, and no artefact of rounding.
CLEAR_MARGIN = 1e-6
# For rows of unit length, anything smaller than this is taken for rounding error.
ROUNDING = 1e-12


def separable(patterns: Array, signs: Array) -> bool | None:
    """Say whether some w has sign(w . x) = z for all patterns, or None if that stays undecided.

    patterns x: (M, N). signs z: (M,), each -1 or +1.

    Newton's method minimises the squared hinge loss, the sum of r^2 with r = max(0, 1 - z w . x).
    Either answer rests on a certificate. For True, it is w. For False, it is slacks r >= 0 for
    which the sum of r z x vanishes. The sum of r z (w . x) is then zero for every w, so its terms
    cannot all be positive.
    """
    rows = patterns * signs[:, None]
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    rows = rows / np.maximum(lengths, 1e-300)  # A row of zeros stays as it is.
    damping = ROUNDING * np.eye(rows.shape[1])  # This keeps the Hessian invertible.

    # The weights themselves are never needed, only the margins z w . x that they give.
    margins = np.zeros(len(rows))
    for _ in range(NEWTON_STEPS):
        if margins.min() > CLEAR_MARGIN:
            return True
        slacks = np.maximum(1 - margins, 0)
        negative_gradient = slacks @ rows
        if np.linalg.norm(negative_gradient) <= ROUNDING * slacks.sum():
            return False
        active_rows = rows[margins < 1]
        hessian = active_rows.T @ active_rows + damping
        margin_change = rows @ np.linalg.solve(hessian, negative_gradient)
        margins += _step_length(margins, margin_change) * margin_change
    return None


def _step_length(margins: Array, margin_change: Array) -> float:
    """Halve the Newton step until the loss no longer rises."""
    highest_loss = _squared_hinge_loss(margins) * (1 + ROUNDING)
    step = 1.0
    while step > SHORTEST_STEP:
        if _squared_hinge_loss(margins + step * margin_change) <= highest_loss:
            break
        step /= 2
    return step


def _squared_hinge_loss(margins: Array) -> float:
    slacks = np.maximum(1 - margins, 0)
    return float(slacks @ slacks)


def signs_not_separable(features: Features, targets: Array) -> bool:
    """Try to prove that some threshold unit with no bias can never give all its targets.

    targets: (M, K), a column for each unit. False means only that no proof was found.
    """
    sample = _affordable_sample(features, np.arange(len(features)), copies=1, bias=False)
    if sample is None:
        return False
    rows, patterns = sample
    work_per_unit = patterns.size * patterns.shape[1] + 1
    units_to_try = min(MOST_UNITS_TRIED, max(1, PROOF_WORK // work_per_unit))
    signs_by_unit = np.sign(targets[rows, :units_to_try]).T
    return any(separable(patterns, signs) is False for signs in signs_by_unit)


def names_not_separable(features: Features, labels: Array, rows: Array) -> bool:
    """Try to prove that no linear classifier with a bias gets all these rows right.

    Kesler's construction makes this a question about one unit, whose weights are those of all the
    classes in a row. Each example x and each wrong class give it a pattern, with +x in the place
    of the right class and -x in that of the wrong one. False means only that no proof was found.
    """
    classes = int(labels.max()) + 1
    if classes == 1:
        return False
    sample = _affordable_sample(features, rows, copies=classes - 1, bias=True)
    if sample is None:
        return False
    rows, patterns = sample
    labels = labels[rows]

    # Only differences between scores matter, so the first class's weights may stay at zero.
    class_places = np.eye(classes)[:, 1:]
    examples, wrong_classes = np.nonzero(labels[:, None] != np.arange(classes))
    signs = class_places[labels[examples]] - class_places[wrong_classes]  # (M (C - 1), C - 1)
    kesler_patterns = signs[:, :, None] * patterns[examples, None, :]
    kesler_patterns = kesler_patterns.reshape(len(examples), -1)
    return separable(kesler_patterns, np.ones(len(examples))) is False


def _affordable_sample(
    features: Features, rows: Array, copies: int, bias: bool
) -> tuple[Array, Array] | None:
    """Return as many of the rows as the budget allows, and their patterns. None means too few.

    If a sample is not separable, neither is the whole. The caller will multiply both the number of
    patterns and their width by `copies`, which multiplies the work by its cube.
    """
    budget = PROOF_WORK // copies**3
    count = len(rows)
    width = features.width + 1 if bias else features.width
    rank = min(count, width)
    if count * rank * max(rank, width / QR_DISCOUNT) > budget:
        count = budget // width**2
        if count < FEWEST_ROWS_PER_DIMENSION * width:
            return None

    rows = np.random.default_rng(0).permutation(rows)[:count]
    patterns = to_patterns(features[rows])
    if bias:
        patterns = np.hstack([patterns, np.ones((count, 1))])
    if width > count:
        # With X^T = Q R, the rows of R^T have the same dot products, in only M dimensions.
        patterns = np.transpose(np.linalg.qr(patterns.T, mode="r"))
    return rows, patterns
