"""Format version 2: the JSON of a model, with arrays in the place of their keys.

Every key is spelled out here, or by the encoding or layer that it is for.
"""

from typing import Any, get_args

import numpy as np

from perceptron_cli.core.activations import BUILT_IN, Coding
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.pixels import grey
from perceptron_cli.inputs.dataset import Album, Dataset, Embedding, Pairs
from perceptron_cli.inputs.encodings import Encoding, Marks, Numbers, Pictures
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.inputs.table import Table
from perceptron_cli.layers.kinds import KINDS
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.memory.memory import Memory
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Ending, Outcome, Settings
from perceptron_cli.model.targets import NameUnits, PatternUnits, Targets
from perceptron_cli.read.own_activation import absent_activation
from perceptron_cli.recogniser.novelty import Familiarity
from perceptron_cli.recogniser.recogniser import Recogniser
from perceptron_cli.saved import Json, Saved, need

JOBS: dict[str, tuple[type[Model], type[Dataset]]] = {
    "pairs": (Memory, Pairs),
    "examples": (Recogniser, Album),
}
ENCODINGS: dict[str, Any] = {
    "pictures": Pictures,
    "marks": Marks,
    "numbers": Numbers,
    "table": Table,
}

# Each key in the file, the field that it fills, and its type. Null leaves the field's default.
Keys = list[tuple[str, str, Any]]
SETTINGS: Keys = [
    ("rule", "rule", str),
    ("hidden", "hidden", str),
    ("seed", "seed", int),
    ("ridge", "ridge", float),
    ("rate", "rate", float),
    ("epochs", "epochs", int),
    ("steps", "steps", int),
    ("colour", "colour", bool),
    ("balance", "balance", bool),
    ("hold_out", "hold_out", float),
]
DOUBT: Keys = [
    ("offset", "offset", float),
    ("gain", "gain", float),
    ("power", "power", float),
    ("ceiling", "ceiling", float),
]
OUTCOME: Keys = [
    ("ridge", "ridge", float),
    ("held_out", "held_out", float),
    ("held_out_balanced", "held_out_balanced", float),
    ("held_out_names", "held_out_names", [float]),
    ("known_refused", "known_refused", float),
    ("strangers_named", "strangers_named", float),
    ("views", "views", int),
    ("held_out_examples", "held_out_examples", int),
    ("rate", "rate", float),
    ("steps", "steps", int),
    ("ending", "ending", str),
    ("curve", "curve", [int]),
]


def saved(model: Model) -> Json:
    rule, kept, targets = model.familiarity, model.kept, model.targets
    fixed = [{"kind": model.fixed.kind, **fields} for fields in [model.fixed.saved()] if fields]
    heading = model.encoding.heading
    return {
        "job": model.job,
        "names": list(model.names),
        "counts": list(model.counts),
        "inputs": kept and (kept.values if kept.encoding.shape[2:] else grey(kept.values)),
        "features": kept and kept.embedding and kept.embedding.features,
        "colours": kept.values if kept and kept.values.ndim == 4 else None,
        "targets": targets.given,
        "unmix": targets.unmix and _saved_layer(targets.unmix),
        "spread": targets.spread,
        "card_shapes": kept and kept.card_shapes,
        "encoding": {
            "shape": model.encoding.shape,
            **model.encoding.saved(),
            **(heading.saved() if heading else {}),
        },
        "layers": [*fixed, *map(_saved_layer, model.network.layers)],
        "coding": {"scale": model.coding.scale, "offset": model.coding.offset},
        "familiarity": rule
        and {
            "scorer": _saved_layer(rule.scorer),
            "prototypes": rule.prototypes,
            "owners": rule.owners.tolist(),
            "bounds": rule.bounds.ravel().tolist(),
            **_keyed(rule, DOUBT),
        },
        **model.saved(),
        "settings": _keyed(model.settings, SETTINGS),
        "outcome": _keyed(model.outcome, OUTCOME),
    }


def restored(saved: Saved) -> Model:
    """Return the model, or raise some error if its parts do not fit each other."""
    kind, data_kind = JOBS[saved.get("job", str)]
    names, counts = saved.each("names", str), saved.each("counts", int)
    need(len(counts) == len(names) and min(counts) > 0, "counts")
    shape = (part := saved.part("encoding")).each("shape", int)
    need(min(shape) > 0, "shape")
    encoding = ENCODINGS[part.get("kind", str)].restored(part, *shape)
    encoding.from_table(encoding.heading or Heading.restored(part))  # a table has read its own
    fixed, network = _layers(saved.parts("layers"), encoding)
    coding = Coding(*(saved.part("coding").get(key, float) for key in ("scale", "offset")))
    need(coding.scale > 0, "coding")
    wanted = saved.array("targets", len(names), None) if saved.has("targets") else None
    need(wanted is None or (wanted.ndim > 2) == (wanted.dtype == np.uint8), "targets")
    targets: Targets = NameUnits(len(names), wanted, saved.optional("spread", float))
    if kind is Memory and wanted is not None:
        unmix = _layer(saved.part("unmix"), wanted[0].size) if saved.has("unmix") else None
        need((unmix.shape[0] if unmix else len(network.output.weights)) == len(names), "unmix")
        targets = PatternUnits(wanted, unmix)
    need(network.output.shape[0] == targets.units, "output units")

    data = None
    if saved.has("inputs") or kind is Memory:
        # The stored inputs must bear the counts out before any room is made for their labels.
        values = saved.array("colours" if saved.has("colours") else "inputs", sum(counts), None)
        labels = np.repeat(np.arange(len(names)), counts)
        data = _dataset(saved, data_kind(encoding, values, labels, names, [], wanted), fixed)
    settings = Settings(**_fields(saved.part("settings"), SETTINGS))
    outcome = Outcome(**_fields(saved.part("outcome"), OUTCOME))
    need(settings.rule in ("exact", "hebb", "online"), "rule")
    need(len(outcome.held_out_names) in (0, len(names)), "held_out_names")
    need(outcome.ending in (None, *get_args(Ending)), "ending")
    bounds = (
        _familiarity(saved.part("familiarity"), len(names), fixed)
        if saved.has("familiarity")
        else None
    )
    parts = encoding, fixed, network, coding, targets
    return kind(
        *parts, names, counts, settings, outcome, bounds, data, **kind.restored_fields(saved)
    )


def _dataset(saved: Saved, data: Dataset, fixed: FixedLayer) -> Dataset:
    """Check the stored inputs, and fill in all that goes with them."""
    count, shape = len(data.labels), data.encoding.shape
    if saved.has("features"):  # the pictures are then only thumbnails
        assert isinstance(data.encoding, Pictures), "bad features"
        data.embedding = Embedding(
            fixed, data.encoding, saved.floats("features", count, fixed.units)
        )
        data.encoding = data.encoding.in_shape(*(shape := data.values.shape[1:3]))
    need(data.values.shape[1:] in (shape, shape[:2], (*shape[:2], 3)), "inputs")
    need((data.values.dtype == np.uint8) == (len(shape) > 1), "inputs")
    data.sources = [f"the stored picture of {data.names[label]}" for label in data.labels.tolist()]
    data.card_shapes = [tuple(shape) for shape in saved.fields.get("card_shapes") or ()]
    need([card.shape[:2] for card in data.cards()] == data.card_shapes, "card_shapes")
    return data


def _saved_layer(layer: Layer) -> Json:
    factors = {"bias": layer.bias, "inputs": layer.inputs, "targets": layer.targets}
    return {"weights": layer.weights, "activation": layer.activation.name, **factors}


def _layers(parts: list[Saved], encoding: Encoding) -> tuple[FixedLayer, Network]:
    fixed: FixedLayer = NoLayer(encoding.shape)
    if parts[0].has("kind"):
        kinds = {kind.kind: kind for kind in KINDS}
        fixed = kinds[parts[0].get("kind", str)].restored(parts.pop(0), encoding.shape)
    layers: list[Layer] = []
    for part in parts:
        layers.append(_layer(part, layers[-1].shape[0] if layers else fixed.units))
    return fixed, Network(layers[-1], tuple(layers[:-1]))


def _layer(saved: Saved, width: int) -> Layer:
    weights, name = saved.floats("weights", None, None), saved.get("activation", str)
    inputs = saved.array("inputs", weights.shape[1]) if saved.has("inputs") else None
    targets = saved.array("targets", len(weights)) if saved.has("targets") else None
    layer = Layer(weights, BUILT_IN.get(name) or absent_activation(name), None, inputs, targets)
    need(layer.shape[1] == width, "layers")
    return layer._replace(bias=saved.floats("bias", layer.shape[0]) if saved.has("bias") else None)


def _familiarity(saved: Saved, names: int, fixed: FixedLayer) -> Familiarity:
    scorer = _layer(saved.part("scorer"), fixed.units)
    owners = np.array(saved.each("owners", int))
    bounds = np.reshape(saved.each("bounds", float), (2, names))
    prototypes, numbers = saved.array("prototypes", len(owners), fixed.units), _fields(saved, DOUBT)
    need(scorer.shape[0] == names and set(owners) == set(range(names)), "familiarity")
    need(
        numbers["ceiling"] > 0
        and numbers["power"] in (0.5, 1)
        and max(map(abs, numbers.values())) < 1e15,
        "familiarity",
    )
    return Familiarity(scorer, prototypes, owners, bounds, **numbers)


def _keyed(record: object, keys: Keys) -> Json:
    return {key: getattr(record, field) for key, field, _ in keys}


def _fields(saved: Saved, keys: Keys) -> Json:
    return {
        field: saved.each(key, *kind) if isinstance(kind, list) else saved.get(key, kind)
        for key, field, kind in keys
        if saved.has(key)
    }
