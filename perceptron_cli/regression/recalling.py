"""The work of `recall` for a model of numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from perceptron_cli.errors import BadCue, InputError, listing
from perceptron_cli.inputs.columns import value_spans
from perceptron_cli.listener import Listener
from perceptron_cli.model.reasons import reasons
from perceptron_cli.read.cues import Cues
from perceptron_cli.recalling import RecallOptions, prepared_cues
from perceptron_cli.regression.regressor import Regressor
from perceptron_cli.write.answer_writer import EstimatedBatch


def estimate_batches(
    model: Regressor, cues: Any, options: RecallOptions, listener: Listener
) -> Iterator[EstimatedBatch | BadCue]:
    """Yield each source's estimates, or an error if it cannot be read."""
    options.check()
    refuse_options_for_names(
        raw=options.policy.raw, threshold=options.policy.threshold is not None, top=options.top
    )
    for read in prepared_cues(model, cues, options, listener):
        if isinstance(read, BadCue):
            yield read
            continue
        _note_extrapolation(model, read, listener)
        estimates = model.estimates(read.values, read.origins)
        if options.explain:
            because = reasons(model.encoding, read.values, model.predict_from_inputs)
            pairs = zip(estimates, because, strict=True)
            estimates = [estimate._replace(because=own) for estimate, own in pairs]
        yield EstimatedBatch(read, estimates)


def _note_extrapolation(model: Regressor, cues: Cues, listener: Listener) -> None:
    is_beyond = model.beyond_stored(cues.values) > 0
    if not is_beyond.any():
        return
    rows = [cues.origins[row] for row in np.flatnonzero(is_beyond.any(axis=1)).tolist()]
    columns = model.encoding.columns
    titles = [
        column.name
        for column, span in zip(columns, value_spans(columns), strict=True)
        if is_beyond[:, span].any()
    ]
    listener.note(
        f"In {listing(rows, 3)}, {listing(titles, 3)} lies beyond the stored values. "
        "The answer is less sure there, so its range is wider."
    )


def refuse_options_for_names(**given: object) -> None:
    for option, value in given.items():
        if value:
            raise InputError(
                f"--{option.replace('_', '-')} is for names, and this model predicts a number."
            )
