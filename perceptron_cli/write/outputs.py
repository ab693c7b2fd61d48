"""The writers of `recall -o`: the network's outputs as pictures, or as an array."""

import io
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_cli.core.patterns import Array
from perceptron_cli.core.pixels import grey
from perceptron_cli.errors import InputError
from perceptron_cli.files import STANDARD_INPUT, replacing
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.write import safeguards
from perceptron_cli.write.answer_writer import (
    AnsweredBatch,
    AnswerWriter,
    EstimatedBatch,
    EstimateWriter,
)
from perceptron_cli.write.model_outputs import ModelOutputs
from perceptron_cli.write.signature import SIGNATURE, is_signed

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".pgm", ".webp")
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
OUTPUT_SUFFIXES = (*PICTURE_SUFFIXES, ".npy", *TABLE_SUFFIXES)


def is_table(option: str | None) -> bool:
    """Say whether `-o option` asks for the table of answers."""
    if option is None or option.endswith(("/", os.sep)) or os.path.isdir(option):
        return False
    return option == STANDARD_INPUT or Path(option).suffix.lower() in TABLE_SUFFIXES


def output_writer(
    option: str, inputs: Sequence[str], force: bool, outputs: ModelOutputs, probabilities: bool
) -> AnswerWriter:
    """Return the writer for `-o option`. `inputs` are the model's file, and then the cues."""
    if not option:
        raise InputError("-o needs the name of a file or a folder, or - for standard output.")
    path = Path(option)
    if is_table(option):
        from perceptron_cli.write.answer_table import AnswerTable

        if option != STANDARD_INPUT:
            safeguards.check_output(path, OUTPUT_SUFFIXES, inputs, force)
        return AnswerTable(path, outputs, outputs.model.names if probabilities else ())
    if option.endswith(("/", os.sep)) or path.is_dir() or not path.suffix:
        return PictureFolder(path, inputs, outputs)
    safeguards.check_output(path, OUTPUT_SUFFIXES, inputs, force)
    if path.suffix.lower() == ".npy":
        return ArrayFile(path, outputs)
    return PictureFile(path, len(inputs) - 1, outputs)


def estimate_writer(option: str, inputs: Sequence[str], force: bool) -> EstimateWriter:
    """Return the writer for `-o option`, for a model of numbers."""
    from perceptron_cli.write.answer_table import EstimateTable

    path = Path(option)
    if option != STANDARD_INPUT:
        safeguards.check_output(path, (*TABLE_SUFFIXES, ".npy"), inputs, force)
    return EstimateTable(path) if is_table(option) else EstimateArray(path)


class EstimateArray(EstimateWriter):
    """An `.npy` file with a row of one number for each cue."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows: list[list[float]] = []

    def write(self, batch: EstimatedBatch) -> None:
        self.rows += [[estimate.value] for estimate in batch.answers]

    def finish(self) -> None:
        if self.rows:
            safeguards.save_array(self.path, np.array(self.rows))


class ArrayFile(AnswerWriter):
    """An `.npy` file with a row for each cue, known or not."""

    def __init__(self, path: Path, outputs: ModelOutputs) -> None:
        self.path = path
        self.outputs = outputs
        self.batches: list[Array] = []

    def write(self, batch: AnsweredBatch) -> None:
        self.batches.append(self.outputs.numbers(batch.one_for_each_cue().arrays))

    def finish(self) -> None:
        if self.batches:
            safeguards.save_array(self.path, np.concatenate(self.batches))


class PictureFile(AnswerWriter):
    """The output for one cue, if that cue is known."""

    def __init__(self, path: Path, cue_count: int, outputs: ModelOutputs) -> None:
        self.path = path
        self.outputs = outputs
        self._check_room(cue_count)

    def write(self, batch: AnsweredBatch) -> None:
        self._check_room(len(batch.cues.origins))
        batch = batch.one_for_each_cue()
        if batch.answers[0].name is not None:
            _save_picture(self.path, self.outputs.shown(batch.arrays, 0))

    def _check_room(self, cue_count: int) -> None:
        if cue_count > 1:
            raise InputError(f"{self.path} holds one picture. For more cues, give -o a folder.")


class PictureFolder(AnswerWriter):
    """A picture for each known cue, which is named after the cue."""

    def __init__(self, folder: Path, inputs: Sequence[str], outputs: ModelOutputs) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"Cannot write pictures into {folder}: it is not a folder.")
        safeguards.check_writable(folder / "output.png" if folder.exists() else folder)
        self.folder = folder
        self.outputs = outputs
        self._input_identities = safeguards.identities(inputs) if folder.exists() else set()
        self._names_written: set[str] = set()

    def write(self, batch: AnsweredBatch) -> None:
        batch = batch.one_for_each_cue()
        for row, answer in enumerate(batch.answers):
            if answer.name is not None:
                path = self._claim_path(answer.origin)
                _save_picture(path, self.outputs.shown(batch.arrays, row))

    def _claim_path(self, origin: Origin) -> Path:
        """Return a path in the folder that is named after the cue, and numbered if need be."""
        stem = _output_stem(origin)
        path = self.folder / f"{stem}.png"
        number = 1
        while not self._may_write(path):
            number += 1
            path = self.folder / f"{stem}-{number}.png"
        self._names_written.add(path.name.casefold())
        return path

    def _may_write(self, path: Path) -> bool:
        """Say whether the path is free, or holds an output of an earlier run that is no input."""
        if path.name.casefold() in self._names_written:
            return False
        if not path.exists():
            return True
        is_input = safeguards.identity(path) in self._input_identities
        return path.is_file() and not is_input and is_signed(path)


def _output_stem(origin: Origin) -> str:
    """Return face for photos/face.png, and rows-3 for row 3 of rows.npy."""
    stem = "stdin" if origin.file == STANDARD_INPUT else Path(origin.file).stem.replace(":", "-")
    return stem if origin.row is None else f"{stem}-{origin.row}"


def _save_picture(path: Path, output: Array) -> None:
    if output.ndim < 2:
        raise InputError("This model's outputs are numbers, so -o must name a .csv or .npy file.")
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as file:
        file.write(_signed_picture(output, path.suffix.lower()))


def _signed_picture(picture: Array, suffix: str) -> bytes:
    """Return the bytes of a picture file, with the signature wherever its format has room."""
    from PIL import Image, PngImagePlugin

    # Looking a suffix up loads every Pillow plugin, which the usual PNG does not need.
    file_format = "PNG" if suffix == ".png" else Image.registered_extensions()[suffix]
    png_text = PngImagePlugin.PngInfo()
    png_text.add_text("Software", SIGNATURE)
    options: dict[str, dict[str, Any]] = {
        "PNG": {"pnginfo": png_text},
        "JPEG": {"comment": SIGNATURE, "quality": 95},
        "GIF": {"comment": SIGNATURE},
        "TIFF": {"software": SIGNATURE},
        "WEBP": {"xmp": f"<!-- {SIGNATURE} -->".encode(), "lossless": True},
    }
    if suffix == ".pgm":
        picture = grey(picture[None])[0]
    buffer = io.BytesIO()
    Image.fromarray(picture).save(buffer, file_format, **options.get(file_format, {}))
    data = buffer.getvalue()

    if suffix == ".pgm":  # A comment may follow the first line.
        return data.replace(b"\n", f"\n# {SIGNATURE}\n".encode(), 1)
    if suffix == ".bmp":  # It has no metadata, but readers ignore bytes after the pixels.
        return data + SIGNATURE.encode()
    return data
