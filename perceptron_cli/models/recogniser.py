"""A recogniser: an output unit for each name, made from examples, which names new inputs."""

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import counted
from perceptron_cli.models.answers import Answers
from perceptron_cli.models.dataset import Album
from perceptron_cli.models.model import Model
from perceptron_cli.repair.speckle import despeckled, speckled


class Recogniser(Model):
    job = "examples"

    @property
    def kept(self) -> Album | None:
        """`add` and `forget` need the pictures, and cannot change what `train` made."""
        return self.data if isinstance(self.data, Album) and not self.settings.learns else None

    @property
    def description(self) -> str:
        examples = counted(sum(self.counts), "example")
        return f"a recogniser of {counted(len(self.names), 'name')}, from {examples}"

    def are_right(self, answers: Answers, labels: Array) -> Array:
        return np.asarray(answers.best == labels)

    def reconsidered(self, answers: Answers) -> Answers:
        """Give unknown pictures a second chance, if they are speckled."""
        rows = np.flatnonzero(~answers.known)
        rows = rows[speckled(answers.cues[rows])] if len(rows) else rows
        if not len(rows):
            return answers
        again = self.respond(despeckled(answers.cues[rows]))
        return answers.revised(rows, again._replace(repaired=np.ones(len(rows), bool)))
