"""Fit a stored picture to a cue, and tell a real difference between them from noise.

Pictures here are patterns (H, W), which run from 1 for black to -1 for white.
"""

from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array

# This keeps an empty mask or a perfect fit from dividing by zero.
EPSILON = 1e-9
# A gain below this is zero or negative but for rounding, so the cue does not show the picture.
MIN_GAIN = 1e-4
# Resizing smears noise over adjacent pixels, so residuals are compared this many pixels apart.
LAG = 2
# In a picture with a shorter side than this, real detail is that fine too, and the lag is 1.
MIN_SIDE_FOR_LAG = 24


class Fit(NamedTuple):
    """How well a stored picture fits a cue. The energies are sums of squares over pixels."""

    explained_energy: float  # what the stored picture accounts for
    residual_energy: float  # all that it leaves, noise included
    structured_energy: float  # the part of the residual that is not noise
    standard_error: float  # of `structured_energy`, if the residual were only noise
    autocorrelation: float  # of the residual between adjacent pixels, which is 0 for noise

    def mismatch(self, standard_errors: float) -> float:
        """Return the share of the cue's structure that is unexplained, from 0 to 1.

        Noise makes the estimate uncertain, so it is raised by so many standard errors.
        """
        unexplained = self.structured_energy + standard_errors * self.standard_error + EPSILON
        return unexplained / (unexplained + self.explained_energy)


NO_FIT = Fit(
    explained_energy=0, residual_energy=1, structured_energy=0, standard_error=0, autocorrelation=1
)


def fit_lighting(cue: Array, stored: Array, weights: Array) -> tuple[float, float]:
    """Return the gain and offset of the weighted least-squares fit cue = gain stored + offset."""
    total_weight = float(weights.sum()) + EPSILON
    cue_mean = float(np.vdot(weights, cue)) / total_weight
    stored_mean = float(np.vdot(weights, stored)) / total_weight
    weighted_stored = weights * (stored - stored_mean)
    covariance = np.vdot(weighted_stored, cue - cue_mean)
    variance = np.vdot(weighted_stored, stored - stored_mean)
    # A flat picture's variance is float32 rounding error, which the small term outweighs.
    gain = float(covariance / (variance + 1e-6))
    return gain, cue_mean - gain * stored_mean


def measure_fit(cue: Array, stored: Array, visible: Array) -> Fit:
    """Fit the lighting on the pixels where `visible` is 1, and analyse the residual there.

    Noise is independent from pixel to pixel, so it cancels in the residual's autocovariance.
    A real difference between the pictures does not.
    """
    gain, offset = fit_lighting(cue, stored, visible)
    if gain < MIN_GAIN:
        return NO_FIT
    residual = (cue - gain * stored - offset) * visible
    residual_energy = float(np.vdot(residual, residual))
    pixels = float(visible.sum())
    lag = LAG if min(cue.shape) >= MIN_SIDE_FOR_LAG else 1
    return Fit(
        explained_energy=gain**2 * pixels * float(stored[visible > 0].var()),
        residual_energy=residual_energy,
        structured_energy=max(_autocovariance(residual, lag), 0),
        standard_error=residual_energy / (2 * pixels) ** 0.5,
        autocorrelation=_autocovariance(residual, 1) / (residual_energy + EPSILON),
    )


def _autocovariance(residual: Array, lag: int) -> float:
    """Sum the products of residuals `lag` pixels apart, and average the two directions."""
    horizontal = np.vdot(residual[:, lag:], residual[:, :-lag])
    vertical = np.vdot(residual[lag:], residual[:-lag])
    return float(horizontal + vertical) / 2
