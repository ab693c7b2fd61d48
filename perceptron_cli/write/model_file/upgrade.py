"""Rewrite the JSON of an earlier format version as the current version has it.

Where a released model answered by another rule than today's, its JSON gets a `kind` from
`earlier_kinds.py`, so that it goes on answering as it did.
"""

import numpy as np

from perceptron_cli.inputs.pictures import Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.inputs.units import FEWEST_PIXELS
from perceptron_cli.memory.memory import Memory
from perceptron_cli.recogniser.recogniser import Recogniser
from perceptron_cli.saved import Json, Saved
from perceptron_cli.write.model_file.earlier_kinds import (
    Version1Detector,
    Version1Memory,
    Version1Pictures,
    Version1Recogniser,
    Version2Detector,
    Version2Memory,
    Version2Table,
)

FIRST_YEAR = 1969  # A year of two digits was one of the hundred from this one on.
# The stored values were not kept, so they are taken to lie within so many standard deviations.
STORED_DEVIATIONS = 3


def upgrade(saved: Saved, version: int) -> None:
    """Change the JSON in place."""
    if version == 1:
        _from_version_1(saved)
    else:
        _from_version_2(saved)
    _upgrade_columns(saved.part("encoding"))
    _upgrade_stored_inputs(saved)
    saved.fields["outcome"] = _outcome(saved.fields["outcome"])


def _from_version_1(saved: Saved) -> None:
    fields = saved.fields
    encoding = fields["encoding"]
    first_layer = fields["layers"][0]
    if "filters" in first_layer:
        first_layer["kind"] = "patches"
    elif first_layer["activation"] == "cosine":
        first_layer["kind"] = "random"

    has_pictures = len(encoding["shape"]) == 2
    if has_pictures:
        encoding.update(kind=Version1Pictures.kind, binarize=fields["settings"]["binarize"])
    else:
        encoding.update(kind="numbers" if encoding["mean"] is None else "table", ranked=[])
    if fields["job"] == "pairs":
        fields["kind"] = Version1Memory.kind if has_pictures else Memory.kind
    else:
        fields["kind"] = Version1Recogniser.kind

    if saved.has("targets") and saved.array("targets").ndim == 3:
        count, *size = saved.array("targets").shape
        fields["card_shapes"] = [size] * count  # The cards' own sizes were not kept.
    if fields["job"] == "pairs" or fields["layers"][-1]["activation"] != "threshold":
        fields["spread"] = None
    if saved.has("familiarity"):
        fields["novelty"] = _version_1_novelty(fields["familiarity"], len(fields["names"]))


def _version_1_novelty(rule: Json, names: int) -> Json:
    """The rule was distance <= reach and score >= threshold * distance, from a name's mean."""
    return {
        "kind": Version1Detector.kind,
        "scorer": rule["scorer"],
        "prototypes": rule["centres"],
        "labels": list(range(names)),
        "offset": 0,
        "gain": 1,
        "distance_limits": [rule["reach"]] * names,
        "doubt_limits": [1 / max(rule["threshold"], 1e-12)] * names,
    }


def _from_version_2(saved: Saved) -> None:
    """Release 2.0 could also save a version 1 model anew, which its fields then show."""
    fields = saved.fields
    encoding = fields["encoding"]
    has_pictures = len(encoding["shape"]) > 1
    if encoding["kind"] == Pictures.kind and not encoding["reads_colour"]:
        encoding["kind"] = Version1Pictures.kind

    if fields["job"] != "pairs":
        fields["kind"] = Recogniser.kind if saved.has("calibration") else Version1Recogniser.kind
    elif not has_pictures:
        fields["kind"] = Memory.kind
    else:
        fields["kind"] = Version2Memory.kind if fields["second_look"] else Version1Memory.kind

    if saved.has("calibration"):
        keys = ("linear", "logarithmic", "floor")
        fields["calibration"] = dict(zip(keys, fields["calibration"], strict=True))
    if saved.has("familiarity"):
        rule = fields["familiarity"]
        names = len(fields["names"])
        fields["novelty"] = rule | {
            "kind": Version1Detector.kind if rule["power"] == 1 else Version2Detector.kind,
            "labels": rule["owners"],
            "distance_limits": rule["bounds"][:names],
            "doubt_limits": rule["bounds"][names:],
        }


def _upgrade_columns(encoding: Saved) -> None:
    """A column had no kind, but `values` if it held text, and `dates` if it held those."""
    fields = encoding.fields
    columns = fields.get("columns") or []
    for column in columns:
        if column.get("values") is not None:
            column.update(kind="text", choices=column["values"])
        elif column.get("dates"):
            column.update(kind="dates", order=column["dates"], first_year=FIRST_YEAR)
        else:
            column.update(kind="numbers")
    for column in filter(None, [*columns, fields.get("label")]):
        column["required"] = True
    fields["digit_groups"] = fields.get("decimal") is not None
    if fields["kind"] == Table.kind:
        fields.update(kind=Version2Table.kind, with_gaps=[], sizes=_stored_sizes(encoding))


def _stored_sizes(encoding: Saved) -> Json:
    """Estimate how large the stored numbers were, from their means and scales."""
    mean = np.abs(encoding.floats("mean", None))
    reach = STORED_DEVIATIONS * encoding.floats("scale", len(mean))
    for ranked in encoding.parts("ranked"):  # Its mean and scale are those of the ranks.
        mean[ranked.get("input", int)] = 0
    # A column with a small mean may be mostly zeros.
    is_checked = (reach > 0) & (mean > reach / STORED_DEVIATIONS / 2)
    columns = encoding.fields.get("columns") or [{}] * len(mean)
    input_counts = [len(column.get("choices", [None])) for column in columns]
    first_inputs = np.cumsum(input_counts) - input_counts
    are_pixels = len(mean) >= FEWEST_PIXELS and all(not own.get("choices") for own in columns)
    return {
        "smallest": (np.maximum(mean - reach, 0) * is_checked)[first_inputs].tolist(),
        "largest": ((mean + reach) * is_checked)[first_inputs].tolist(),
        "smallest_peak": float(mean.max()) / STORED_DEVIATIONS if are_pixels else 0.0,
    }


def _upgrade_stored_inputs(saved: Saved) -> None:
    """The stored inputs had the model's own encoding, unless it had the pretrained layer."""
    fields = saved.fields
    encoding = fields["encoding"]
    fields["inputs_encoding"] = encoding
    fields["derived"] = []
    if saved.has("features"):
        thumbnail_size = list(saved.array("inputs", None, None, None).shape[1:3])
        fields["inputs_encoding"] = encoding | {"shape": thumbnail_size}
        fields["derived"] = [
            {"encoding": encoding, "layer": fields["layers"][0], "rows": fields["features"]}
        ]


def _outcome(old: Json) -> Json:
    new = old | {"augmented_copies": old.get("views"), "held_out": None, "training": None}
    if old.get("held_out") is not None:
        new["held_out"] = {
            "overall": old["held_out"],
            "examples": old.get("held_out_examples") or 0,
            "balanced": old.get("held_out_balanced"),
            "by_name": old.get("held_out_names") or [],
        }
    if old.get("ending"):
        new["training"] = {key: old.get(key) for key in ("ending", "steps", "curve", "rate")}
    return new
