"""A trace for people: the picture, the rule, the steps and the result."""

from perceptron_cli.errors import counted
from perceptron_cli.show.terminal.output import Facts, facts, formula, on_terminal, say
from perceptron_cli.show.terminal.traces.names import figure, unit_names
from perceptron_cli.show.terminal.traces.rule_text import rule_lines
from perceptron_cli.show.terminal.traces.steps import show_steps, show_test
from perceptron_cli.teach.lesson import Lesson
from perceptron_cli.teach.margin import Margin
from perceptron_cli.teach.network import all_units
from perceptron_cli.teach.trace import SETTLED, Trace

RESULT_DIGITS = 8
LISTED_EPOCHS = 3  # The errors of so many first epochs are listed, and then that of the last.


def explain(lesson: Lesson) -> None:
    """The picture comes first, so that a short terminal keeps the steps in view."""
    if on_terminal() and lesson.run.ending != "diverged":
        _sketch(lesson)
    for text in rule_lines(lesson):
        say(text)
    show_steps(lesson)
    facts(_weights(lesson) + _outcome(lesson.run) + _theorem(lesson.run, lesson.margin))
    if lesson.test:
        show_test(lesson)


def _sketch(lesson: Lesson) -> None:
    exercise = lesson.exercise
    border = lesson.run.border(lesson.run.final)
    if border is None or exercise.classes is None or len(exercise.input_names) != 2:
        return
    from perceptron_cli.show.terminal.sketches import points_and_line

    rows = zip(exercise.inputs, exercise.targets, strict=True)
    points = [(x, y, target == 1) for (x, y), (target,) in rows]
    say("The rows, and the line of the final weights", "bold cyan")
    unit = [float(value) for value in (*border.weights, border.bias)]
    points_and_line(points, unit, exercise.input_names, list(exercise.classes.values()))


def _weights(lesson: Lesson) -> Facts:
    run = lesson.run
    units = all_units(run.final)
    names = [name for layer in unit_names(lesson) for name in layer]
    if len(run.steps) == 1 and len(run.final) > 1 and run.epochs and on_terminal():
        return []  # The only step has just shown them.
    rows = []
    for name, unit in zip(names, units, strict=True):
        text = ", ".join(figure(weight, RESULT_DIGITS) for weight in unit.weights)
        if run.rule.learns_bias:
            text += f"; bias {figure(unit.bias, RESULT_DIGITS)}"
        rows.append(("weights" if len(units) == 1 else f"weights of {name}", text))

    border = run.border(run.final)
    if border and any(border.weights):
        weights = [float(figure(weight, RESULT_DIGITS)) for weight in border.weights]
        bias = float(figure(border.bias, RESULT_DIGITS))
        equation = f"{formula(weights, lesson.exercise.input_names, bias)} = 0"
        rows.append(("line" if len(weights) == 2 else "boundary", equation))
    return rows


def _outcome(run: Trace) -> Facts:
    rows = [("ending", _ending(run))] if run.epochs else []
    if (run.rule.is_perceptron_rule and run.epochs) or run.ending == "diverged":
        return rows
    if run.epochs and run.rule.update != "hebb" and len(run.steps) > 1:
        rows.append(("squared errors", _errors_by_epoch(run)))
    if run.rule.classes:
        right = sum(not step.is_wrong for step in run.check)
        rows.append(("right", f"{right:,} of {counted(len(run.check), 'row')}, with these weights"))
    if not run.rule.has_step_outputs:
        loss = figure(sum(step.loss for step in run.check), RESULT_DIGITS)
        rows.append(("loss", f"{loss} over all the rows, with these weights"))
    return rows


def _ending(run: Trace) -> str:
    epochs = counted(run.epochs, "epoch")
    if run.ending == "diverged":
        return f"learning diverges; stopped in epoch {run.epochs:,}"
    if run.rule.is_perceptron_rule and run.ending == "converged":
        return f"converged after {epochs}: the last had no mistake"
    if run.rule.is_perceptron_rule or run.rule.update == "hebb":
        state = f"stopped after {epochs}"
    elif run.last_movement < SETTLED:
        state = f"the weights have settled: epoch {run.epochs:,} ends where it began"
    else:
        state = f"stopped after {epochs}; the weights still move, by {figure(run.last_movement, 2)}"
    if run.ending == "not_separable":
        through = "" if run.rule.learns_bias else " through the origin"
        return f"no line{through} separates these rows; {state}"
    return state


def _errors_by_epoch(run: Trace) -> str:
    errors = run.squared_errors()
    figures = [figure(error, 7) for error in errors]
    if len(figures) > LISTED_EPOCHS + 1:
        figures[LISTED_EPOCHS:-1] = ["..."]
    text = f"{', '.join(figures)}, summed over each epoch"
    is_growing = len(errors) > 2 and errors[-1] > errors[-2] > 2 * errors[0]
    return f"{text}. They grow, so this rate probably diverges" if is_growing else text


def _theorem(run: Trace, margin: Margin | None) -> Facts:
    """Compare the mistakes with the bound of the perceptron convergence theorem."""
    if not (run.rule.is_perceptron_rule and run.epochs):
        return []
    if margin is None:
        return [("mistakes", f"{run.mistakes:,}")]
    bound = f"starting from zero weights, the theorem allows at most {margin.mistake_bound:.4g}"
    longest = f"the longest input has the length R = {margin.radius:.4g}"
    return [
        ("mistakes", f"{run.mistakes:,} ({bound})"),
        ("margin", f"{margin.width:.4g} for the best line; {longest}"),
    ]
