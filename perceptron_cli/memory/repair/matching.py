"""Repair a cue by template matching: undo shifts, lighting, occlusion and noise.

For each guess at what is occluded, the visible pixels are correlated with every stored picture at
every shift. The best match gives the shift and the lighting, and fills in the damaged pixels.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from perceptron_cli.core.patterns import Array, squared_lengths, to_grey, to_patterns
from perceptron_cli.memory.repair.covers import visible_parts
from perceptron_cli.memory.repair.residuals import EPSILON, MIN_GAIN, Fit, fit_lighting, measure_fit

# The search covers shifts of this share of the shorter side, which allows for a careless crop.
SHIFT_SHARE = 1 / 12
# In pixels, it covers at least the first of these. The second bounds its quadratic cost.
MIN_SHIFT, MAX_SHIFT = 4, 16
# The search samples about this many pixels, which is enough to rank the stored pictures.
SEARCH_PIXELS = 2000
# So many of the best-correlated pictures are then measured on all pixels.
SHORTLIST = 4
# Correlations closer than this are a tie, because they differ only by rounding.
TIE_BREAK = 1e-3

# Candidates are ranked with this many standard errors added, so that none wins by lucky noise.
CAUTIOUS = 2
# The winner is judged with only this many, or no match under heavy noise would be accepted.
LENIENT = 0.5
# No other mask can usefully improve on a mismatch below this, so the rest are skipped for speed.
PERFECT_MISMATCH = 0.002

# An accepted match leaves at most this share of the cue's structure unexplained.
MAX_MISMATCH = 0.15
# It also has this lead over the runner-up, or the damage may have hidden what tells them apart.
MIN_LEAD = 0.5
# A residual below this share of the explained energy shows a copy, however little is visible.
EXACT_RESIDUAL = 0.01
# Any other match must see this share of the stored picture's variance, or it may be luck.
MIN_VISIBLE_VARIANCE = 0.2
# A residual with less autocorrelation than this is noise. One with more may show a look-alike.
MAX_NOISE_AUTOCORRELATION = 0.2
# Blur and resized noise leave a correlated residual too. They are accepted with this lead.
DECISIVE_LEAD = 0.85

# So many rounds of reweighting bring the lighting close to the fit of least absolute error.
REWEIGHTING_ROUNDS = 12
# Errors below this, which is half a grey level, are rounding and all get the same weight.
ROUNDING_ERROR = 0.004
# An error below this, about six grey levels, never makes a pixel an outlier.
MIN_OUTLIER_ERROR = 0.05
# An outlier also exceeds this many times the lower quartile of the errors. Even under heavy noise,
# that quartile belongs to undamaged pixels.
OUTLIER_QUARTILES = 10
# If gain and offset together change by less than this, the cue is not reported as relit.
LIGHTING_TOLERANCE = 0.03


class Match(NamedTuple):
    """A cue, aligned with one stored picture."""

    stored: int  # the index of the stored picture
    cue: Array  # (H, W): the cue as a pattern, shifted onto the stored picture
    visible: Array  # (H, W): False where the cue is occluded, or was shifted out of its frame
    shifted: bool
    fit: Fit


class Repair(NamedTuple):
    """A cue after repair, and the stored picture that it most resembles."""

    picture: Array
    changed: bool  # whether `picture` differs from the cue
    stored: int  # the index of the stored picture
    explained: bool  # whether the cue is accepted as a damaged copy of that picture
    lead: float  # over the next best picture: 1 is beyond doubt, and 0 is a tie


class Repairer:
    """Repairs cues from the stored grey pictures (M, H, W)."""

    def __init__(self, pictures: Array) -> None:
        self.pictures = pictures
        side = min(pictures.shape[1:])
        shift = min(max(int(SHIFT_SHARE * side), MIN_SHIFT), MAX_SHIFT)
        # Most of a tiny picture must stay in the frame.
        self.max_shift = min(shift, side // 4)
        self.stride = max(1, isqrt(pictures[0].size // SEARCH_PIXELS))
        self.samples = to_patterns(pictures[:, :: self.stride, :: self.stride], np.float32)
        self.squared_samples = self.samples**2

    def repair(self, cue: Array) -> Repair:
        """Match a grey cue (H, W) with the stored pictures, and restore it from the best one."""
        best, *others = self._matches_under_best_mask(cue)
        stored = self.pictures[best.stored]
        # A second copy of the same picture is no rival.
        rivals = [m for m in others if not np.array_equal(self.pictures[m.stored], stored)]
        runner_up = rivals[0] if rivals else None
        restored = _restore(best, stored)
        return Repair(
            picture=cue if restored is None else restored,
            changed=restored is not None,
            stored=best.stored,
            explained=_is_accepted(best, runner_up, stored),
            lead=_lead(best, runner_up, LENIENT),
        )

    def _matches_under_best_mask(self, cue: Array) -> list[Match]:
        """Try each occlusion mask, and return the matches of the one that fits best."""
        attempts = []
        for visible in visible_parts(cue):
            matches = self._matches(cue, visible)
            attempts.append(matches)
            if matches[0].fit.mismatch(CAUTIOUS) < PERFECT_MISMATCH:
                break
        return min(attempts, key=lambda matches: _mask_cost(matches[0]))

    def _matches(self, cue: Array, visible: Array) -> list[Match]:
        """Return the shortlisted pictures, each at its best shift, with the best fit first."""
        shifted_cues = self._all_shifts(_pattern(cue) * visible)
        shifted_masks = self._all_shifts(visible.astype(np.float32))
        correlations = self._correlations(shifted_cues, shifted_masks)
        no_shift = len(correlations) // 2
        # Stripes match equally well at many shifts, so leaving the cue in place wins a tie.
        correlations[no_shift] += TIE_BREAK

        matches = []
        for stored in np.argsort(-correlations.max(axis=0))[:SHORTLIST]:
            shift = int(correlations[:, stored].argmax())
            row, column = divmod(shift, len(shifted_cues))
            aligned, mask = shifted_cues[row, column], shifted_masks[row, column]
            fit = measure_fit(aligned, _pattern(self.pictures[stored]), mask)
            matches.append(Match(int(stored), aligned, mask > 0, shift != no_shift, fit))
        return sorted(matches, key=lambda match: match.fit.mismatch(CAUTIOUS))

    def _all_shifts(self, plane: Array) -> Array:
        """Return a view (S, S, H, W) of a plane at every shift, with zeros shifted in."""
        return sliding_window_view(np.pad(plane, self.max_shift), plane.shape)

    def _correlations(self, shifted_cues: Array, shifted_masks: Array) -> Array:
        """Return the masked normalised cross-correlation (S * S, M) of each shift and picture."""
        shifts = len(shifted_cues) ** 2
        cues = shifted_cues[:, :, :: self.stride, :: self.stride].reshape(shifts, -1)
        masks = shifted_masks[:, :, :: self.stride, :: self.stride].reshape(shifts, -1)

        # The small terms keep an empty mask or a flat picture from dividing by zero.
        pixels = masks.sum(axis=1, keepdims=True) + 1e-6
        cue_sums = cues.sum(axis=1, keepdims=True)
        stored_sums = masks @ self.samples.T
        covariances = cues @ self.samples.T - cue_sums * stored_sums / pixels
        cue_variances = squared_lengths(cues)[:, None] - cue_sums**2 / pixels
        stored_variances = masks @ self.squared_samples.T - stored_sums**2 / pixels
        norms = np.sqrt(np.maximum(cue_variances * stored_variances, 1e-8 * pixels**2))
        return np.asarray(covariances / norms)


def _pattern(picture: Array) -> Array:
    return to_patterns(picture, np.float32)


def _mask_cost(match: Match) -> float:
    """Hiding pixels makes any match easier, so the mismatch is divided by the visible share."""
    return match.fit.mismatch(CAUTIOUS) / (float(match.visible.mean()) + EPSILON)


def _lead(best: Match, runner_up: Match | None, standard_errors: float) -> float:
    """Return 1 - the ratio of the two mismatches. A missing runner-up explains nothing."""
    runner_up_mismatch = runner_up.fit.mismatch(standard_errors) if runner_up else 1
    return 1 - best.fit.mismatch(standard_errors) / runner_up_mismatch


def _is_accepted(best: Match, runner_up: Match | None, stored: Array) -> bool:
    """Say whether the cue is a damaged copy of the stored picture, and not a stranger."""
    if best.fit.mismatch(LENIENT) >= MAX_MISMATCH:
        return False
    if _lead(best, runner_up, LENIENT) <= MIN_LEAD:
        return False
    if best.fit.residual_energy < EXACT_RESIDUAL * best.fit.explained_energy:
        return True
    visible_variance = stored[best.visible].var() * best.visible.mean()
    if visible_variance < MIN_VISIBLE_VARIANCE * stored.var():
        return False
    if best.fit.autocorrelation < MAX_NOISE_AUTOCORRELATION:
        return True
    return _lead(best, runner_up, CAUTIOUS) > DECISIVE_LEAD


def _restore(match: Match, picture: Array) -> Array | None:
    """Return the cue in the stored picture's lighting, with its damaged pixels filled from it.

    Return None if the cue needs no change, or does not show the picture at all.
    """
    stored = _pattern(picture)
    # Iteratively reweighted least squares keeps damage that the mask missed out of the lighting.
    weights: Array = match.visible.astype(np.float32)
    for _ in range(REWEIGHTING_ROUNDS):
        gain, offset = fit_lighting(match.cue, stored, weights)
        errors = np.abs(match.cue - gain * stored - offset)
        weights = match.visible / np.maximum(errors, ROUNDING_ERROR)
    if gain < MIN_GAIN:
        return None

    visible_errors = errors[match.visible]
    quarter = len(visible_errors) // 4
    lower_quartile = np.partition(visible_errors, quarter)[quarter]
    outlier_error = max(MIN_OUTLIER_ERROR, OUTLIER_QUARTILES * lower_quartile)
    intact = match.visible & (errors <= outlier_error)

    relit = abs(gain - 1) + abs(offset) > LIGHTING_TOLERANCE
    if intact.all() and not match.shifted and not relit:
        return None
    return to_grey(np.where(intact, (match.cue - offset) / gain, stored))
