"""Undo damage to a cue before the network sees it: shifts, light, covers and speckle."""

from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from perceptron_cli.core.patterns import Array, squared_lengths, to_grey, to_patterns
from perceptron_cli.repair.covers import visible_parts

MOST_UNEXPLAINED = 0.15  # of the cue's structure, for a stored picture to explain it
LEAST_LEAD = 0.5  # ...and it must leave at most half of what the next best picture does
SURE_LEAD = 0.85  # ...or a seventh, beyond chance, where what it leaves is smooth and not speckle
SMOOTH = 0.2
EXACT = 0.01  # left over, speckle included: such a match needs no other support
LEAST_SEEN = 0.2  # of the stored picture's contrast. With more hidden, a match may be luck
FAINTEST = 0.02  # contrast, as a share of the stored picture's
SEARCH_PIXELS = 2000
SHORTLIST = 4


class Match(NamedTuple):
    """A stored picture, laid over the cue. What it leaves is in sums of squares."""

    stored: int
    cue: Array  # (H, W) pattern, shifted onto the stored picture
    visible: Array  # (H, W): False where the cue is covered, or was shifted out of its frame
    shifted: bool
    fitted: float  # what the stored picture accounts for
    structure: float  # what is left, other than speckle
    chance: float  # the standard error of `structure`
    left: float  # all that is left, speckle included
    smoothness: float  # the correlation of what is left from pixel to pixel: 0 for speckle

    def unexplained(self, allowance: float) -> float:
        """Return the share of the cue's structure that is left, with so many standard errors."""
        left = self.structure + allowance * self.chance + 1e-9
        return left / (left + self.fitted)


class Repair(NamedTuple):
    """A cue after repair, and the stored picture that it most resembles."""

    picture: Array
    changed: bool
    stored: int
    explained: bool
    lead: float  # over the next best picture: 1 is beyond doubt, and 0 is a tie


class Repairer:
    """Repairs cues from the stored pictures (M, H, W)."""

    def __init__(self, pictures: Array) -> None:
        self.pictures = pictures
        side = min(pictures.shape[1:])
        self.margin = min(max(4, side // 12), side // 4, 16)  # the largest shift
        self.stride = max(1, isqrt(pictures[0].size // SEARCH_PIXELS))
        self.samples = to_patterns(pictures[:, :: self.stride, :: self.stride], np.float32)
        self.squares = self.samples**2

    def repair(self, cue: Array) -> Repair:
        """Try each idea of what is hidden, and keep the one that leaves the least unexplained."""
        attempts = []
        for visible in visible_parts(cue):
            attempts.append(self._matches(cue, visible))
            if attempts[-1][0].unexplained(2) < 0.002:
                break
        # Hiding pixels makes any match easier, so a mask has to earn its place.
        best, *others = min(
            attempts, key=lambda m: m[0].unexplained(2) / (m[0].visible.mean() + 1e-9)
        )
        stored, left = self.pictures[best.stored], best.unexplained(0.5)
        rival = next(
            (m for m in others if not np.array_equal(self.pictures[m.stored], stored)), None
        )
        lead, sure_lead = (
            1 - best.unexplained(allowance) / (rival.unexplained(allowance) if rival else 1)
            for allowance in (0.5, 2)
        )
        seen = (
            best.visible.any()
            and stored[best.visible].var() * best.visible.mean() >= LEAST_SEEN * stored.var()
        )
        speckle = best.smoothness < SMOOTH or sure_lead > SURE_LEAD
        sound = best.left < EXACT * best.fitted or (bool(seen) and speckle)
        explained = left < MOST_UNEXPLAINED and lead > LEAST_LEAD and sound
        picture, changed = _restore(best, stored)
        return Repair(picture if changed else cue, changed, best.stored, explained, lead)

    def _matches(self, cue: Array, visible: Array) -> list[Match]:
        """Correlate a sample of the pixels at every shift, then judge the leaders on all pixels."""
        cues, masks = (
            sliding_window_view(np.pad(plane, self.margin), cue.shape)
            for plane in (_pattern(cue) * visible, visible.astype(np.float32))
        )
        x, seen = (
            views[:, :, :: self.stride, :: self.stride].reshape(len(views) ** 2, -1)
            for views in (cues, masks)
        )
        count = seen.sum(axis=1, keepdims=True) + 1e-6
        sum_x, sum_y = x.sum(axis=1, keepdims=True), seen @ self.samples.T
        covariance = x @ self.samples.T - sum_x * sum_y / count
        spread_x = squared_lengths(x)[:, None] - sum_x**2 / count
        spread_y = seen @ self.squares.T - sum_y**2 / count
        correlations = covariance / np.sqrt(np.maximum(spread_x * spread_y, 1e-8 * count**2))
        unshifted = len(x) // 2
        correlations[unshifted] += 1e-3  # wins a tie

        matches = []
        for stored in np.argsort(-correlations.max(axis=0))[:SHORTLIST]:
            shift = int(correlations[:, stored].argmax())
            at = divmod(shift, len(cues))
            sums = _sums_of_squares(cues[at], _pattern(self.pictures[stored]), masks[at])
            matches.append(Match(int(stored), cues[at], masks[at] > 0, shift != unshifted, *sums))
        return sorted(matches, key=lambda match: match.unexplained(2))


def _pattern(picture: Array) -> Array:
    return to_patterns(picture, np.float32)


def _fit_light(cue: Array, stored: Array, weights: Array) -> tuple[float, float]:
    """Return the gain and offset of the weighted least-squares fit cue = gain stored + offset."""
    total = float(weights.sum()) + 1e-9
    cue_mean, stored_mean = (float(np.vdot(weights, plane)) / total for plane in (cue, stored))
    centred = weights * (stored - stored_mean)
    gain = float(np.vdot(centred, cue - cue_mean) / (np.vdot(centred, stored - stored_mean) + 1e-6))
    return gain, cue_mean - gain * stored_mean


def _sums_of_squares(
    cue: Array, stored: Array, visible: Array
) -> tuple[float, float, float, float, float]:
    """Return the last five fields of a `Match`.

    Speckle is independent from pixel to pixel, so it drops out of the product of nearby
    residuals, while a real difference does not.
    """
    gain, offset = _fit_light(cue, stored, visible)
    if gain < FAINTEST:
        return 0.0, 0.0, 0.0, 1.0, 1.0
    residuals, count = (cue - gain * stored - offset) * visible, float(visible.sum())
    lag = 1 if min(cue.shape) < 24 else 2  # resizing smears speckle over adjacent pixels

    def product(lag: int) -> float:
        across = np.vdot(residuals[:, lag:], residuals[:, :-lag])
        return float(across + np.vdot(residuals[lag:], residuals[:-lag])) / 2

    fitted = gain**2 * count * float(stored[visible > 0].var())
    left = float(np.vdot(residuals, residuals))
    return fitted, max(product(lag), 0), left / (2 * count) ** 0.5, left, product(1) / (left + 1e-9)


def _restore(match: Match, picture: Array) -> tuple[Array, bool]:
    """Return the cue in the stored picture's light, with its damaged pixels filled from it."""
    stored, visible = _pattern(picture), match.visible
    weights: Array = visible.astype(np.float32)
    for _ in range(12):  # weights of 1 / |residual| lead to the fit of least absolute error
        gain, offset = _fit_light(match.cue, stored, weights)
        errors = np.abs(match.cue - gain * stored - offset)
        weights = visible / np.maximum(errors, 0.004)
    if gain < FAINTEST:
        return picture, False
    # Even under heavy speckle, the best quarter of the pixels shows the size of honest errors.
    quarter = int(visible.sum()) // 4
    sound = visible & (errors <= max(0.05, 10 * np.partition(errors[visible], quarter)[quarter]))
    changed = match.shifted or not sound.all() or abs(gain - 1) + abs(offset) > 0.03
    return to_grey(np.where(sound, (match.cue - offset) / gain, stored)), bool(changed)
