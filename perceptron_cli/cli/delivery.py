"""Send each answer of `recall` wherever it is wanted: the screen, files, folders and a plot."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import BadCue
from perceptron_cli.files import is_folder
from perceptron_cli.model.answers import Answer, Answers
from perceptron_cli.model.model import Model
from perceptron_cli.read.cues import Cues
from perceptron_cli.show.terminal import answers as show
from perceptron_cli.show.terminal.output import Reporter, on_terminal
from perceptron_cli.show.terminal.pipes import exit_if_stdout_closed
from perceptron_cli.write.safeguards import check_output

MOST_DRAWN = 4  # cues, in the terminal
MOST_PLOTTED = 12


class Outlet:
    """One place where answers go."""

    def take(self, cues: Cues, answers: Answers, each: Sequence[Answer]) -> None:
        """Take a batch of answers, both as arrays and one by one."""

    def miss(self, error: BadCue) -> None:
        """Hear of a cue that could not be read."""

    def finish(self, reporter: Reporter) -> None:
        """Write whatever was gathered."""


class Screen(Outlet):
    def __init__(
        self, model: Model, cues: list[str], tell: Callable[[Answer], str], clean: bool
    ) -> None:
        self.model, self.tell, self.clean = model, tell, clean
        few = len(cues) <= MOST_DRAWN and not any(map(is_folder, cues))
        self.draws = tell is show.as_sentence and few

    def take(self, cues: Cues, answers: Answers, each: Sequence[Answer]) -> None:
        if not (self.draws and len(cues.names) <= MOST_DRAWN and answers.cues.ndim > 2):
            print("\n".join(map(self.tell, each)))
            return
        from perceptron_cli.show.terminal.sketches import pictures

        for row, answer in enumerate(each):
            pictures(show.panels(self.model, answers, row, self.clean))
            print(self.tell(answer))

    def miss(self, error: BadCue) -> None:
        if self.tell is show.as_json:
            print(json.dumps({"cue": error.cue, "error": str(error)}))
        elif self.tell is show.as_name:
            # These lines do not name their cues, so only their order pairs them with the cues.
            print("-")


class Outputs(Outlet):
    """The network's outputs, as pictures or as an array."""

    def __init__(
        self, model: Model, option: str, inputs: list[str], clean: bool, force: bool
    ) -> None:
        from perceptron_cli.write.outputs import Destination

        self.model, self.clean = model, clean
        self.destination = Destination(option, inputs[0], inputs[1:], force)

    def take(self, cues: Cues, answers: Answers, each: Sequence[Answer]) -> None:
        self.destination.check_room(len(cues.names))
        if self.destination.numbers:
            self.destination.rows.append(show.output_numbers(self.model, answers, self.clean))
            return
        for row, answer in enumerate(each):
            if answer.name is not None:
                self.destination.add_picture(
                    answer.cue, show.output(self.model, answers, row, self.clean)
                )

    def finish(self, reporter: Reporter) -> None:
        self.destination.finish()


class Spreadsheet(Outlet):
    def __init__(self, path: Path, inputs: list[str], force: bool) -> None:
        from perceptron_cli.write.answer_table import AnswerTable

        check_output(path, [path.suffix.lower()], inputs, force)
        self.table = AnswerTable(path)

    def take(self, cues: Cues, answers: Answers, each: Sequence[Answer]) -> None:
        self.table.add(each, cues.sheet)

    def miss(self, error: BadCue) -> None:
        self.table.add([error.cue], None)

    def finish(self, reporter: Reporter) -> None:
        self.table.finish()


class Folders(Outlet):
    def __init__(self, folder: Path) -> None:
        from perceptron_cli.write.sorting import Sorter

        self.sorter = Sorter(folder)

    def take(self, cues: Cues, answers: Answers, each: Sequence[Answer]) -> None:
        for answer in each:
            self.sorter.add(answer.cue, answer.name)


class Plot(Outlet):
    def __init__(self, model: Model, path: Path, clean: bool) -> None:
        self.model, self.path, self.clean = model, path, clean
        self.rows: list[list[tuple[str, Array]]] = []

    def take(self, cues: Cues, answers: Answers, each: Sequence[Answer]) -> None:
        for row, answer in enumerate(each[: MOST_PLOTTED + 1 - len(self.rows)]):
            self.rows.append(
                show.captioned(answer, show.panels(self.model, answers, row, self.clean))
            )

    def finish(self, reporter: Reporter) -> None:
        from perceptron_cli.show.plots.curves import recalled

        if self.rows:
            recalled(self.path, self.rows[:MOST_PLOTTED], self.model.encoding)
        if len(self.rows) > MOST_PLOTTED:
            reporter.note(f"{self.path} shows the first {MOST_PLOTTED} cues.")


def deliver(
    batches: Iterable[tuple[Cues, Answers] | BadCue],
    names: Sequence[str],
    top: int,
    outlets: Sequence[Outlet],
    reporter: Reporter,
) -> int:
    """Give every answer to every outlet, and return the exit code."""
    code = 0
    only_prints = all(isinstance(outlet, Screen) for outlet in outlets)
    for batch in batches:
        if isinstance(batch, BadCue):
            reporter.error(str(batch))
            for outlet in outlets:
                outlet.miss(batch)
            code = 2
        else:
            if on_terminal():
                reporter.clear()
            each = list(batch[1].each(names, top))
            for outlet in outlets:
                outlet.take(*batch, each)
            code = max(code, int(not batch[1].known.all()))
        if only_prints:
            exit_if_stdout_closed()
    for outlet in outlets:
        outlet.finish(reporter)
    return code
