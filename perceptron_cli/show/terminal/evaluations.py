"""Show what `evaluate` found."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_cli.errors import counted
from perceptron_cli.model.evaluation import Evaluation
from perceptron_cli.show.terminal.output import console, facts, on_terminal, table

MOST_MISTAKES = 10
MOST_NAMES = 200  # in a piped matrix


def as_tables(results: Sequence[Evaluation]) -> None:
    """Show the first noise level in full, and then the totals for every level."""
    first = results[0]
    names, sources = first.names, first.sources
    totals, right, unknown = map(first.counts, (True, first.best == first.labels, ~first.known))
    rows = zip(
        names,
        totals,
        right,
        unknown,
        *(map(_share, x) for x in (first.recall, first.precision)),
        strict=True,
    )
    columns = ["name", "examples", "right", "unknown", "recall", "precision"]
    table("Each name", columns, (row for row in rows if row[1]), left=1)
    _confusion(names, first)
    if len(mistakes := first.worst_mistakes(MOST_MISTAKES)):
        truths = [*names, "(a stranger)"]
        table(
            "Worst mistakes",
            ["input", "true name", "best name", "score"],
            (
                [
                    sources[row],
                    truths[first.labels[row]],
                    names[first.best[row]],
                    f"{first.scores[row]:.3f}",
                ]
                for row in mistakes
            ),
            left=3,
        )
    if first.importance:
        ranked = (
            [one["column"], f"{one['drop']:.1%}"]
            for one in first.importance[: 20 if on_terminal() else None]
        )
        table("What matters", ["column", "fall in accuracy when shuffled"], ranked, left=1)
    cards = first.output_error is not None
    if len(results) > 1:
        columns = ["noise", "accuracy", "unknown", *["output error"] * cards]
        levels = (
            [f"{r.noise:g}", f"{r.accuracy:.1%}", r.unknown, f"{r.output_error or 0:.1f}"]
            for r in results
        )
        table("Against noise", columns, (level[: len(columns)] for level in levels))
    totals_shown = [
        (
            "accuracy",
            f"{first.accuracy:.1%}: {right.sum():,} of {counted(first.examples, 'example')}",
        ),
        ("balanced", f"{first.balanced_accuracy:.1%}: the mean of the names' recall"),
        ("baseline", f"{first.baseline_accuracy:.1%}: always the commonest name"),
        ("unknown", f"{first.unknown:,}"),
    ]
    if cards:
        totals_shown.append(
            ("outputs", f"{first.output_error:.1f} grey levels from their cards, on average")
        )
    if first.strangers:
        totals_shown.append(
            ("strangers", f"{first.strangers_named:,} of {first.strangers:,} were named")
        )
    facts(totals_shown)


def _share(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _confusion(names: Sequence[str], result: Evaluation) -> None:
    """Print the matrix or, where it is too large, its cells that count mistakes."""
    digits = len(str(np.bincount(result.labels[result.named]).max()))
    width = sum(max(len(name), digits) + 3 for name in names) + max(map(len, names)) + 2
    if width <= console().width if on_terminal() else len(names) <= MOST_NAMES:
        rows = zip(names, result.confusion, strict=True)
        title = "Confusion: true names down, best names across"
        table(title, ["true", *names], ([name, *counts] for name, counts in rows), left=1)
        return
    wrong = result.named & (result.best != result.labels)
    cells = Counter(zip(result.labels[wrong].tolist(), result.best[wrong].tolist(), strict=True))
    if commonest := cells.most_common(2 * MOST_MISTAKES if on_terminal() else None):
        lines = ([names[true], names[best], count] for (true, best), count in commonest)
        table("Commonest confusions", ["true name", "best name", "examples"], lines, left=2)
