"""The work of `recall` for a model of numbers."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

import numpy as np

from perceptron_cli.errors import BadCue, InputError, listing
from perceptron_cli.inputs.speckle import speckle
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.reasons import reasons
from perceptron_cli.read.cues import Cues, read_cues
from perceptron_cli.read.objects import each_cue, given
from perceptron_cli.recalling import RecallOptions
from perceptron_cli.regression.regressor import Estimate, Regressor


def estimate_batches(
    model: Regressor, cues: Any, options: RecallOptions, listener: Listener
) -> Iterator[tuple[Cues, list[Estimate]] | BadCue]:
    """Yield each source's estimates, or an error if it cannot be read."""
    options.check()
    refuse_options_for_names(**options.policy._asdict(), top=options.top)
    rng = np.random.default_rng(options.seed)
    sources = [given(cue) for cue in each_cue(cues)]
    for read in read_cues(sources, model, options.table, listener):
        if isinstance(read, BadCue):
            yield read
            continue
        values = read.values
        _note_extrapolation(model, read, listener)
        if options.noise:
            values = speckle(values, options.noise, model.encoding.extremes(), rng)
        estimates = model.estimates(values, read.origins)
        if options.explain and isinstance(model.encoding, Table):
            pairs = zip(estimates, reasons(model.encoding, values, model.predict), strict=True)
            estimates = [estimate._replace(because=own) for estimate, own in pairs]
        yield read, estimates


def _note_extrapolation(model: Regressor, cues: Cues, listener: Listener) -> None:
    beyond = model.are_beyond_stored(cues.values)
    if beyond.any() and isinstance(model.encoding, Table):
        rows = [cues.origins[row] for row in np.flatnonzero(beyond.any(axis=1)).tolist()]
        titles = [
            column.name
            for column in compress(model.encoding.columns, np.count_nonzero(beyond, axis=0))
        ]
        listener.note(
            f"In {listing(rows, 3)}, {listing(titles, 3)} lies beyond the stored values. "
            "The true number may then be far outside the range."
        )


def refuse_options_for_names(**options: object) -> None:
    for option, value in options.items():
        if value or isinstance(value, float):  # A threshold of 0 counts as given.
            raise InputError(
                f"--{option.replace('_', '-')} is for names, and this model predicts a number."
            )
