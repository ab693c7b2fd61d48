"""Show what `evaluate` found."""

from collections.abc import Sequence

import numpy as np

from perceptron_cli.core.evaluation import Evaluation
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import counted
from perceptron_cli.show.output import console, facts, on_terminal, record, table

MOST_MISTAKES = 10


def as_json(names: Sequence[str], result: Evaluation) -> None:
    examples = result.examples
    record(
        noise=result.noise,
        examples=int(examples.sum()),
        accuracy=result.accuracy,
        unknown=int((examples & ~result.known).sum()),
        strangers=int((~examples).sum()),
        strangers_named=int((~examples & result.known).sum()),
        names=list(names),
        confusion=result.confusion(len(names)).tolist(),
    )


def as_tables(names: Sequence[str], sources: Sequence[str], results: Sequence[Evaluation]) -> None:
    """Show the first noise level in full, and then the totals for every level."""
    first = results[0]
    examples, confusion = first.examples, first.confusion(len(names))
    unknown = np.bincount(first.labels[examples & ~first.known], minlength=len(names))
    totals, right = confusion.sum(axis=1), confusion.diagonal()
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
    _confusion(names, confusion)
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
            ([f"{r.noise:g}", f"{r.accuracy:.1%}", (r.examples & ~r.known).sum()] for r in results),
        )
    rows = [
        (
            "accuracy",
            f"{first.accuracy:.1%}: {right.sum():,} of {counted(totals.sum(), 'example')}",
        ),
        ("unknown", f"{unknown.sum():,}"),
    ]
    if strangers := (~examples).sum():
        rows.append(
            ("strangers", f"{(~examples & first.known).sum():,} of {strangers:,} were named")
        )
    facts(rows)


def _confusion(names: Sequence[str], confusion: Array) -> None:
    """Print the matrix. If it is too wide for the terminal, keep to the names that are mixed up."""
    shown, digits = list(range(len(names))), len(str(confusion.max()))

    def width() -> int:
        return sum(max(len(names[i]), digits) + 3 for i in shown) + max(map(len, names)) + 8

    if on_terminal() and width() > console().width:
        wrong = confusion - np.diag(confusion.diagonal())
        involved = wrong.sum(axis=0) + wrong.sum(axis=1)
        shown = np.argsort(-involved, kind="stable")[: min(20, np.count_nonzero(involved))].tolist()
        while len(shown) and width() > console().width:
            shown = shown[:-1]
        shown.sort()
    if len(shown):
        part = "" if len(shown) == len(names) else f", for the {len(shown)} most confused names"
        table(
            f"Confusion: true names down, best names across{part}",
            ["true", *(names[i] for i in shown)],
            ([names[i], *confusion[i, shown]] for i in shown),
            left=1,
        )
