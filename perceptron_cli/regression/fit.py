"""From rows with a number each to a model of that number."""

import numpy as np

from perceptron_cli.core.activations import LINEAR, Activation, Coding
from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Measurements
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Settings
from perceptron_cli.model.targets import NameUnits
from perceptron_cli.recogniser.task import Task
from perceptron_cli.regression.ranges import fit_margins
from perceptron_cli.regression.regressor import Errors, Regressor
from perceptron_cli.regression.solving import solve

FEWEST_ROWS = 3  # With fewer, no row can be held out from a line through the others.
FEWEST_TOTALLED = 5  # Among fewer numbers, the last may well be the others' sum by chance.


def fit_regressor(
    rows: Measurements,
    settings: Settings,
    activation: Activation | None,
    start: Model | None,
    listener: Listener,
) -> Regressor:
    """Return a model of the rows' numbers. Training goes on from `start` if there is one."""
    assert isinstance(rows.encoding, Table)
    _check(rows, settings, activation)
    if _ends_with_total(rows):
        listener.note(
            f"{rows.names[0]} in {rows.origins[-1]} is the sum of the rows above. If that row is a "
            "total, delete it and store again, because it spoils the predictions."
        )
    if asked := settings.hidden_option.fixed:
        asked.check_takes(rows.encoding.shape)
    task = Task(rows, settings, listener)
    deviation = float(rows.numbers.std())
    coding = start.coding if start else Coding(1 / deviation, -rows.numbers.mean() / deviation)
    standard_scores = coding.encode(rows.numbers)
    if settings.learns:
        from perceptron_cli.regression.training import learn

        fitted = learn(task, standard_scores, start)
    else:
        fitted = solve(task, standard_scores)

    predicted, true = coding.decode(fitted.held_out), rows.numbers[fitted.held_out_rows]
    return Regressor(
        encoding=rows.encoding,
        fixed=fitted.layer,
        network=fitted.network,
        coding=Coding(float(coding.scale), float(coding.offset)),
        targets=NameUnits(1),
        names=rows.names,
        counts=[len(rows.numbers)],
        settings=settings,
        outcome=fitted.outcome,
        data=rows,
        held_out=Errors.of(predicted, true),
        margins=fit_margins(coding.decode(fitted.expected), true),
    )


def _ends_with_total(rows: Measurements) -> bool:
    """Say whether the last number is the sum of the others, as at the foot of many worksheets."""
    above, last = rows.numbers[:-1], rows.numbers[-1]
    # Numbers that were centred on 0 may add up by chance too, but not to more than any of them.
    if len(above) < FEWEST_TOTALLED or abs(last) <= np.abs(above).max():
        return False
    return bool(np.isclose(last, above.sum(), rtol=1e-4, atol=0))  # A total may be rounded.


def _check(rows: Measurements, settings: Settings, activation: Activation | None) -> None:
    if settings.rule == "hebb" or settings.balance:
        raise InputError("--rule hebb and --balance are for names, and this label is a number.")
    if activation not in (None, LINEAR):
        raise InputError("A number needs a linear output unit, so leave out --activation.")
    if len(rows.numbers) < FEWEST_ROWS:
        raise InputError(f"Predicting {rows.names[0]} needs at least {FEWEST_ROWS} rows.")
    if not np.ptp(rows.numbers):
        raise InputError(
            f"Every row has {rows.numbers[0]:g} as {rows.names[0]}, so there is nothing to predict."
        )
