"""A memory: one input for each name, which comes back even from a damaged cue."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.network import Signals
from perceptron_cli.core.patterns import Array, blocks, flat, to_patterns
from perceptron_cli.core.pixels import planes
from perceptron_cli.errors import counted
from perceptron_cli.inputs.dataset import Pairs
from perceptron_cli.inputs.encodings import Pictures
from perceptron_cli.model.answers import Answers
from perceptron_cli.model.model import Model
from perceptron_cli.saved import Json, Saved

if TYPE_CHECKING:
    from perceptron_cli.memory.second_look import SecondLook

COPY_LEVELS = 2  # a cue within so many grey levels of a stored picture is that picture
NEARLY_ONE = 0.999  # the highest score of any cue but the stored picture itself
REPAIRED_AT_ONCE = 128  # repair is slow, and answers should not wait for it long


@dataclass(eq=False, repr=False)
class Memory(Model):
    job = "pairs"
    data: Pairs
    looks_twice: bool = True  # format version 1 had no second look, and no doubt in a sound repair

    @property
    def kept(self) -> Pairs:
        return self.data

    @property
    def description(self) -> str:
        return f"a memory of {counted(len(self.names), 'pair')}"

    @property
    def refuses(self) -> bool:
        return self.looks_twice and self.data.values.ndim > 2

    def saved(self) -> Json:
        return {"second_look": self.looks_twice}

    @staticmethod
    def restored_fields(saved: Saved) -> Json:
        return {"looks_twice": bool(saved.optional("second_look", bool))}

    def are_right(self, signals: Signals, labels: Array) -> Array:
        errors = signals.outputs - to_patterns(self.targets.wanted[labels])
        allowed = self.targets.tolerance(self.network.output.activation)
        return np.asarray(np.abs(errors).max(axis=1) <= allowed)

    def batches(self, count: int) -> Iterator[slice]:
        step = min(REPAIRED_AT_ONCE, next(super().batches(count)).stop)
        return blocks(count, 1, step) if len(self.encoding.shape) > 1 else super().batches(count)

    def reconsidered(self, answers: Answers) -> Answers:
        """Know a copy of a stored picture. Repair any other cue, and failing that look again."""
        if not isinstance(self.encoding, Pictures):
            return answers
        cues, stored = map(self.encoding.encode, (answers.cues, self.data.values[answers.best]))
        copies = np.abs(flat(cues).astype(np.int16) - flat(stored)).max(axis=1) <= COPY_LEVELS
        answers = answers._replace(known=copies | (answers.known & bool(self.familiarity)))
        if not copies.all():
            answers = self._repaired(answers, np.flatnonzero(~copies))
        if self.looks_twice and not answers.known.all():
            answers = self._looked_at_again(answers, np.flatnonzero(~answers.known))
        if answers.cues.ndim == 4:
            from perceptron_cli.repair.colours import recoloured

            other = recoloured(answers.cues, self.data.values[answers.best])
            answers, copies = answers._replace(known=answers.known & ~other), copies & ~other
        highest = np.maximum(answers.scores.max(axis=1, keepdims=True), NEARLY_ONE)
        return answers._replace(
            scores=answers.scores * np.where(copies[:, None], 1, NEARLY_ONE / highest)
        )

    def _repaired(self, answers: Answers, rows: Array) -> Answers:
        from perceptron_cli.repair.matching import Repairer

        # A colour network's cues are repaired as their three planes, side by side.
        repairs = map(
            Repairer(planes(self._pictures)).repair, planes(self.encoding.toned(answers.cues[rows]))
        )
        pictures, changed, matches, explained, leads = map(np.array, zip(*repairs, strict=True))
        pictures = (
            np.stack(np.split(pictures, 3, axis=2), 3) if self._pictures.ndim == 4 else pictures
        )
        again = self._asked(pictures, matches, explained)
        # Repair makes any cue look stored, so it counts only as much as its lead.
        leads = leads if self.looks_twice else np.where(explained, 1, leads)
        again = again._replace(repaired=changed, scores=again.scores * leads[:, None])
        better = again.scores.max(axis=1) > answers.scores[rows].max(axis=1)
        return answers.revised(rows, again, explained | (better & ~answers.known[rows]))

    def _looked_at_again(self, answers: Answers, rows: Array) -> Answers:
        scores, known = self._second_look.look(self.encoding.toned(answers.cues[rows]))
        matches = scores.argmax(axis=1)
        again = self._asked(self._pictures[matches], matches, known)
        return answers.revised(rows, again._replace(scores=scores, second_look=np.ones_like(known)))

    def _asked(self, pictures: Array, matches: Array, known: Array) -> Answers:
        """Ask the network. A cue stays known only if it gives the matching picture's answer."""
        again, same = self.respond(pictures), self.targets.answers()
        return again._replace(known=known & (same[again.best] == same[matches]))

    @cached_property
    def _pictures(self) -> Array:
        return self.encoding.toned(self.data.values)

    @cached_property
    def _second_look(self) -> "SecondLook":
        from perceptron_cli.memory.second_look import SecondLook

        return SecondLook(self._pictures, self.targets.answers(), self.fixed, self.settings.seed)
