"""What `train --resume` takes over from the model that it goes on from."""

from perceptron_cli.errors import InputError
from perceptron_cli.inputs.dataset import Dataset, Pairs
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Settings


def resumed_settings(start: Model, asked: Settings) -> Settings:
    """Return the settings of the new run, or refuse those that the weights cannot go on with."""
    old = start.settings
    if not old.learns:
        raise InputError("--resume goes on from `train`, and this model was made by `store`.")
    same_hidden = asked.hidden in (None, old.hidden, start.hidden)
    if not same_hidden or asked.hold_out not in (None, old.hold_out):
        raise InputError("--resume keeps the --hidden and --hold-out of the model.")
    if old.hold_out and asked.seed != old.seed:
        raise InputError("--resume with another --seed would keep back examples that were learned.")
    in_colour = isinstance(start.encoding, Pictures) and start.encoding.in_colour
    if asked.colour not in (None, in_colour):
        raise InputError("--resume keeps the --colour or --grey of the model.")
    return asked._replace(
        hidden=old.hidden,
        hold_out=old.hold_out,
        rate=asked.rate or old.rate,
        balance=asked.balance or old.balance,
    )


def check_same_names(start: Model, data: Dataset) -> None:
    if start.job == "numbers":
        return
    same_job = isinstance(data, Pairs) == (start.job == "pairs")
    if same_job and start.targets.are_numbers:  # The names are only row numbers.
        return
    if not same_job or list(data.names) != list(start.names):
        raise InputError("--resume needs the same names as the model has.")
