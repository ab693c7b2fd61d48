"""Read format version 1, by rewriting its JSON as version 2 has it."""

from perceptron_cli.model.model import Model
from perceptron_cli.saved import Json, Saved
from perceptron_cli.write.model_file import schema


def restored(saved: Saved) -> Model:
    fields, encoding = saved.fields, saved.fields["encoding"]
    first = fields["layers"][0]
    if "filters" in first or first["activation"] == "cosine":
        first["kind"] = "patches" if "filters" in first else "random"
    if len(encoding["shape"]) == 2:
        encoding.update(
            kind="pictures", binarize=fields["settings"]["binarize"], reads_colour=False
        )
    else:
        encoding.update(kind="numbers" if encoding["mean"] is None else "table", ranked=[])
    if saved.has("targets") and (cards := saved.array("targets")).ndim == 3:
        fields["card_shapes"] = [list(cards.shape[1:])] * len(cards)  # their own were not kept
    if fields["job"] == "pairs" or fields["layers"][-1]["activation"] != "threshold":
        fields["spread"] = None
    if saved.has("familiarity"):
        _as_doubt(fields["familiarity"], len(fields["names"]))
    return schema.restored(saved)


def _as_doubt(rule: Json, names: int) -> None:
    """Version 1 wanted distance <= reach and score >= threshold * distance, from a mean."""
    rule.update(prototypes=rule["centres"], owners=list(range(names)), offset=0, gain=1)
    bounds = [rule["reach"]] * names + [1 / max(rule["threshold"], 1e-12)] * names
    rule.update(bounds=bounds, power=1, ceiling=1e9)
