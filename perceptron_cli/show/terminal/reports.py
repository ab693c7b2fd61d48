"""Tell the user what `store`, `train`, `add` or `forget` made, and what to try if it fell short."""

from pathlib import Path

import numpy as np

from perceptron_cli.core.activations import BUILT_IN
from perceptron_cli.core.exact import mid_grey
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import listing
from perceptron_cli.memory.memory import Memory
from perceptron_cli.model.model import Model
from perceptron_cli.show.terminal import models
from perceptron_cli.show.terminal.output import Reporter, facts, on_terminal, record

STUCK = 0.15  # the share of examples that a long run may leave unlearned without a note
MOST_CHECKED = 5000  # examples that are run again, where only people read the report


def report(model: Model, path: Path, as_json: bool) -> int:
    """Say what was made, and return the exit code: 1 for a memory that loses pairs."""
    count, memory = sum(model.counts), isinstance(model, Memory)
    checked = memory or as_json or (model.outcome.held_out is None and count <= MOST_CHECKED)
    with Reporter() as reporter:
        back = model.comes_back(reporter) if checked else np.zeros(0, bool)
    if as_json:
        record(model=str(path), **model.summary(), recalled=int(back.sum()))
    else:
        share = f"all {count:,}" if back.all() else f"{back.sum():,} of {count:,}"
        recalled = f"{share} {'pairs come back' if memory else 'examples are named rightly'}"
        recalled = "the one input comes back" if count == back.sum() == 1 else recalled
        facts(
            [*models.description(model), *[("recalled", recalled)] * checked, ("saved", str(path))]
        )
    if isinstance(model, Memory) and not back.all():
        missing = np.flatnonzero(~back)
        lost = listing([model.data.sources[row] for row in missing.tolist()], 40)
        reporter.note(f"These do not come back: {lost}. {_why_not(model, missing)}", "warning")
        return 1
    _advise(model, 1 - back.mean() if checked else 0, reporter)
    return 0


def _advise(model: Model, unlearned: float, reporter: Reporter) -> None:
    outcome, count = model.outcome, sum(model.counts)
    if not model.settings.balance:
        if outcome.held_out is not None and outcome.held_out <= max(model.counts) / count < 1:
            reporter.note("That is no better than always giving the commonest name.", "warning")
        if models.is_lopsided(model):
            reporter.note("The rarer names are often missed. --balance gives each the same weight.")
    if outcome.ending == "not_separable":
        reporter.note("No single layer can learn all of these examples. Try --hidden 100.")
    elif model.network.hidden and unlearned > STUCK and len(outcome.curve) >= 100:
        reporter.note("Learning is stuck. Try another --seed, or more units with --hidden.")


def sketch_curve(model: Model) -> None:
    """Draw the learning curve, on a terminal."""
    if on_terminal() and len(curve := model.outcome.curve) > 1:
        from perceptron_cli.show.terminal.sketches import chart

        title = f"{model.job.capitalize()} not yet learned"
        chart(title, {title: (range(1, len(curve) + 1), curve)}, (0, max(curve)), "epoch")


def _why_not(memory: Memory, missing: Array) -> str:
    """Say why the pairs in the rows `missing` do not come back, and what to try."""
    activation = memory.network.output.activation
    ending = memory.outcome.ending
    width = memory.fixed.units
    hint = " If the targets are labels, save them with the shape (M,)." * (
        memory.targets.units == 1
    )
    if ending == "not_separable":
        return f"No single layer of threshold units can learn these pairs. Try --hidden 100.{hint}"
    if ending is not None:
        return "Training reached its limit first. Try --resume, more --epochs, or `store`."
    if memory.settings.rule == "hebb":
        return "The Hebb rule needs nearly uncorrelated inputs. Try --rule exact."
    if memory.settings.ridge:
        return "--ridge gives up exact recall for smaller weights. Lower it, or leave it out."
    if len(memory.names) > width:
        return f"The exact rule holds only {width:,} here, and `train` up to twice that.{hint}"
    if mid_grey(memory.encoding.encode(memory.data.values[missing])).any():
        return "A mid-grey picture is the pattern 0, and W times 0 is 0 for every W."
    if activation.name not in BUILT_IN:
        return f"The rule puts the targets in the fields, and {activation.name} then changes them."
    return "Their inputs are not independent: one is a mix of others, as a picture's negative is."
