"""Show what `evaluate` found."""

import math
from collections import Counter
from collections.abc import Sequence

from perceptron_cli.errors import counted
from perceptron_cli.model.evaluation import Evaluation
from perceptron_cli.show.terminal.output import console, facts, number, on_terminal, say, table

MOST_MISTAKES = 10
MOST_TERMINAL_ROWS = 20  # of a ranking. A pipe gets them all.
MOST_PIPED_NAMES = 200  # in a confusion matrix


def as_tables(results: Sequence[Evaluation]) -> None:
    """Show the first noise level in full, and then the totals for every level."""
    first = results[0]
    facts(_totals(first))
    has_mistakes = first.named_rightly < 1 or first.strangers_named > 0
    if on_terminal() and not (has_mistakes or first.importance or len(results) > 1):
        return
    if on_terminal():
        print()
    if has_mistakes or not on_terminal():  # With no mistake, these add nothing for a reader.
        _each_name(first)
        _confusion(first)
    _worst_mistakes(first)
    if first.importance:
        ranked = first.importance[:MOST_TERMINAL_ROWS] if on_terminal() else first.importance
        rows = ([entry["column"], f"{entry['drop']:.1%}"] for entry in ranked)
        table(
            "How much each column matters",
            ["column", "fall in accuracy when shuffled"],
            rows,
            left=1,
        )
    if len(results) > 1:
        _against_noise(results)
    if on_terminal():  # The totals may have scrolled out of sight by now.
        say(f"In all: {first.headline}.")


def _totals(result: Evaluation) -> list[tuple[str, str]]:
    """Lead with what `recall` would answer."""

    def of_examples(share: float) -> str:
        count = round(share * result.examples)
        return f"{share:.1%}: {count:,} of {counted(result.examples, 'example')}"

    rows = [
        ("right", of_examples(result.named_rightly)),
        ("wrong", of_examples(result.named_wrongly)),
        ("unknown", of_examples(result.refused)),
    ]
    if result.strangers:
        rows.append(("strangers", f"{result.strangers_named:,} of {result.strangers:,} got a name"))
    rows.append(("accuracy", f"{result.accuracy:.1%} if it always gives a name, as with --guess"))
    if not math.isclose(result.balanced_accuracy, result.accuracy):
        rows.append(("balanced", f"{result.balanced_accuracy:.1%} if all names count equally"))
    rows.append(("baseline", f"{result.baseline_accuracy:.1%} by always giving the commonest name"))
    if result.output_error is not None:
        distance = f"{result.output_error:.1f} of 255 grey levels"
        rows.append(("outputs", f"{distance} from the target pictures, on average"))
    if result.number_error is not None:
        distance = number(float(f"{result.number_error:.3g}"))
        rows.append(("outputs", f"{distance} from the targets, on average"))
    return rows


def _each_name(result: Evaluation) -> None:
    columns = {
        "name": result.names,
        "examples": result.counts(),
        "right": result.counts(result.known & result.best_is_right),
        "wrong": result.counts(result.known & ~result.best_is_right),
        "unknown": result.counts(~result.known),
        "recall": [_percent(share) for share in result.recall],
        "precision": [_percent(share) for share in result.precision],
    }
    rows = zip(*columns.values(), strict=True)
    with_examples = (row for row, count in zip(rows, result.counts(), strict=True) if count)
    table("Each name (recall and precision are with --guess)", list(columns), with_examples, left=1)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _confusion(result: Evaluation) -> None:
    """Print the matrix or, where it is too large, its cells that count mistakes."""
    names = result.names
    if _matrix_fits(result):
        rows = ([name, *counts] for name, counts in zip(names, result.confusion, strict=True))
        table(
            "Confusion matrix: a row for each true name, a column for each best name",
            ["true", *names],
            rows,
            left=1,
        )
        return
    wrong = result.has_best & ~result.best_is_right
    cells = Counter(zip(result.labels[wrong].tolist(), result.best[wrong].tolist(), strict=True))
    if commonest := cells.most_common(MOST_TERMINAL_ROWS if on_terminal() else None):
        rows = ([names[true], names[best], count] for (true, best), count in commonest)
        table("Commonest confusions", ["true name", "best name", "examples"], rows, left=2)


def _matrix_fits(result: Evaluation) -> bool:
    if not on_terminal():
        return len(result.names) <= MOST_PIPED_NAMES
    digits = len(str(result.counts().max()))
    first_column = max(len(name) for name in result.names) + 2
    other_columns = sum(max(len(name), digits) + 3 for name in result.names)
    return first_column + other_columns <= console().width


def _worst_mistakes(result: Evaluation) -> None:
    rows = [
        [
            result.origins[row],
            result.names[result.labels[row]] if result.is_example[row] else "(a stranger)",
            result.names[result.best[row]],
            f"{result.scores[row]:.3f}",
        ]
        for row in result.worst_mistakes(MOST_MISTAKES)
    ]
    if rows:
        table("Worst mistakes", ["input", "true name", "best name", "score"], rows, left=3)


def _against_noise(results: Sequence[Evaluation]) -> None:
    columns = {
        "noise": [f"{result.noise:g}" for result in results],
        "right": [_percent(result.named_rightly) for result in results],
        "wrong": [_percent(result.named_wrongly) for result in results],
        "unknown": [_percent(result.refused) for result in results],
        "accuracy": [_percent(result.accuracy) for result in results],
    }
    if results[0].output_error is not None:
        columns["output error"] = [f"{result.output_error:.1f}" for result in results]
    table("With noise added", list(columns), zip(*columns.values(), strict=True))
