"""Show what `recall` found."""

import json
import os
from collections.abc import Callable

import numpy as np

from perceptron_cli.core.patterns import Array, to_patterns
from perceptron_cli.inputs.encodings import Marks
from perceptron_cli.model.answers import Answer, Answers, Candidate
from perceptron_cli.model.model import Model
from perceptron_cli.show.terminal.output import console, escaped, on_terminal


def output_numbers(model: Model, answers: Answers, clean: bool) -> Array:
    """Return a row for each cue: the network's output, or the stored target."""
    if not clean:
        return answers.outputs
    cards = model.targets.given
    return to_patterns((model.targets.wanted if cards is None else cards)[answers.best])


def output(model: Model, answers: Answers, row: int, clean: bool) -> Array:
    """Return one output as a picture if it is one. Where the units are names, that is the card."""
    best = int(answers.scores[row].argmax())
    outputs = to_patterns(model.targets.wanted[[best]])[0] if clean else answers.outputs[row]
    if (shown := model.targets.shown(outputs, best)) is not None:
        return shown
    from perceptron_cli.show.lettering import draw_card

    return draw_card(model.names[best])


def panels(model: Model, answers: Answers, row: int, clean: bool) -> list[tuple[str, Array]]:
    """Return the cue, its repair and the output, as pictures or as numbers."""
    cue = answers.cues[row]
    shown = [("cue", cue if cue.ndim > 1 else model.encoding.encode(cue[None])[0])]
    if isinstance(model.encoding, Marks):
        shown.append(("as seen", answers.seen[row]))
    if not answers.known[row]:
        return shown
    if answers.repaired[row] or answers.second_look[row]:
        shown.append(("repaired" if answers.repaired[row] else "second look", answers.seen[row]))
    return [*shown, ("output", output(model, answers, row, clean))]


def captioned(answer: Answer, shown: list[tuple[str, Array]]) -> list[tuple[str, Array]]:
    """Return the panels with the cue's and the answer's names on them, for a plot."""
    cue = os.path.basename(answer.cue), shown[0][1]
    if answer.name is None:
        return [cue, *shown[1:], ("unknown", np.full((32, 128), 235, np.uint8))]
    return [cue, *shown[1:-1], (f"{answer.name}, score {_score(answer.score)}", shown[-1][1])]


def in_full() -> Callable[[Answer], str]:
    return as_sentence if on_terminal() else as_line


def as_json(answer: Answer) -> str:
    return json.dumps(answer.summary())


def as_name(answer: Answer) -> str:
    return "\t".join(map(escaped, [_piped_name(answer), *(one.name for one in answer.top[1:])]))


def as_line(answer: Answer) -> str:
    line = f"{escaped(answer.cue)}\t{escaped(_piped_name(answer))}\t{_score(answer.score)}"
    for one in answer.top:
        line += f"\t{escaped(one.name)}\t{_score(_certainty(one))}"
    return line


def as_sentence(answer: Answer) -> str:
    """Return a line for a terminal. A rich Style is used directly, as there may be thousands."""
    if answer.name is None:
        name, style = "unknown", "bold red"
        details = f"nearest {answer.best} {_score(answer.score)}"
    else:
        name, style = answer.name, "bold green"
        details = f"score {_score(answer.score)}"
        if answer.runner_up_score is not None:
            details += f", runner-up {answer.runner_up} {_score(answer.runner_up_score)}"
        details += f", {_percent(answer.probability)} likely" if answer.probability else ""
        details += ", repaired" * answer.repaired + ", by a second look" * answer.second_look
    name = escaped(name)
    if console().color_system and not console().no_color:
        name = console().get_style(style).render(name)
    lines = [f"{escaped(answer.cue)}  {name}  {escaped(details)}"]
    for place, one in enumerate(answer.top, 1):
        chance = "" if one.probability is None else f"  {_percent(one.probability)}"
        lines.append(f"{place:4}  {escaped(one.name)}  {_score(one.score)}{chance}")
    return "\n".join(lines)


def _certainty(candidate: Candidate) -> float:
    return candidate.score if candidate.probability is None else candidate.probability


def _percent(chance: float) -> str:
    """Rounding must not claim a certainty."""
    return ">99%" if chance > 0.99 else "<1%" if chance < 0.01 else f"{chance:.0%}"


def _piped_name(answer: Answer) -> str:
    return "-" if answer.name is None else "\\-" if answer.name == "-" else answer.name


def _score(score: float) -> str:
    return f"{score:z.3f}"
