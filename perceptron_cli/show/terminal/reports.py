"""Tell the user what `store`, `train`, `add` or `forget` made, and what to try if it fell short."""

import math
from pathlib import Path

import numpy as np

from perceptron_cli.core.activations import BUILT_IN
from perceptron_cli.core.exact import mid_grey
from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import is_colour
from perceptron_cli.errors import counted, listing
from perceptron_cli.inputs.photos import look_photographed
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.memory.memory import Memory
from perceptron_cli.model.model import Model
from perceptron_cli.regression.regressor import Regressor
from perceptron_cli.show.terminal import models
from perceptron_cli.show.terminal.output import Facts, Reporter, facts, on_terminal, record

# Running the examples again takes time, so a plain report does it only for so many, and only if it
# has no held-out figure to give.
MOST_CHECKED = 5000
# Backpropagation is stuck if, after a long run, it has not learned this share of the examples.
STUCK_SHARE = 0.15
LONG_RUN = 100  # epochs
MOST_SUSPECTS = 3  # More would crowd out the rest of the report.
MOST_LOST_PAIRS = 10


def report(model: Model, path: Path, as_json: bool) -> int:
    """Say what was made, and return the exit code: 1 for a memory that loses pairs."""
    if isinstance(model, Regressor):
        from perceptron_cli.show.terminal import numbers

        numbers.report(model, path, as_json)
        return 0
    reporter = Reporter()
    comes_back = None
    is_quick_and_useful = model.outcome.held_out is None and sum(model.counts) <= MOST_CHECKED
    if as_json or isinstance(model, Memory) or is_quick_and_useful:
        with reporter:
            comes_back = model.comes_back(reporter)

    if comes_back is None:
        facts([*models.description(model), *_to_review(model), ("saved", str(path))])
    elif as_json:
        suspects = [suspect._asdict() for suspect in model.suspects]
        recalled_count = int(comes_back.sum())
        record(model=str(path), **model.summary(), recalled=recalled_count, suspects=suspects)
    else:
        recalled = ("recalled", _recalled_text(model, comes_back))
        facts([*models.description(model), recalled, *_to_review(model), ("saved", str(path))])

    if isinstance(model, Memory) and comes_back is not None and not comes_back.all():
        missing = np.flatnonzero(~comes_back)
        reporter.note(f"{_lost_text(model, missing)} {_why_not(model, missing)}", "warning")
        return 1
    if isinstance(model, Memory):
        _explain_success_past_capacity(model, reporter)
    else:
        _advise_on_accuracy(model, reporter)
        _advise_on_training(model, comes_back, reporter)
    return 0


def _to_review(model: Model) -> Facts:
    """Return the examples that look misfiled, and a better layer if there may be one."""
    rows = [
        ("suspect", f"{example} is labelled {name}, but looks like {predicted}")
        for example, name, predicted in model.suspects[:MOST_SUSPECTS]
    ]
    if len(model.suspects) > MOST_SUSPECTS:
        others = len(model.suspects) - MOST_SUSPECTS
        rows.append(("suspect", f"{others:,} more may be mislabelled; --json lists them all"))
    if _could_be_grey_faces(model):
        rows.append(("tip", "if these are faces, --hidden faces recognises new photos much better"))
    return rows


def _could_be_grey_faces(model: Model) -> bool:
    data = model.data
    if data is None or data.faces or not model.settings.leaves_layer_open:
        return False
    is_grey = isinstance(data.encoding, Pictures) and not is_colour(data.values)
    return is_grey and look_photographed(data.values)


def _recalled_text(model: Model, comes_back: Array) -> str:
    count = len(comes_back)
    if count == 1 and comes_back.all():
        return "the one input comes back"
    share = f"all {count:,}" if comes_back.all() else f"{comes_back.sum():,} of {count:,}"
    if isinstance(model, Memory):
        return f"{share} pairs come back exactly"
    return f"{share} training examples are classified correctly"


def _advise_on_accuracy(model: Model, reporter: Reporter) -> None:
    if _is_near_baseline(model):
        reporter.note(
            "The held-out accuracy is little or no better than always giving the commonest name. "
            + _to_try(model),
            "warning",
        )
    if models.is_lopsided(model) and not model.settings.balance:
        reporter.note("The rarer names are often missed. --balance makes all names count equally.")


def _is_near_baseline(model: Model) -> bool:
    """Say whether luck could explain the held-out figure: it is within two standard errors."""
    held_out = model.outcome.held_out
    if held_out is None or len(model.names) < 2:
        return False
    accuracy, baseline = held_out.overall, max(model.counts) / sum(model.counts)
    if model.settings.balance and held_out.balanced is not None:
        accuracy, baseline = held_out.balanced, 1 / len(model.names)
    standard_error = math.sqrt(baseline * (1 - baseline) / max(held_out.examples, 1))
    return accuracy < 1 and accuracy <= baseline + 2 * standard_error


def _to_try(model: Model) -> str:
    if not isinstance(model.encoding, Pictures):
        return "Try more rows, or columns that say more about the label."
    advice = "Try more examples of each name, cropped to what tells the names apart"
    if isinstance(model.fixed, PretrainedLayer):
        return f"{advice}."
    return f"{advice}, or --hidden pretrained."


def _advise_on_training(model: Model, comes_back: Array | None, reporter: Reporter) -> None:
    training = model.outcome.training
    if training is None:
        return
    many_unlearned = comes_back is not None and 1 - comes_back.mean() > STUCK_SHARE
    if training.ending == "not_separable":
        reporter.note(
            "These examples are not linearly separable, so no single layer can learn them all. "
            "Add a hidden layer, as with --hidden 100."
        )
    elif model.network.hidden and many_unlearned and len(training.curve) >= LONG_RUN:
        reporter.note("Learning is stuck. Try another --seed, or more units with --hidden.")


def sketch_curve(model: Model) -> None:
    """Draw the learning curve, on a terminal."""
    curve = model.outcome.training.curve if model.outcome.training else ()
    if on_terminal() and len(curve) > 1:
        from perceptron_cli.show.terminal.sketches import chart

        title = models.curve_title(model).capitalize()
        chart(title, {title: (range(1, len(curve) + 1), curve)}, (0, max(curve)), "epoch")


def _explain_success_past_capacity(memory: Memory, reporter: Reporter) -> None:
    pairs, width = len(memory.names), memory.fixed.units
    is_one_threshold_layer = memory.network.output.activation.binary and not memory.network.hidden
    if memory.settings.learns and is_one_threshold_layer and pairs > width:
        reporter.note(
            f"The exact rule of `store` is sure to hold only {counted(width, 'pair')} here. "
            f"Learning held {pairs:,}, because a threshold unit needs only the right sign."
        )


def _lost_text(memory: Memory, missing: Array) -> str:
    if len(missing) == len(memory.names):
        return "No pair comes back exactly."
    origins = [memory.data.origins[row] for row in missing.tolist()]
    return f"These do not come back: {listing(origins, MOST_LOST_PAIRS)}."


def _why_not(memory: Memory, missing: Array) -> str:
    """Say why the pairs in the rows `missing` do not come back, and what to try."""
    activation = memory.network.output.activation
    training = memory.outcome.training
    pairs, width = len(memory.names), memory.fixed.units
    hint = ""
    if memory.targets.units == 1:
        hint = " If the targets are labels, save them with the shape (M,)."
    if training and training.ending == "not_separable":
        return (
            "The pairs are not linearly separable, so no single layer can learn them. "
            f"Add a hidden layer, as with --hidden 100.{hint}"
        )
    if training:
        return "Training stopped before it had learned them. Try --resume or more --epochs."
    if pairs > width:
        return (
            f"Each unit has {counted(width, 'weight')}, too few to solve {pairs:,} equations, one "
            "for each pair. Try `train`: its threshold units need only the right sign, and can "
            f"learn up to about {2 * width:,} pairs.{hint}"
        )
    if memory.settings.rule == "hebb":
        return (
            "The Hebb rule needs uncorrelated inputs of -1 and 1. With others, an output is "
            "scaled, or mixed with other pairs' targets (crosstalk). Try --rule exact."
        )
    if memory.settings.ridge:
        return "--ridge gives up exact recall for smaller weights. Lower it, or leave it out."
    if mid_grey(memory.encoding.encode(memory.data.values[missing])).any():
        return "A mid-grey picture makes every input 0, so no weights can give its target."
    if activation.name not in BUILT_IN:
        return f"The weighted sums equal the targets, but {activation.name} then changes them."
    return (
        "Their inputs are not linearly independent: one is a weighted sum of others, "
        "as a negative is -1 times its picture."
    )
