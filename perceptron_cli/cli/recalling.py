"""The work of `recall`: read the cues, answer them, and send each answer where it is wanted."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from perceptron_cli.core.patterns import Array, speckle
from perceptron_cli.data.cues import read_cues
from perceptron_cli.data.files import is_folder
from perceptron_cli.data.model_file import archive as model_file
from perceptron_cli.data.own_activation import attached
from perceptron_cli.errors import InputError
from perceptron_cli.models.answers import Answers, answer
from perceptron_cli.show import answers as show
from perceptron_cli.show.output import Reporter, on_terminal

MOST_DRAWN = 4  # cues, in the terminal
MOST_PLOTTED = 12


class Recall:
    """One run of the command. `form` is "json", "brief" or "full"."""

    def __init__(
        self,
        model: Path,
        activation: str | None,
        cues: list[str],
        output: str | None,
        plot: Path | None,
        clean: bool,
        form: str,
        force: bool,
    ) -> None:
        self.model = attached(model_file.load(model), activation)
        self.cues, self.plot, self.clean = cues, plot, clean
        self.plotted: list[list[tuple[str, Array]]] = []
        full = show.as_sentence if on_terminal() else show.as_line
        self.tell = {"json": show.as_json, "brief": show.as_name}.get(form, full)
        few = len(cues) <= MOST_DRAWN and not any(map(is_folder, cues))
        self.draws = self.tell is show.as_sentence and self.model.encoding.pictures and few
        self.destination = None
        if output is not None:
            from perceptron_cli.data.outputs import Destination

            has_pictures = self.model.targets is None or self.model.targets.ndim == 3
            self.destination = Destination(output, [str(model), *cues], has_pictures, force)
            self.destination.check_room(len(cues))

    def run(
        self, repair: bool, guess: bool, threshold: float | None, noise: float, seed: int
    ) -> int:
        """Answer every cue, and return the exit code."""
        code, rng = 0, np.random.default_rng(seed) if noise else None
        with Reporter() as reporter:
            for batch in read_cues(self.cues, self.model.encoding, reporter):
                if isinstance(batch, InputError):
                    reporter.error(str(batch))
                    code = 2
                    continue
                if self.destination:
                    self.destination.check_room(len(batch.names))
                self.draws &= len(batch.names) <= MOST_DRAWN
                inputs = speckle(batch.inputs, noise, rng) if rng else batch.inputs
                names = iter(batch.names)
                for answers in answer(self.model, inputs, repair, guess, threshold):
                    if on_terminal():
                        reporter.clear()
                    self._deliver(names, answers)
                    code = max(code, int(not answers.known.all()))
        if self.destination:
            self.destination.finish()
        if self.plot and self.plotted:
            from perceptron_cli.show.plots import recalled

            recalled(self.plot, self.plotted[:MOST_PLOTTED])
            if len(self.plotted) > MOST_PLOTTED:
                reporter.note(f"{self.plot} shows the first {MOST_PLOTTED} cues.")
        return code

    def _deliver(self, names: Iterator[str], answers: Answers) -> None:
        model, destination = self.model, self.destination
        if destination and destination.numbers:
            destination.rows.append(show.output_numbers(model, answers, self.clean))
        for row, verdict in enumerate(show.verdicts(model, names, answers)):
            if destination and not destination.numbers and verdict.name is not None:
                destination.add_picture(verdict.cue, show.output(model, answers, row, self.clean))
            if self.plot and len(self.plotted) <= MOST_PLOTTED:
                panels = show.panels(model, answers, row, self.clean)
                self.plotted.append(show.captioned(verdict, panels))
            if self.draws:
                from perceptron_cli.show.sketches import pictures

                pictures(show.panels(model, answers, row, self.clean))
            self.tell(verdict)
