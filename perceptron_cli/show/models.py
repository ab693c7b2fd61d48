"""Say what a model is."""

from perceptron_cli.core.activations import COSINE
from perceptron_cli.errors import counted, listing
from perceptron_cli.hidden.patches import PatchLayer
from perceptron_cli.models.model import Model

RULES = {"exact": "the exact rule", "hebb": "the Hebb rule", "online": "the online rule"}


def summary(model: Model) -> dict[str, object]:
    """Return the facts of a model for --json."""
    outcome, (units, _) = model.outcome, model.network.output.shape
    fields: dict[str, object] = {
        "job": model.job,
        "examples": sum(model.counts),
        "names": len(model.names),
        "rule": model.settings.rule,
        "activation": model.network.output.activation.name,
        "hidden": hidden_option(model),
        "input_shape": model.encoding.shape,
        "outputs": units,
        "ridge": outcome.ridge,
        "held_out_accuracy": outcome.held_out,
    }
    if outcome.ending:
        fields.update(
            epochs=len(outcome.curve), ending=outcome.ending, steps=outcome.steps, rate=outcome.rate
        )
    return fields


def description(model: Model) -> list[tuple[str, str]]:
    """Return the facts of a model for people."""
    outcome, count = model.outcome, sum(model.counts)
    if model.job == "pairs":
        kind = f"a memory of {counted(count, 'pair')}"
    else:
        kind = (
            f"a recogniser of {counted(len(model.names), 'name')}, from {counted(count, 'example')}"
        )
    rows = [("model", kind), ("inputs", _inputs_text(model))]
    if model.encoding.label:
        rows.append(("label", f"{model.encoding.label.name}: {listing(model.names, 6)}"))
    if model.network.hidden or model.job == "examples":
        rows.append(("hidden", _hidden_text(model)))
    rows += [("outputs", _outputs_text(model)), ("rule", _rule_text(model))]
    if outcome.ending:
        rows.append(("ending", ending_text(model)))
    if outcome.held_out is not None:
        tried = counted(outcome.held_out_examples, "example")
        rows.append(("held out", f"{outcome.held_out:.1%} right, of {tried} each left out in turn"))
    return rows


def hidden_option(model: Model) -> str:
    """Return the value of --hidden that describes the model."""
    hidden = model.network.hidden
    if hidden and isinstance(hidden[0], PatchLayer):
        return f"patches:{2 * len(hidden[0].filters)}"
    return ",".join(str(layer.shape[0]) for layer in hidden) or "none"


def ending_text(model: Model) -> str:
    epochs = counted(len(model.outcome.curve), "epoch")
    if model.outcome.ending == "converged":
        return f"converged after {epochs}"
    if model.outcome.ending == "not_separable":
        return f"not separable by one layer; stopped after {epochs}"
    return f"stopped at the limit of {epochs} ({counted(model.outcome.steps, 'step')})"


def recalled_text(model: Model, recalled: int) -> str:
    count = sum(model.counts)
    if count == recalled == 1:
        return "the one input comes back"
    share = f"all {count:,}" if recalled == count else f"{recalled:,} of {count:,}"
    return f"{share} {'pairs come back' if model.job == 'pairs' else 'examples are named rightly'}"


def _inputs_text(model: Model) -> str:
    shape = model.encoding.shape
    if model.encoding.pictures:
        kind = "black and white" if model.settings.binarize else "grey"
        return f"{shape[1]}x{shape[0]} {kind} pixels"
    columns = model.encoding.columns
    return counted(shape[0], "number") + (
        f", from {counted(len(columns), 'column')}" if columns else ""
    )


def _hidden_text(model: Model) -> str:
    if not model.network.hidden:
        return "none"
    first = model.network.hidden[0]
    if isinstance(first, PatchLayer):
        return f"{hidden_option(model)} ({first.shape[0]:,} fixed units)"
    kind = "fixed random" if first.activation is COSINE else first.activation.name
    return f"{hidden_option(model)} {kind} units"


def _outputs_text(model: Model) -> str:
    output = model.network.output
    units = counted(output.shape[0], f"{output.activation.name} unit")
    if model.name_units or model.targets is None:
        return f"{units}, one for each name"
    shape = model.targets.shape
    return f"{units}, a {shape[2]}x{shape[1]} card" if len(shape) == 3 else units


def _rule_text(model: Model) -> str:
    outcome, rule = model.outcome, RULES[model.settings.rule]
    if outcome.rate is not None:
        first = next(iter(model.network.hidden), None)
        learns = first and not isinstance(first, PatchLayer) and first.activation is not COSINE
        return f"{'backpropagation' if learns else rule}, at a rate of {outcome.rate:.3g}"
    return f"{rule}, with a ridge of {outcome.ridge:.3g}" if outcome.ridge else rule
