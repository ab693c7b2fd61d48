"""The rule of a trace, in the formulas of a textbook."""

from perceptron_cli.errors import listing
from perceptron_cli.show.terminal.traces.names import figure, unit_names
from perceptron_cli.teach.lesson import Lesson
from perceptron_cli.teach.network import ZERO, Activation
from perceptron_cli.teach.rules import Rule

SLOPES = {"linear": "", "sigmoid": " y (1 - y)", "tanh": " (1 - y^2)", "relu": " [1 if y > 0]"}


def rule_lines(lesson: Lesson) -> list[str]:
    run, exercise = lesson.run, lesson.exercise
    lines = [_forward(run.rule)]
    if len(exercise.target_names) > 1:
        pairs = zip(unit_names(lesson)[-1], exercise.target_names, strict=True)
        lines.append(f"The output units are {listing([f'{y} for {t}' for y, t in pairs])}.")
    classes = exercise.classes
    if classes and any(str(target) != label for target, label in classes.items()):
        lines.append(f"The targets are -1 for {classes[-1]}, and 1 for {classes[1]}.")
    if run.rule.classes and not run.rule.has_step_outputs:
        border = figure(run.rule.classes.border)
        lines.append(f"A row is right if y lies on its target's side of {border}.")
    return lines + _learning(run.rule) if run.epochs else lines


def _forward(rule: Rule) -> str:
    total = "sum = w . x + b" if rule.learns_bias else "sum = w . x"
    *hidden, output = rule.activations
    functions = [*(_function("h", rule, own) for own in hidden), _function("y", rule, output)]
    return f"{total}, and {'; '.join(functions)}."


def _function(letter: str, rule: Rule, activation: Activation) -> str:
    if activation.name == "step":
        low = rule.classes.low if rule.classes else 0
        at_zero = figure(activation.function(ZERO))
        return f"{letter} is 1 if the sum is above 0, {low} if below, and {at_zero} at 0"
    return (
        f"{letter} = sum" if activation.name == "linear" else f"{letter} = {activation.name}(sum)"
    )


def _learning(rule: Rule) -> list[str]:
    def update(factor: str) -> str:
        step = f"{figure(rule.rate)} * {factor}"
        return f"w += {step} * x, and b += {step}." if rule.learns_bias else f"w += {step} * x."

    if rule.update == "hebb":
        return [f"For each row, {update('target')}"]
    if rule.update == "sign":
        return ["t is the target as -1 or 1.", f"If t * sum <= 0, then {update('t')}"]
    if not shows_deltas(rule):
        return [f"error = target - y. Then {update('error')}"]
    *hidden, output = rule.activations
    lines = [
        "error = target - y, and loss = half the sum of the squared errors.",
        f"y's delta = error{SLOPES[output.name]}.",
    ]
    for activation in hidden:
        slope = SLOPES[activation.name].replace("y", "h")
        lines.append(f"h's delta = (weight * delta, summed over the outputs){slope}.")
    return [*lines, f"For each unit and its inputs x, {update('delta')}"]


def shows_deltas(rule: Rule) -> bool:
    """Say whether a unit's delta is something other than its error."""
    names = [activation.name for activation in rule.activations]
    return rule.update == "delta" and names != ["linear"]
