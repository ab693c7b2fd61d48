"""Read format version 1, by rewriting its JSON as version 2 has it."""

from perceptron_cli.data.model_file import schema
from perceptron_cli.models.model import Model
from perceptron_cli.saved import Saved


def restored(saved: Saved) -> Model:
    fields, encoding = saved.fields, saved.fields["encoding"]
    first = fields["layers"][0]
    if "filters" in first or first["activation"] == "cosine":
        first["kind"] = "patches" if "filters" in first else "random"
    if len(encoding["shape"]) == 2:
        encoding.update(kind="pictures", binarize=fields["settings"]["binarize"])
    else:
        encoding["kind"] = "numbers" if encoding["mean"] is None else "table"
    if saved.has("targets") and (cards := saved.array("targets")).ndim == 3:
        fields["card_shapes"] = [list(cards.shape[1:])] * len(cards)  # their own were not kept
    if fields["job"] == "pairs" or fields["layers"][-1]["activation"] != "threshold":
        fields["spread"] = None
    return schema.restored(saved)
