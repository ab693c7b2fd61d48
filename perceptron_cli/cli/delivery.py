"""Send each answer of `recall` wherever it is wanted: the screen, a file and a plot."""

from collections.abc import Callable, Iterable
from pathlib import Path

from perceptron_cli.core.patterns import Array
from perceptron_cli.data.files import is_folder
from perceptron_cli.data.outputs import Destination
from perceptron_cli.errors import InputError
from perceptron_cli.models.answers import Answer, Answers
from perceptron_cli.models.model import Model
from perceptron_cli.show import answers as show
from perceptron_cli.show.output import Reporter, on_terminal

MOST_DRAWN = 4  # cues, in the terminal
MOST_PLOTTED = 12


class Delivery:
    def __init__(
        self,
        model: Model,
        cues: list[str],
        tell: Callable[[Answer], None],
        destination: Destination | None,
        plot: Path | None,
        clean: bool,
        top: int,
    ) -> None:
        self.model, self.tell, self.destination = model, tell, destination
        self.plot, self.clean, self.top = plot, clean, top
        self.plotted: list[list[tuple[str, Array]]] = []
        few = len(cues) <= MOST_DRAWN and not any(map(is_folder, cues))
        self.draws = tell is show.as_sentence and few

    def deliver(self, batches: Iterable[Answers | InputError], reporter: Reporter) -> int:
        """Deliver every answer, and return the exit code."""
        code = 0
        for batch in batches:
            if isinstance(batch, InputError):
                reporter.error(str(batch))
                code = 2
                continue
            if on_terminal():
                reporter.clear()
            self._deliver(batch)
            code = max(code, int(not batch.known.all()))
        if self.destination:
            self.destination.finish()
        if self.plot and self.plotted:
            from perceptron_cli.show.plots import recalled

            recalled(self.plot, self.plotted[:MOST_PLOTTED])
            if len(self.plotted) > MOST_PLOTTED:
                reporter.note(f"{self.plot} shows the first {MOST_PLOTTED} cues.")
        return code

    def _deliver(self, answers: Answers) -> None:
        model, destination = self.model, self.destination
        self.draws &= len(answers.known) <= MOST_DRAWN and answers.cues.ndim > 2
        if destination:
            destination.check_room(len(answers.known))
        if destination and destination.numbers:
            destination.rows.append(show.output_numbers(model, answers, self.clean))
        for row, answer in enumerate(answers.each(model.names, self.top)):
            if destination and not destination.numbers and answer.name is not None:
                destination.add_picture(answer.cue, show.output(model, answers, row, self.clean))
            if self.plot and len(self.plotted) <= MOST_PLOTTED:
                panels = show.panels(model, answers, row, self.clean)
                self.plotted.append(show.captioned(answer, panels))
            if self.draws:
                from perceptron_cli.show.sketches import pictures

                pictures(show.panels(model, answers, row, self.clean))
            self.tell(answer)
