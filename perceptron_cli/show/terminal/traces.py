"""Show what `trace` did."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from perceptron_cli.errors import counted
from perceptron_cli.show.terminal.output import facts, formula, on_terminal, record, say, table
from perceptron_cli.teach.margin import Margin
from perceptron_cli.teach.trace import Step, Trace, Unit, plain

UPDATES = {
    "error": "After each row, w += {rate} (target - y) x, and b += {rate} (target - y).",
    "sign": "With t = -1 or 1 for the target: if t sum <= 0, w += {rate} t x, and b += {rate} t.",
    "delta": "After each row, w += {rate} (target - sum) x, and b += {rate} (target - sum).",
}
FIRST_STEPS, LAST_STEPS = 40, 12  # of a long run, on a terminal
DIGITS = 5  # of a sum or a weight in the steps, on a terminal


def as_json(run: Trace, margin: Margin | None) -> None:
    def unit(one: Unit) -> dict[str, object]:
        return {"weights": [*map(plain, one.weights)], "bias": plain(one.bias)}

    record(
        **unit(run.steps[-1].unit),
        epochs=run.steps[-1].epoch,
        mistakes=sum(step.wrong for step in run.steps),
        ending=run.ending,
        margin=margin and margin.width,
        mistake_bound=margin and margin.mistake_bound,
        steps=[
            {
                "epoch": s.epoch,
                "row": s.row + 1,
                "sum": plain(s.sum),
                "output": plain(s.output),
                "target": s.target,
                **unit(s.unit),
            }
            for s in run.steps
        ],
    )


def explain(
    run: Trace, margin: Margin | None, inputs: Sequence[str], labels: Mapping[int, str]
) -> None:
    """Show the rule, each step, and how it ended."""
    rule, unit = run.rule, run.steps[-1].unit
    update = UPDATES[rule.update].format(rate=figure(rule.rate))
    say(
        f"sum = w . x{' + b' * rule.learns_bias}. "
        f"y is 1 above 0, {rule.low} below, and {figure(rule.at_zero)} at 0."
    )
    say(update if rule.learns_bias else f"{update.partition(', and b')[0]}.")
    if any(str(target) != label for target, label in labels.items()):
        say(f"The targets are -1 for {labels[-1]}, and 1 for {labels[1]}.")
    _steps(run, inputs)
    if on_terminal() and len(inputs) == 2:
        from perceptron_cli.show.terminal.sketches import points_and_line

        points = [
            (float(x), float(y), target == 1)
            for (x, y), target in zip(run.rows, run.targets, strict=True)
        ]
        points_and_line(
            points, [*map(float, (*unit.weights, unit.bias))], inputs, [*labels.values()]
        )
    bias = f"; bias {figure(unit.bias)}" * rule.learns_bias
    boundary = equation(unit, inputs) if any(unit.weights) else "none: the weights are 0"
    rows = [
        ("weights", ", ".join(map(figure, unit.weights)) + bias),
        ("line" if len(inputs) == 2 else "boundary", boundary),
        ("ending", ending(run)),
        ("mistakes", _mistakes(run, margin)),
    ]
    if margin:
        longest = f"for inputs of length up to R = {margin.radius:.4g}"
        rows.append(("margin", f"{margin.width:.4g} at best, {longest}"))
    facts(rows)


def figure(value: Decimal | float) -> str:
    return f"{float(value) + 0:.10g}"


def equation(unit: Unit, inputs: Sequence[str]) -> str:
    return f"{formula([*map(float, unit.weights)], inputs, float(unit.bias))} = 0"


def ending(run: Trace) -> str:
    epochs = counted(run.steps[-1].epoch, "epoch")
    if run.ending == "converged":
        return f"converged after {epochs}"
    if run.ending == "not_separable":
        through = "" if run.rule.learns_bias else " through the origin"
        return f"no line{through} separates these rows; stopped after {epochs}"
    return f"stopped at the limit of {epochs}"


def _steps(run: Trace, inputs: Sequence[str]) -> None:
    def short(value: Decimal) -> str:
        """A terminal would break a longer number in two."""
        places = max(0, DIGITS - 1 - value.adjusted())
        return figure(round(float(value), places)) if on_terminal() else figure(value)

    def weights(unit: Unit) -> list[str]:
        return [*map(short, unit.weights), *[short(unit.bias)] * run.rule.learns_bias]

    def cells(step: Step) -> list[object]:
        return [
            step.epoch,
            step.row + 1,
            *map(figure, run.rows[step.row]),
            short(step.sum),
            figure(step.output),
            step.target,
            *weights(step.unit),
            "wrong" * step.wrong,
        ]

    titles = [
        "epoch",
        "row",
        *inputs,
        "sum",
        "y",
        "target",
        *(f"w {name}" for name in inputs),
        *["bias"] * run.rule.learns_bias,
        "",
    ]
    steps, start = run.steps, ["start", *[""] * (len(inputs) + 4), *weights(run.start), ""]
    hidden = len(steps) - FIRST_STEPS - LAST_STEPS if on_terminal() else 0
    if hidden <= 0:
        table("", titles, [*[start] * on_terminal(), *map(cells, steps)])
        return
    table(
        "",
        titles,
        [start, *map(cells, steps[:FIRST_STEPS]), ["..."], *map(cells, steps[-LAST_STEPS:])],
    )
    say(f"{counted(hidden, 'step')} left out. A pipe or --json gets them all.")


def _mistakes(run: Trace, margin: Margin | None) -> str:
    count = f"{sum(step.wrong for step in run.steps):,}"
    if margin is None:
        return f"{count}; with no margin, there is no bound"
    bound = f"(R / margin)^2 = {margin.mistake_bound:.4g}"
    if run.rule.update == "delta" or any(run.start.weights) or run.start.bias:
        return f"{count}; the bound of {bound} is for a perceptron from zero"
    return f"{count}, within the bound of {bound}"
