"""Show what `evaluate` found."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from perceptron_cli.errors import counted
from perceptron_cli.models.evaluation import Evaluation
from perceptron_cli.show.output import console, facts, on_terminal, table

MOST_MISTAKES = 10
MOST_NAMES = 200  # in a piped matrix


def as_tables(results: Sequence[Evaluation]) -> None:
    """Show the first noise level in full, and then the totals for every level."""
    first = results[0]
    names, sources, examples = first.names, first.sources, first.named
    totals, right, unknown = (
        np.bincount(first.labels[examples & marked], minlength=len(names))
        for marked in (examples, first.best == first.labels, ~first.known)
    )
    present = np.flatnonzero(totals).tolist()
    table(
        "Each name",
        ["name", "examples", "right", "unknown", "accuracy"],
        (
            [names[i], totals[i], right[i], unknown[i], f"{right[i] / totals[i]:.1%}"]
            for i in present
        ),
        left=1,
    )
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
    if len(results) > 1:
        table(
            "Against noise",
            ["noise", "accuracy", "unknown"],
            ([f"{r.noise:g}", f"{r.accuracy:.1%}", r.unknown] for r in results),
        )
    rows = [
        (
            "accuracy",
            f"{first.accuracy:.1%}: {right.sum():,} of {counted(totals.sum(), 'example')}",
        ),
        ("unknown", f"{unknown.sum():,}"),
    ]
    if first.strangers:
        rows.append(("strangers", f"{first.strangers_named:,} of {first.strangers:,} were named"))
    facts(rows)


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
