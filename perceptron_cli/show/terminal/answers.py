"""Print the answers of `recall`: as JSON, as names, as lines for a pipe, or for people."""

import json
from abc import abstractmethod
from collections.abc import Sequence

from perceptron_cli.errors import BadCue, escaped
from perceptron_cli.files import is_folder
from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.model.answers import Answer
from perceptron_cli.model.reasons import in_words
from perceptron_cli.show.terminal.output import console, indented, number, on_terminal
from perceptron_cli.write.answer_writer import AnsweredBatch, AnswerWriter
from perceptron_cli.write.model_outputs import ModelOutputs

MOST_DRAWN = 4  # With more cues than this, a terminal gets no pictures.
NO_NAME = "-"


def printer_for(
    cues: Sequence[str], outputs: ModelOutputs, *, as_json: bool, brief: bool
) -> AnswerWriter:
    if as_json:
        return OutputJsonPrinter(outputs) if outputs.are_listed else JsonPrinter()
    if brief:
        return NamePrinter()
    if not on_terminal():
        return LinePrinter()
    if outputs.are_listed:
        return OutputPrinter(outputs)
    are_few = len(cues) <= MOST_DRAWN and not any(is_folder(cue) for cue in cues)
    if are_few and isinstance(outputs.model.encoding, Pictures):
        return PicturePrinter(outputs)
    return SentencePrinter()


class Printer(AnswerWriter):
    @abstractmethod
    def text(self, answer: Answer) -> str: ...

    def write(self, batch: AnsweredBatch) -> None:
        print("\n".join(map(self.text, batch.answers)))


class JsonPrinter(Printer):
    def text(self, answer: Answer) -> str:
        return json.dumps(answer.summary())

    def write_error(self, error: BadCue) -> None:
        print(json.dumps({"cue": error.cue, "error": str(error)}))


class OutputJsonPrinter(JsonPrinter):
    def __init__(self, outputs: ModelOutputs) -> None:
        self.outputs = outputs

    def write(self, batch: AnsweredBatch) -> None:
        for answer, output in zip(batch.answers, self.outputs.listed(batch.arrays), strict=True):
            print(json.dumps(answer.summary() | {"output": output}))


class NamePrinter(Printer):
    def text(self, answer: Answer) -> str:
        names = [_piped_name(answer), *(ranked.name for ranked in answer.top[1:])]
        return "\t".join(map(escaped, names))

    def write(self, batch: AnsweredBatch) -> None:
        """A photo gets one line, with the names of all its known faces."""
        named = (
            [answer for answer in batch.answers if answer.name is not None] if batch.photo else []
        )
        if len(named) > 1 and not named[0].top:  # --top lists the names of one face instead.
            print("\t".join(map(self.text, named)))
        else:
            super().write(batch.one_for_each_cue())

    def write_error(self, error: BadCue) -> None:
        # These lines do not name their cues, so only their order pairs them with the cues.
        print(NO_NAME)


class LinePrinter(Printer):
    def write(self, batch: AnsweredBatch) -> None:
        if batch.photo is None:
            super().write(batch)
            return
        for answer in batch.answers:
            box = ",".join(map(str, answer.box)) if answer.box else NO_NAME
            print(self.text(answer, f"\t{box}"))

    def text(self, answer: Answer, box_field: str = "") -> str:
        line = f"{escaped(answer.cue)}\t{escaped(_piped_name(answer))}\t{answer.score:z.3f}"
        line += box_field
        for name, score, probability in answer.top:
            line += f"\t{escaped(name)}\t{score if probability is None else probability:z.3f}"
        for name, similarity, _ in answer.nearest:
            line += f"\t{escaped(name)}\t{similarity:z.3f}"
        return line + (f"\t{escaped(in_words(answer.because))}" if answer.because else "")


class SentencePrinter(Printer):
    def write(self, batch: AnsweredBatch) -> None:
        if batch.is_photo_with_no_face:
            print(
                f"{escaped(batch.answers[0].cue)}  {_styled('unknown', 'bold red')}  no face found"
            )
        else:
            super().write(batch)

    def text(self, answer: Answer) -> str:
        if answer.name is None:
            name, style = "unknown", "bold red"
            details = f"closest to {answer.best}, score {answer.score:z.3f}"
        else:
            name, style = escaped(answer.name), "bold green"
            details = _details(answer)
        cue, details = escaped(answer.cue), escaped(details)
        start = f"{cue}  {_styled(name, style)}"
        if box := answer.origin.box:  # With its box, an answer is too long for one line.
            face = f"the {box.width}x{box.height} face at {box.left},{box.top}"
            sentence = f"{start}  {face}\n{indented(details)}"
        else:
            sentence = f"{start}  {details}"
        return "\n".join([sentence, *_further_lines(answer)])


class OutputPrinter(AnswerWriter):
    """Leads with the network's output, for a memory of short vectors."""

    def __init__(self, outputs: ModelOutputs) -> None:
        self.outputs = outputs

    def write(self, batch: AnsweredBatch) -> None:
        for answer, output in zip(batch.answers, self.outputs.listed(batch.arrays), strict=True):
            vector = _styled(f"({', '.join(map(number, output))})", "bold")
            match = "unknown" if answer.name is None else f"best match: pair {escaped(answer.name)}"
            sentence = f"{escaped(answer.cue)}  output {vector}  {match}"
            print(sentence, *_further_lines(answer), sep="\n")


class PicturePrinter(SentencePrinter):
    """Draws the cue and the output above each sentence."""

    def __init__(self, outputs: ModelOutputs) -> None:
        self.outputs = outputs

    def write(self, batch: AnsweredBatch) -> None:
        if len(batch.cues.origins) > MOST_DRAWN:  # One array may hold many cues.
            super().write(batch)
            return
        from perceptron_cli.show.panels import Panel, panels, with_boxes
        from perceptron_cli.show.terminal.sketches import pictures

        if batch.photo and not batch.answers[0].nearest:
            photo = Panel("cue", with_boxes(batch.photo, batch.answers))
            _, *of_largest_named_face = panels(self.outputs, batch.one_for_each_cue(), 0)
            pictures([photo, *of_largest_named_face[-1:]])
            super().write(batch)
            return
        for row, answer in enumerate(batch.answers):
            pictures(panels(self.outputs, batch, row))
            print(self.text(answer))


def _further_lines(answer: Answer) -> list[str]:
    """Return what --top and --explain add."""
    lines = []
    for place, (name, score, probability) in enumerate(answer.top, 1):
        chance = "" if probability is None else f"  {_percent(probability)}"
        lines.append(f"{place:4}  {escaped(name)}  {score:z.3f}{chance}")
    if answer.nearest:
        examples = (f"{near.name} {near.similarity:z.2f}" for near in answer.nearest)
        lines.append(f"      nearest stored examples: {escaped(', '.join(examples))}")
    if answer.because:
        lines.append(indented(f"because of {escaped(in_words(answer.because))}"))
    return lines


def _details(answer: Answer) -> str:
    details = [f"score {answer.score:z.3f}"]
    if answer.runner_up_score is not None:
        details.append(f"runner-up {answer.runner_up} {answer.runner_up_score:z.3f}")
    if answer.probability:
        details.append(f"{_percent(answer.probability)} likely")
    if answer.repaired:
        details.append("repaired")
    if answer.second_look and not answer.box:
        details.append("by similarity")
    return ", ".join(details)


def _styled(text: str, style: str) -> str:
    """Rich's own printing is too slow for thousands of lines, so only its styles are used."""
    if console().color_system and not console().no_color:
        return console().get_style(style).render(text)
    return text


def _percent(chance: float) -> str:
    """Rounding must not claim a certainty."""
    if chance > 0.99:
        return ">99%"
    return "<1%" if chance < 0.01 else f"{chance:.0%}"


def _piped_name(answer: Answer) -> str:
    if answer.name == NO_NAME:  # A real name must not pass for "unknown".
        return f"\\{NO_NAME}"
    return NO_NAME if answer.name is None else answer.name
