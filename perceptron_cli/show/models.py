"""Say what a model is."""

from perceptron_cli.errors import counted, listing
from perceptron_cli.models.model import Model
from perceptron_cli.show.output import on_terminal

RULES = {"exact": "the exact rule", "hebb": "the Hebb rule", "online": "the online rule"}


def description(model: Model) -> list[tuple[str, str]]:
    """Return the facts of a model for people."""
    outcome, encoding, (output, hidden) = model.outcome, model.encoding, model.network
    rows = [("model", model.description), ("inputs", encoding.description)]
    if encoding.heading:
        rows.append(("label", f"{encoding.heading.label.name}: {listing(model.names, 6)}"))
    if hidden:
        rows.append(("hidden", f"{model.hidden} {hidden[0].activation.name} units"))
    elif model.hidden != "none" or model.outcome.held_out is not None:
        rows.append(("hidden", model.fixed.description))
    units = counted(output.shape[0], f"{output.activation.name} unit")
    rule = "backpropagation" if hidden else RULES[model.settings.rule]
    rule += f", at a rate of {outcome.rate:.3g}" if outcome.rate else ""
    rule += f", with a ridge of {outcome.ridge:.3g}" if outcome.ridge else ""
    rows += [("outputs", units + model.targets.description), ("rule", rule)]
    if outcome.ending:
        rows.append(("ending", ending_text(model)))
    if outcome.held_out is not None:
        tried = counted(outcome.held_out_examples, "example")
        rows.append(("held out", f"{outcome.held_out:.1%} right, of {tried} each left out in turn"))
    return rows


def contents(
    model: Model, capacity: int, alike: list[tuple[str, str, float]]
) -> list[tuple[str, str]]:
    """Return what `inspect` adds: the names, how full the model is, and what is alike in it."""
    held = sum(model.counts)
    full = f"{held / capacity:.1%}: {held:,} of the {capacity:,} that its units can hold"
    if held > capacity:
        full = f"{held:,} {model.job}, past the {capacity:,} that its units could learn by heart"
    names = listing(model.names, 60 if on_terminal() else len(model.names))
    rows = [("alike", f"{a} and {b}, with a cosine of {cosine:.3f}") for a, b, cosine in alike]
    return [("names", names), ("full", full), *rows]


def ending_text(model: Model) -> str:
    epochs = counted(len(model.outcome.curve), "epoch")
    if model.outcome.ending == "converged":
        return f"converged after {epochs}"
    if model.outcome.ending == "not_separable":
        return f"not separable by one layer; stopped after {epochs}"
    return f"stopped at the limit of {epochs} ({counted(model.outcome.steps, 'step')})"
