"""Say what a model is, as labelled facts."""

from perceptron_cli.errors import counted, listing
from perceptron_cli.model.model import Model
from perceptron_cli.model.outcome import TrainingRecord
from perceptron_cli.show.terminal.columns import column_facts
from perceptron_cli.show.terminal.output import Facts, on_terminal

LOPSIDED = 0.05  # The overall accuracy is this far above the mean over the names.
MOST_TERMINAL_NAMES = 60


def description(model: Model) -> Facts:
    heading = model.encoding.heading
    output = model.network.output
    rows = [("model", model.description), ("inputs", model.encoding.description)]
    rows += column_facts(model.encoding)
    if heading and heading.label:
        rows.append(("label", f"{heading.label.name}: {listing(model.names, 6)}"))
    rows += hidden_facts(model)
    units = counted(output.shape[0], f"{output.activation.name} unit")
    rows.append(("outputs", units + model.targets.description))
    rows += rule_facts(model)
    rows += _held_out(model)
    if model.says_unknown:
        rows.append(("unknown", _expected_refusals(model)))
    return rows


def hidden_facts(model: Model) -> Facts:
    if model.network.hidden:
        widths = " then ".join(model.hidden.split(","))
        return [("hidden", f"{widths} {model.network.hidden[0].activation.name} units")]
    if model.finds_faces and model.job == "pairs":
        return [("hidden", "faces: a new photo is matched to a stored picture by its face")]
    return [] if model.hidden == "none" else [("hidden", model.fixed.description)]


def rule_facts(model: Model) -> Facts:
    """Say how the weights were found, and how any training ended."""
    outcome = model.outcome
    training = outcome.training
    parts = [_rule_name(model)]
    if training and training.rate:
        parts.append(f"with a learning rate of {training.rate:.3g}")
    if outcome.ridge:
        parts.append(f"with a ridge of {outcome.ridge:.3g}")
    if outcome.is_refined:
        parts.append("refined for wider margins")
    if outcome.augmented_copies:
        parts.append(f"also on {outcome.augmented_copies:,} augmented copies")
    rows = [("rule", ", ".join(parts))]
    if training and training.restarts:
        times = "once" if training.restarts == 1 else f"{training.restarts} times"
        rows.append(("restarts", f"got stuck, and started again {times} from new random weights"))
    if training:
        rows.append(("ending", ending_text(training)))
    return rows


def _rule_name(model: Model) -> str:
    if model.network.hidden:
        return "backpropagation"
    if model.settings.learns:
        return "the perceptron rule" if model.network.output.activation.binary else "the delta rule"
    if model.settings.rule == "hebb":
        return "the Hebb rule" if model.job == "pairs" else "the Hebb rule (nearest mean)"
    return "the exact rule (least squares)"


def curve_title(model: Model) -> str:
    """Say what the learning curve of a memory or a recogniser counts."""
    return "mistakes during the epoch" if model.job == "pairs" else "examples misclassified"


def _held_out(model: Model) -> Facts:
    held_out = model.outcome.held_out
    if held_out is None or len(model.names) < 2:
        return []
    examples = counted(held_out.examples, "example")
    were_kept_back = model.outcome.training or model.outcome.is_refined
    how = "kept out of training" if were_kept_back else "each left out of the fit in turn"
    commonest = max(model.counts) / sum(model.counts)
    rows = [
        ("held out", f"{held_out.overall:.1%} correct on {examples}, {how}"),
        ("baseline", f"{commonest:.1%} correct by always giving the commonest name"),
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
        return "only close matches are named, as each name has just one picture"
    if refused is None:
        of_known = "too few examples to test on stored names"
    else:
        of_known = f"about {refused:.0%} of new pictures of stored names get no name"
    if named is None:
        of_strangers = "too few names to test on strangers"
    elif named > 0.5:
        of_strangers = "most strangers who resemble the stored names get a name"
    else:
        of_strangers = f"about {named:.0%} of strangers are given a name"
    return f"{of_known}; {of_strangers}"


def contents(model: Model, capacity: int, alike: list[tuple[str, str, float]]) -> Facts:
    """Return what `inspect` adds: the names, how full a memory is, and what is alike in it."""
    names = listing(model.names, MOST_TERMINAL_NAMES if on_terminal() else len(model.names))
    rows = [("names", names)]
    if model.job == "pairs":  # A recogniser is meant to generalise, and has no such limit.
        held = len(model.names)
        pairs = counted(held, "pair")
        rows.append(("full", f"{held / capacity:.1%}: {pairs}, of a capacity of {capacity:,}"))
    for first, second, cosine in alike:
        rows.append(("alike", f"{first} and {second}, with a cosine similarity of {cosine:z.3f}"))
    return rows


def ending_text(training: TrainingRecord) -> str:
    epochs = counted(len(training.curve), "epoch")
    if training.ending == "converged":
        return f"converged after {epochs}"
    if training.ending == "not_separable":
        return f"not linearly separable; stopped after {epochs}"
    return f"stopped at the limit of {epochs} ({counted(training.steps, 'step')})"
