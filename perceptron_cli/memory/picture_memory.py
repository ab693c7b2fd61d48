"""A memory of pictures, which also knows damaged copies and new photos of them.

The network is right only for the stored pictures themselves. So any other cue is first traced to a
stored picture, by repair or by a second look, and the network is given the result.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from perceptron_cli.core.patterns import Array, flat
from perceptron_cli.core.pixels import is_colour, planes
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.listener import Listener
from perceptron_cli.memory.memory import Memory
from perceptron_cli.model.answers import Answers

if TYPE_CHECKING:
    from perceptron_cli.memory.repair.matching import Repair
    from perceptron_cli.memory.second_look import Look, SecondLook

COPY_LEVELS = 2  # A cue within so many grey levels of a stored picture is that picture.
NEARLY_ONE = 0.999  # This is the highest score of any cue but the stored picture itself.
REPAIRED_AT_ONCE = 128  # Repair is slow, and the first answers should not wait long for it.


@dataclass(eq=False, repr=False, kw_only=True)
class PictureMemory(Memory):
    kind = "picture memory"

    encoding: Pictures
    _second_look: "SecondLook | None" = field(default=None, init=False)  # made on first use

    @property
    def says_unknown(self) -> bool:
        return True

    @property
    def minds_stretching(self) -> bool:
        return self._second_look.minds_stretching if self._second_look else super().minds_stretching

    @property
    def batch_size(self) -> int:
        return min(REPAIRED_AT_ONCE, super().batch_size)

    def reconsider(self, answers: Answers, listener: Listener) -> Answers:
        """Know a copy of a stored picture. Repair any other cue, and failing that look again."""
        copies = self._are_copies(answers)
        # Without a novelty detector, one pass calls every cue known, which is no evidence.
        known = copies | answers.known if self.novelty_detector else copies
        answers = answers._replace(known=known)
        if not copies.all():
            answers = self._repair(answers, np.flatnonzero(~copies))
        if not answers.known.all():
            answers = self.look_again(answers, np.flatnonzero(~answers.known), listener)

        recoloured = self._are_recoloured(answers)
        # Only a true copy may score 1, so the scores of any other cue are scaled to stay below it.
        highest = np.maximum(answers.scores.max(axis=1), NEARLY_ONE)
        factors = np.where(copies & ~recoloured, 1, NEARLY_ONE / highest)
        return answers._replace(
            known=answers.known & ~recoloured, scores=answers.scores * factors[:, None]
        )

    def _are_copies(self, answers: Answers) -> Array:
        cues = flat(self.encoding.encode(answers.cues)).astype(np.int16)
        stored = flat(self.encoding.encode(self.data.values[answers.best]))
        return np.asarray(np.abs(cues - stored).max(axis=1) <= COPY_LEVELS)

    def _repair(self, answers: Answers, rows: Array) -> Answers:
        repairs = self.repairs_of(answers.cues[rows])
        pictures = np.array([repair.picture for repair in repairs])
        changed = np.array([repair.changed for repair in repairs])
        matches = np.array([repair.stored for repair in repairs])
        explained = np.array([repair.explained for repair in repairs])
        leads = np.array([repair.lead for repair in repairs])
        if self.encoding.in_colour:  # The three planes lie side by side, and become channels again.
            pictures = np.stack(np.split(pictures, 3, axis=2), axis=3)

        again = self._ask_network(pictures, matches, explained)
        scores = again.scores * self.trust_in_repairs(leads, explained)[:, None]
        is_better = scores.max(axis=1) > answers.scores[rows].max(axis=1)
        accepted = explained | (is_better & ~answers.known[rows])
        return answers.revised(rows, again._replace(repaired=changed, scores=scores), accepted)

    def repairs_of(self, cues: Array) -> "list[Repair]":
        from perceptron_cli.memory.repair.matching import Repairer

        repairer = Repairer(planes(self.pictures))
        return [repairer.repair(cue) for cue in self.planes_of(cues)]

    def planes_of(self, pictures: Array) -> Array:
        """A colour network's pictures are repaired as their three planes, side by side."""
        return planes(self.encoding.to_model_channels(pictures))

    def trust_in_repairs(self, leads: Array, explained: Array) -> Array:
        """Return the factors for the scores of repaired cues.

        Repair makes any cue look stored, so each counts only as much as its best match led the
        runner-up. `explained` marks the accepted matches, which version 1 models go by.
        """
        return leads

    def look_again(self, answers: Answers, rows: Array, listener: Listener) -> Answers:
        """Answer these rows with the stored pictures that the second look finds."""
        look = self.second_look(listener).look(answers.cues[rows])
        return answers.revised(rows, self.answers_by_look(look))

    def answers_by_look(self, look: "Look") -> Answers:
        """Give the network the stored pictures that the second look found."""
        matches = look.scores.argmax(axis=1)
        answers = self._ask_network(self.data.values[matches], matches, look.known)
        return answers._replace(scores=look.scores, second_look=np.ones_like(look.known))

    def second_look(self, listener: Listener) -> "SecondLook":
        if self._second_look is None:
            self._second_look = self.new_second_look(listener)
        return self._second_look

    def new_second_look(self, listener: Listener) -> "SecondLook":
        from perceptron_cli.memory.second_look import RecogniserLook

        return RecogniserLook(self, listener)

    def _ask_network(self, pictures: Array, matches: Array, known: Array) -> Answers:
        """A cue stays known only if the network gives it the matching picture's answer."""
        answers = self.one_pass(pictures)
        same_target = self.targets.first_with_same_target()
        return answers._replace(known=known & (same_target[answers.best] == same_target[matches]))

    def _are_recoloured(self, answers: Answers) -> Array:
        """Mark the cues that have their stored picture's greys in other colours."""
        if not is_colour(answers.cues):
            return np.zeros_like(answers.known)
        from perceptron_cli.memory.repair.colours import recoloured

        marked = recoloured(answers.cues, self.data.values[answers.best])
        if self._second_look and self._second_look.sees_colour:  # It has judged the colours itself.
            return np.asarray(marked & ~answers.second_look)
        return marked

    @cached_property
    def pictures(self) -> Array:
        """The stored pictures, in the network's grey or colour."""
        return self.encoding.to_model_channels(self.data.values)
