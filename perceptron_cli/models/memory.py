"""A memory: one input for each name, which comes back even from a damaged cue."""

from collections.abc import Iterator

import numpy as np

from perceptron_cli.core.patterns import Array, blocks, flat, to_patterns
from perceptron_cli.errors import counted
from perceptron_cli.models.answers import Answers
from perceptron_cli.models.dataset import Pairs
from perceptron_cli.models.encodings import Pictures
from perceptron_cli.models.model import Model

COPY_LEVELS = 2  # a cue within so many grey levels of a stored picture is that picture
REPAIRED_AT_ONCE = 128  # repair is slow, and answers should not wait for it long


class Memory(Model):
    job = "pairs"
    data: Pairs

    @property
    def kept(self) -> Pairs:
        return self.data

    @property
    def description(self) -> str:
        return f"a memory of {counted(len(self.names), 'pair')}"

    def are_right(self, answers: Answers, labels: Array) -> Array:
        errors = answers.outputs - to_patterns(self.targets.wanted[labels])
        allowed = self.targets.tolerance(self.network.output.activation)
        return np.asarray(np.abs(errors).max(axis=1) <= allowed)

    def batches(self, count: int) -> Iterator[slice]:
        step = min(REPAIRED_AT_ONCE, next(super().batches(count)).stop)
        return blocks(count, 1, step) if len(self.encoding.shape) > 1 else super().batches(count)

    def reconsidered(self, answers: Answers) -> Answers:
        """Repair the cues that are not copies of a stored picture, and ask the network again."""
        if not isinstance(self.encoding, Pictures):
            return answers
        cues, stored = map(self.encoding.encode, (answers.cues, self.data.values[answers.best]))
        copies = np.abs(flat(cues).astype(np.int16) - flat(stored)).max(axis=1) <= COPY_LEVELS
        answers = answers._replace(known=copies | (answers.known & bool(self.familiarity)))
        if copies.all():
            return answers
        from perceptron_cli.repair.matching import Repairer

        rows, repairer = np.flatnonzero(~copies), Repairer(self.data.values)
        repairs = map(repairer.repair, answers.cues[rows])
        pictures, changed, matches, explained, leads = map(np.array, zip(*repairs, strict=True))
        again, same = self.respond(pictures), self.targets.answers()
        again = again._replace(
            known=explained & (same[again.best] == same[matches]),
            repaired=changed,
            # Repair makes any cue look stored, so a doubtful one counts only as much as its lead.
            scores=again.scores * np.where(explained, 1, leads)[:, None],
        )
        better = again.scores.max(axis=1) > answers.scores[rows].max(axis=1)
        used = explained | (better & ~answers.known[rows])
        return answers.revised(rows, again, used)
