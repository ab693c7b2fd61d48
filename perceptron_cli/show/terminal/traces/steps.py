"""The steps of a trace: as one table with a line for each, or as a block for each."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from perceptron_cli.errors import counted
from perceptron_cli.show.terminal.output import compact_table, fits, line, on_terminal, say
from perceptron_cli.show.terminal.traces.names import figure, rounded, source_names, unit_names
from perceptron_cli.show.terminal.traces.rule_text import shows_deltas
from perceptron_cli.teach.lesson import Lesson
from perceptron_cli.teach.network import Unit, all_units
from perceptron_cli.teach.trace import Step

# Of a long run, a terminal gets so many of the first and of the last steps.
SHOWN_LINES = (40, 12)
SHOWN_BLOCKS = (8, 1)
TABLE_DECIMALS = 4
BLOCK_DECIMALS = 8


class _Cell(NamedTuple):
    """A number in the table of steps. Its title has two lines."""

    above: str
    title: str
    value: Decimal | int | str
    is_input: bool = False


def show_steps(lesson: Lesson) -> None:
    steps = lesson.run.steps
    if not on_terminal():
        _print_lines(steps, partial(_step_cells, lesson))
        return
    is_smooth = shows_deltas(lesson.run.rule) and lesson.run.epochs > 0
    if is_smooth or not _show_table(lesson, steps, partial(_step_cells, lesson)):
        _show_blocks(lesson)


def show_test(lesson: Lesson) -> None:
    say("The final weights on the rows of --test:", "bold cyan")
    cells = partial(_forward_cells, lesson, with_targets=False)
    if not (on_terminal() and _show_table(lesson, lesson.test, cells)):
        _print_lines(lesson.test, cells)


# One line for each step


def _print_lines(steps: Sequence[Step], cells: Callable[[Step], list[_Cell]]) -> None:
    line(*(f"{cell.above} {cell.title}".strip() for cell in cells(steps[0])))
    for step in steps:
        line(*(_text(cell.value, figure) for cell in cells(step)))


def _show_table(
    lesson: Lesson, steps: Sequence[Step], cells: Callable[[Step], list[_Cell]]
) -> bool:
    """Show a table if one fits in the terminal, if need be without the inputs. Say if one did."""
    first, left_out, last = _shortened(steps, SHOWN_LINES)
    decimals = TABLE_DECIMALS if steps[0].epoch else BLOCK_DECIMALS
    write = partial(rounded, decimals=decimals)
    all_cells = [cells(step) for step in (*first, *last)]
    for with_inputs in (True, False):
        shown = [[cell for cell in row if with_inputs or not cell.is_input] for row in all_cells]
        titles = [[cell.above for cell in shown[0]], [cell.title for cell in shown[0]]]
        rows = [[_text(cell.value, write) for cell in row] for row in shown]
        if left_out:
            rows.insert(len(first), ["..."])
        if steps[0].epoch:
            start = [
                write(value)
                for unit in all_units(steps[0].before)
                for value in _parameters(lesson, unit)
            ]
            rows.insert(0, ["start", *[""] * (len(shown[0]) - len(start) - 1), *start])
        if fits(titles + rows):
            compact_table(titles if any(titles[0]) else titles[1:], rows)
            _say_left_out(left_out)
            return True
    return False


def _step_cells(lesson: Lesson, step: Step) -> list[_Cell]:
    if not step.epoch:
        verdict = [_Cell("", "answer", "wrong" if step.is_wrong else "right")]
        loss = [_Cell("", "loss", step.loss)]
        return _forward_cells(lesson, step) + (verdict if lesson.run.rule.classes else loss)
    cells = [_Cell("", "epoch", step.epoch), *_forward_cells(lesson, step)]
    rule = lesson.run.rule
    units = unit_names(lesson)
    if rule.update == "sign":
        cells.append(_Cell("", "wrong", "yes" if step.is_wrong else "no"))
    elif rule.update != "hebb":
        cells += _for_each("error", units[-1], step.errors)
    if shows_deltas(rule):
        cells.append(_Cell("", "loss", step.loss))
        for names, deltas in zip(units, step.deltas, strict=True):
            cells += _for_each("delta", names, deltas)

    names = _weight_names(lesson)
    before, after = (
        [value for unit in all_units(network) for value in _parameters(lesson, unit)]
        for network in (step.before, step.after)
    )
    for name, old, new in zip(names, before, after, strict=True):
        cells.append(_Cell("change", f"in {name}", new - old))
    return cells + [_Cell("new", name, new) for name, new in zip(names, after, strict=True)]


def _forward_cells(lesson: Lesson, step: Step, with_targets: bool = True) -> list[_Cell]:
    rule = lesson.run.rule
    inputs = zip(lesson.exercise.input_names, step.signals[0].inputs, strict=True)
    cells = [_Cell("", "row", step.row + 1), *(_Cell("", *pair, is_input=True) for pair in inputs)]
    units = unit_names(lesson)
    if with_targets:
        cells += _for_each("target", units[-1], step.targets)
    if rule.update == "hebb" and step.epoch:  # The Hebb rule never looks at the outputs.
        return cells
    for names, activation, signals in zip(units, rule.activations, step.signals, strict=True):
        if activation.name != "linear":
            cells += _for_each("sum", names, signals.sums)
        cells += [_Cell("", *pair) for pair in zip(names, signals.outputs, strict=True)]
    if not with_targets and rule.classes and not rule.has_step_outputs:
        cells += _for_each("class", units[-1], rule.answers(step.signals[-1].outputs))
    return cells


def _for_each(what: str, units: Sequence[str], values: Sequence[Decimal]) -> list[_Cell]:
    if units == ["y"]:
        return [_Cell("", what, values[0])]
    return [_Cell(what, f"of {unit}", value) for unit, value in zip(units, values, strict=True)]


def _weight_names(lesson: Lesson) -> list[str]:
    """Number the weights as --weights lists them, and the biases as --bias does."""
    units = all_units(lesson.run.start)
    names = []
    count = 0
    for number, unit in enumerate(units, 1):
        names += [f"w{count + place}" for place in range(1, len(unit.weights) + 1)]
        count += len(unit.weights)
        if lesson.run.rule.learns_bias:
            names.append("b" if len(units) == 1 else f"b{number}")
    return names


# One block for each step


def _show_blocks(lesson: Lesson) -> None:
    first, left_out, last = _shortened(lesson.run.steps, SHOWN_BLOCKS)
    for step in first:
        _show_block(lesson, step)
    _say_left_out(left_out)
    for step in last:
        _show_block(lesson, step)


def _show_block(lesson: Lesson, step: Step) -> None:
    inputs = zip(lesson.exercise.input_names, step.signals[0].inputs, strict=True)
    place = f"Epoch {step.epoch}, row {step.row + 1}" if step.epoch else f"Row {step.row + 1}"
    heading = f"{place}: {', '.join(f'{name} = {figure(value)}' for name, value in inputs)}"
    if lesson.run.rule.update == "hebb" and step.epoch:
        say(f"{heading}; target {', '.join(map(figure, step.targets))}", "bold cyan")
    else:
        say(f"{heading}; loss {_block_number(step.loss)}", "bold cyan")
        titles = ["unit", "sum", "output", "target", "error", *(["delta"] if step.deltas else [])]
        compact_table([titles], list(_unit_rows(lesson, step)))
    if not step.epoch:
        return
    layers = zip(unit_names(lesson), source_names(lesson), step.before, step.after, strict=True)
    for names, sources, before, after in layers:
        bias = ["bias"] if lesson.run.rule.learns_bias else []
        titles = ["", *(f"from {source}" for source in sources), *bias]
        rows = []
        for name, old, new in zip(names, before, after, strict=True):
            changes = (
                b - a
                for a, b in zip(_parameters(lesson, old), _parameters(lesson, new), strict=True)
            )
            rows.append([f"change in the weights of {name}", *map(_block_number, changes)])
            rows.append([f"new weights of {name}", *map(_block_number, _parameters(lesson, new))])
        compact_table([titles], rows)


def _unit_rows(lesson: Lesson, step: Step) -> Iterator[list[str]]:
    for depth, (names, signals) in enumerate(zip(unit_names(lesson), step.signals, strict=True)):
        is_output = depth == len(step.signals) - 1
        for at, name in enumerate(names):
            aims = [step.targets[at], step.errors[at]] if is_output else ["", ""]
            delta = [step.deltas[depth][at]] if step.deltas else []
            values = [signals.sums[at], signals.outputs[at], *aims, *delta]
            yield [name, *(_text(value, _block_number) for value in values)]


def _block_number(value: Decimal) -> str:
    return rounded(value, BLOCK_DECIMALS)


# For both


def _parameters(lesson: Lesson, unit: Unit) -> tuple[Decimal, ...]:
    """Return a unit's weights, and then its bias if it has one."""
    return (*unit.weights, unit.bias) if lesson.run.rule.learns_bias else unit.weights


def _text(value: object, write: Callable[[Decimal], str]) -> str:
    return write(value) if isinstance(value, Decimal) else str(value)


def _shortened(
    steps: Sequence[Step], shown: tuple[int, int]
) -> tuple[Sequence[Step], int, Sequence[Step]]:
    """Return the first steps, how many are then left out, and the last ones."""
    first, last = shown
    if len(steps) <= first + last:
        return steps, 0, []
    return steps[:first], len(steps) - first - last, steps[-last:]


def _say_left_out(count: int) -> None:
    if count:
        say(f"{counted(count, 'step')} left out. A pipe or --json gets them all.")
