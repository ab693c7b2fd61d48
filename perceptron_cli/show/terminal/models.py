"""Say what a model is."""

from perceptron_cli.errors import counted, listing
from perceptron_cli.model.model import Model
from perceptron_cli.show.terminal.output import on_terminal

RULES = {"exact": "the exact rule", "hebb": "the Hebb rule", "online": "the online rule"}


def description(model: Model) -> list[tuple[str, str]]:
    """Return the facts of a model for people."""
    outcome, encoding, (output, hidden) = model.outcome, model.encoding, model.network
    rows = [("model", model.description), ("inputs", encoding.description)]
    if encoding.heading and encoding.heading.label:
        rows.append(("label", f"{encoding.heading.label.name}: {listing(model.names, 6)}"))
    if hidden:
        rows.append(("hidden", f"{model.hidden} {hidden[0].activation.name} units"))
    elif model.hidden != "none" or model.outcome.held_out is not None:
        rows.append(("hidden", model.fixed.description))
    units = counted(output.shape[0], f"{output.activation.name} unit")
    rule = "backpropagation" if hidden else RULES[model.settings.rule]
    rule += f", at a rate of {outcome.rate:.3g}" if outcome.rate else ""
    rule += f", on {outcome.views:,} views too" if outcome.views else ""
    rule += f", with a ridge of {outcome.ridge:.3g}" if outcome.ridge else ""
    rows += [("outputs", units + model.targets.description), ("rule", rule)]
    if outcome.ending:
        rows.append(("ending", ending_text(model)))
    return rows + _held_out(model) + _expectation(model)


def _held_out(model: Model) -> list[tuple[str, str]]:
    outcome = model.outcome
    if outcome.held_out is None or len(model.names) < 2:
        return []
    tried = counted(outcome.held_out_examples, "example")
    how = "kept back" if outcome.ending else "each left out in turn"
    rows = [
        ("held out", f"{outcome.held_out:.1%} right, of {tried} {how}"),
        ("baseline", f"{max(model.counts) / sum(model.counts):.1%}: always the commonest name"),
    ]
    if is_lopsided(model):
        worst = sorted(
            (share, name)
            for share, name in zip(outcome.held_out_names, model.names, strict=True)
            if share >= 0
        )
        each = listing([f"{name} {share:.0%}" for share, name in worst], 6)
        rows.append(("each name", f"{each}; {outcome.held_out_balanced:.1%} on average"))
    return rows


def is_lopsided(model: Model) -> bool:
    """Say whether common names make the held-out figure look much better than the others fare."""
    outcome = model.outcome
    uneven = max(model.counts) >= 2 * min(model.counts) and bool(outcome.held_out_names)
    return uneven and (
        model.settings.balance or (outcome.held_out or 0) - (outcome.held_out_balanced or 0) > 0.05
    )


def _expectation(model: Model) -> list[tuple[str, str]]:
    """Say what "unknown" will do, if the model ever says it."""
    refused, named = model.outcome.known_refused, model.outcome.strangers_named
    if not model.refuses:
        return []
    if refused is None and named is None:
        return [("unknown", "strict: so few pictures cannot show how strangers differ")]
    known = (
        "cannot tell how many known cues it refuses"
        if refused is None
        else f"refuses about {refused:.0%} of known cues"
    )
    strangers = (
        "too few names to tell about strangers"
        if named is None
        else f"names about {named:.0%} of strangers"
    )
    if (named or 0) > 0.5:
        strangers = "cannot tell strangers apart, if as alike as its names"
    return [("unknown", f"{known}; {strangers}")]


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
