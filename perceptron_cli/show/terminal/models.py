"""Say what a model is, as labelled facts."""

from perceptron_cli.errors import counted, listing
from perceptron_cli.model.model import Model
from perceptron_cli.model.outcome import TrainingRecord
from perceptron_cli.show.terminal.columns import column_facts
from perceptron_cli.show.terminal.output import on_terminal

Facts = list[tuple[str, str]]

RULES = {"exact": "the exact rule", "hebb": "the Hebb rule", "online": "the online rule"}
LOPSIDED = 0.05  # The overall accuracy is this far above the mean over the names.
MOST_TERMINAL_NAMES = 60


def description(model: Model) -> Facts:
    heading = model.encoding.heading
    learned_layers = model.network.hidden
    output = model.network.output
    rows = [("model", model.description), ("inputs", model.encoding.description)]
    rows += column_facts(model.encoding)
    if heading and heading.label:
        rows.append(("label", f"{heading.label.name}: {listing(model.names, 6)}"))
    if learned_layers:
        rows.append(("hidden", f"{model.hidden} {learned_layers[0].activation.name} units"))
    elif model.finds_faces and model.job == "pairs":
        rows.append(("hidden", "faces: the face in a new photo says which stored picture to use"))
    elif model.hidden != "none" or model.outcome.held_out:
        rows.append(("hidden", model.fixed.description))
    units = counted(output.shape[0], f"{output.activation.name} unit")
    rows.append(("outputs", units + model.targets.description))
    rows.append(("rule", rule_text(model)))
    if model.outcome.training:
        rows.append(("ending", ending_text(model.outcome.training)))
    rows += _held_out(model)
    if model.says_unknown:
        rows.append(("unknown", _expected_refusals(model)))
    return rows


def rule_text(model: Model) -> str:
    outcome = model.outcome
    parts = ["backpropagation" if model.network.hidden else RULES[model.settings.rule]]
    if outcome.training and outcome.training.rate:
        parts.append(f"at a rate of {outcome.training.rate:.3g}")
    if outcome.augmented_copies:
        parts.append(f"also on {outcome.augmented_copies:,} altered copies")
    if outcome.ridge:
        parts.append(f"with a ridge of {outcome.ridge:.3g}")
    return ", ".join(parts)


def _held_out(model: Model) -> Facts:
    held_out = model.outcome.held_out
    if held_out is None or len(model.names) < 2:
        return []
    how = "kept back" if model.outcome.training else "each left out in turn"
    rows = [
        (
            "held out",
            f"{held_out.overall:.1%} right, of {counted(held_out.examples, 'example')} {how}",
        ),
        ("baseline", f"{max(model.counts) / sum(model.counts):.1%}: always the commonest name"),
    ]
    if is_lopsided(model):
        worst_first = sorted(zip(held_out.by_name, model.names, strict=True))
        shares = [f"{name} {share:.0%}" for share, name in worst_first if share >= 0]
        rows.append(("each name", f"{listing(shares, 6)}; {held_out.balanced:.1%} on average"))
    return rows


def is_lopsided(model: Model) -> bool:
    """Say whether the names are uneven, and the overall figure may hide how the rare ones fare."""
    held_out = model.outcome.held_out
    if not held_out or not held_out.by_name or held_out.balanced is None:
        return False
    if max(model.counts) < 2 * min(model.counts):
        return False
    return model.settings.balance or held_out.overall - held_out.balanced > LOPSIDED


def _expected_refusals(model: Model) -> str:
    refused, named = model.outcome.known_refused, model.outcome.strangers_named
    if refused is None and model.finds_faces:
        return "a face is named only if it closely matches a stored one"
    if refused is None and named is None:
        return "only close matches are named, since no name has a second picture"
    if refused is None:
        of_known = "cannot tell how many known cues it refuses"
    else:
        of_known = f"refuses about {refused:.0%} of known cues"
    if named is None:
        of_strangers = "too few names to tell about strangers"
    elif named > 0.5:
        of_strangers = "cannot tell strangers apart, if as alike as its names"
    else:
        of_strangers = f"names about {named:.0%} of strangers"
    return f"{of_known}; {of_strangers}"


def contents(model: Model, capacity: int, alike: list[tuple[str, str, float]]) -> Facts:
    """Return what `inspect` adds: the names, how full the model is, and what is alike in it."""
    held = sum(model.counts)
    if held > capacity:
        full = f"{held:,} {model.job}, past the {capacity:,} that its units could learn by heart"
    else:
        full = f"{held / capacity:.1%}: {held:,} of the {capacity:,} that its units can hold"
    names = listing(model.names, MOST_TERMINAL_NAMES if on_terminal() else len(model.names))
    pairs = [("alike", f"{a} and {b}, with a cosine of {cosine:.3f}") for a, b, cosine in alike]
    return [("names", names), ("full", full), *pairs]


def ending_text(training: TrainingRecord) -> str:
    epochs = counted(len(training.curve), "epoch")
    if training.ending == "converged":
        return f"converged after {epochs}"
    if training.ending == "not_separable":
        return f"not separable by one layer; stopped after {epochs}"
    return f"stopped at the limit of {epochs} ({counted(training.steps, 'step')})"
