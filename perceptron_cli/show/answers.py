"""Show what `recall` found."""

import os
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from perceptron_cli.core.patterns import Array, to_grey, to_patterns
from perceptron_cli.core.ridge import one_hot
from perceptron_cli.models.answers import Answers
from perceptron_cli.models.model import Model
from perceptron_cli.show.output import console, escaped, line, record


class Verdict(NamedTuple):
    """The answer for one cue, with the keys of --json."""

    cue: str
    name: str | None
    best: str
    score: float
    runner_up: str | None
    runner_up_score: float | None
    repaired: bool


def verdicts(model: Model, cues: Iterator[str], answers: Answers) -> Iterator[Verdict]:
    """Yield the two leading names for each answer, taking its cue's name from `cues`."""
    rows, names, best = np.arange(len(answers.known)), model.names, answers.best
    scores = answers.scores.astype(float)
    top = scores[rows, best].round(6) + 0
    scores[rows, best] = -np.inf
    columns = (
        best,
        top,
        scores.argmax(axis=1),
        scores.max(axis=1).round(6) + 0,
        answers.known,
        answers.repaired,
    )
    for first, score, second, other, known, repaired in zip(
        *map(np.ndarray.tolist, columns), strict=True
    ):
        runner_up, other = (names[second], other) if len(names) > 1 else (None, None)
        name = names[first] if known else None
        yield Verdict(next(cues), name, names[first], score, runner_up, other, repaired)


def output_numbers(model: Model, answers: Answers, clean: bool) -> Array:
    """Return a row for each cue: the network's output, or the stored target."""
    if not clean:
        return answers.outputs
    if model.targets is None:
        return one_hot(answers.best, len(model.names)).astype(float)
    return to_patterns(model.targets[answers.best])


def output(model: Model, answers: Answers, row: int, clean: bool) -> Array:
    """Return one output as a picture if it is one. Where the units are names, that is the card."""
    best = int(answers.scores[row].argmax())
    if model.targets is None:
        from perceptron_cli.show.lettering import draw_card

        return draw_card(model.names[best])
    if clean or model.name_units:
        return np.asarray(model.targets[best])
    outputs = answers.outputs[row].reshape(model.targets.shape[1:])
    return to_grey(outputs) if outputs.ndim == 2 else np.asarray(outputs)


def panels(model: Model, answers: Answers, row: int, clean: bool) -> list[tuple[str, Array]]:
    """Return the cue, its repair and the output, as pictures or as numbers."""
    shown = [("cue", answers.cues[row])]
    if not answers.known[row]:
        return shown
    if answers.repaired[row]:
        shown.append(("repaired", answers.seen[row]))
    return [*shown, ("output", output(model, answers, row, clean))]


def captioned(verdict: Verdict, shown: list[tuple[str, Array]]) -> list[tuple[str, Array]]:
    """Return the panels with the cue's and the answer's names on them, for a plot."""
    cue = os.path.basename(verdict.cue), shown[0][1]
    if verdict.name is None:
        return [cue, ("unknown", np.full((32, 128), 235, np.uint8))]
    return [cue, *shown[1:-1], (f"{verdict.name}, score {_score(verdict.score)}", shown[-1][1])]


def as_json(verdict: Verdict) -> None:
    record(**verdict._asdict())


def as_name(verdict: Verdict) -> None:
    line(_piped_name(verdict))


def as_line(verdict: Verdict) -> None:
    line(verdict.cue, _piped_name(verdict), _score(verdict.score))


def as_sentence(verdict: Verdict) -> None:
    """Print a line for a terminal. A rich Style is used directly, as there may be thousands."""
    if verdict.name is None:
        name, style = "unknown", "bold red"
        details = f"nearest {verdict.best} {_score(verdict.score)}"
    else:
        name, style = verdict.name, "bold green"
        details = f"score {_score(verdict.score)}"
        if verdict.runner_up_score is not None:
            details += f", runner-up {verdict.runner_up} {_score(verdict.runner_up_score)}"
        details += ", repaired" if verdict.repaired else ""
    name = escaped(name)
    if console().color_system and not console().no_color:
        name = console().get_style(style).render(name)
    print(f"{escaped(verdict.cue)}  {name}  {escaped(details)}")


def _piped_name(verdict: Verdict) -> str:
    return {None: "-", "-": "\\-"}.get(verdict.name) or str(verdict.name)


def _score(score: float) -> str:
    return f"{round(score, 3) + 0:.3f}"
