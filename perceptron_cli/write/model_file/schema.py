"""Format version 3: a model as JSON, with arrays in the place of their keys.

Every key is spelled out here, or by the encoding or the fixed layer that it belongs to.
"""

from typing import Any, get_args

import numpy as np

from perceptron_cli.core.activations import BUILT_IN, Coding
from perceptron_cli.core.network import Layer, Network
from perceptron_cli.core.pixels import grey, is_colour
from perceptron_cli.core.probabilities import Calibration
from perceptron_cli.inputs.dataset import Album, Dataset, Derived, Pairs
from perceptron_cli.inputs.encoding import Encoding, Numbers
from perceptron_cli.inputs.faces import FACE_FEATURES, PORTRAIT_SIDE, Faces, StoredFaces
from perceptron_cli.inputs.heading import Heading
from perceptron_cli.inputs.origin import Origin
from perceptron_cli.inputs.pictures import Handwriting, Pictures
from perceptron_cli.inputs.table import Table
from perceptron_cli.layers.joined import JoinedLayers
from perceptron_cli.layers.kinds import SAVED_KINDS
from perceptron_cli.layers.layer import FixedLayer
from perceptron_cli.layers.none import NoLayer
from perceptron_cli.memory.face_memory import FaceMemory
from perceptron_cli.memory.memory import Memory
from perceptron_cli.memory.picture_memory import PictureMemory
from perceptron_cli.model.model import Model
from perceptron_cli.model.novelty import NoveltyDetector, Prototypes
from perceptron_cli.model.outcome import Ending, HeldOutAccuracy, Outcome, TrainingRecord
from perceptron_cli.model.settings import RULES, Settings
from perceptron_cli.model.targets import NameUnits, PatternUnits, Targets
from perceptron_cli.read.own_activation import absent_activation
from perceptron_cli.recogniser.recogniser import Recogniser
from perceptron_cli.regression.ranges import Margins
from perceptron_cli.regression.regressor import Errors, Regressor
from perceptron_cli.saved import Json, Saved, need

MODELS = (Memory, PictureMemory, FaceMemory, Recogniser, Regressor)
ENCODINGS = (Pictures, Handwriting, Faces, Numbers, Table)
DETECTORS = (NoveltyDetector,)
LARGEST_FACTOR = 1e15  # A larger number in a file could overflow float32 when it is squared.


def saved(model: Model) -> Json:
    targets = model.targets
    layers = [_saved_layer(layer) for layer in model.network.layers]
    if not isinstance(model.fixed, NoLayer):
        layers.insert(0, _saved_fixed(model.fixed))
    calibration = model.calibration if isinstance(model, Recogniser) else None
    return {
        "kind": model.kind,
        "job": model.job,
        "names": list(model.names),
        "counts": list(model.counts),
        **_saved_data(model),
        "targets": targets.given,
        "unmix": targets.unmix and _saved_layer(targets.unmix),
        "spread": targets.spread,
        "encoding": _saved_encoding(model.encoding),
        "layers": layers,
        "coding": model.coding._asdict(),
        "novelty": model.novelty_detector and _saved_detector(model.novelty_detector),
        "calibration": calibration and calibration._asdict(),
        "regression": _saved_regression(model) if isinstance(model, Regressor) else None,
        "settings": model.settings._asdict(),
        "outcome": _saved_outcome(model.outcome),
    }


def restored(saved: Saved) -> Model:
    """Return the model, or raise some error if its parts do not fit each other."""
    model_type = _kind(saved, MODELS)
    is_memory = issubclass(model_type, Memory)
    names = saved.each("names", str)
    counts = saved.each("counts", int)
    need(len(counts) == len(names) and min(counts) > 0, "counts")
    encoding = _encoding(saved.part("encoding"))
    need(isinstance(encoding, Pictures) or not issubclass(model_type, PictureMemory), "encoding")
    fixed, network = _layers(saved.parts("layers"), encoding)
    coding = _coding(saved.part("coding"))

    parts: dict[str, Any] = {}
    if saved.has("novelty"):
        parts["novelty_detector"] = _detector(saved.part("novelty"), len(names), fixed)
    if saved.has("calibration"):
        parts["calibration"] = _calibration(saved.part("calibration"))
    if model_type is Regressor:
        need(len(names) == 1, "names")
        parts |= _regression(saved.part("regression"), encoding)
    model: Model = model_type(
        encoding=encoding,
        fixed=fixed,
        network=network,
        coding=coding,
        targets=_targets(saved, network.output, len(names), is_memory),
        names=names,
        counts=counts,
        settings=_settings(saved.part("settings")),
        outcome=_outcome(saved.part("outcome"), len(names)),
        data=None,
        **parts,
    )
    if is_memory or saved.has("inputs"):
        model.data = _data(saved, model)
    return model


def _kind(saved: Saved, current: tuple[Any, ...]) -> Any:
    """Return the type that a part's `kind` names. A converted model may name an earlier one."""
    kind = saved.get("kind", str)
    types = {own.kind: own for own in current}
    if kind not in types:
        from perceptron_cli.write.model_file.earlier_kinds import EARLIER_KINDS

        types = {own.kind: own for own in EARLIER_KINDS if issubclass(own, current)}
    return types[kind]


# The stored inputs


def _saved_data(model: Model) -> Json:
    data = model.saved_data
    if data is None:
        return {"inputs": None}
    is_grey = isinstance(data.encoding, Pictures) and not data.encoding.in_colour
    return {
        "inputs": grey(data.values) if is_grey and isinstance(model, Memory) else data.values,
        "colours": data.values if is_colour(data.values) else None,
        "inputs_encoding": _saved_encoding(data.encoding),
        "derived": [
            {"encoding": _saved_encoding(encoding), "layer": _saved_fixed(layer), "rows": rows}
            for encoding, layer, rows in data.derived.values()
        ],
        "faces": data.faces and data.faces._asdict(),
        "card_shapes": data.card_shapes,
    }


def _data(saved: Saved, model: Model) -> Dataset:
    # The stored inputs must bear the counts out before any room is made for their labels.
    values = saved.array("colours" if saved.has("colours") else "inputs", sum(model.counts), None)
    labels = np.repeat(np.arange(len(model.names)), model.counts)
    is_memory = isinstance(model, Memory)
    encoding = model.encoding if is_memory else _encoding(saved.part("inputs_encoding"))
    if isinstance(encoding, Pictures):
        need(values.shape[1:] in (encoding.size, (*encoding.size, 3)), "inputs")
    else:
        need(values.shape[1:] == encoding.shape, "inputs")
    need((values.dtype == np.uint8) == isinstance(encoding, Pictures), "inputs")

    derived = [_derived(part, model.fixed, len(labels)) for part in saved.parts("derived")]
    data = (Pairs if is_memory else Album)(
        encoding=encoding,
        values=values,
        labels=labels,
        names=model.names,
        origins=[
            Origin(f"the stored picture of {model.names[label]}") for label in labels.tolist()
        ],
        targets=model.targets.given,
        card_shapes=[tuple(shape) for shape in saved.fields.get("card_shapes") or ()],
        derived={(own.encoding.kind, own.layer.kind): own for own in derived},
        faces=_faces(saved.part("faces"), len(labels)) if saved.has("faces") else None,
    )
    need(data.faces or not model.finds_faces, "faces")
    need([card.shape[:2] for card in data.cards()] == data.card_shapes, "card_shapes")
    return data


def _faces(saved: Saved, count: int) -> StoredFaces:
    faces = StoredFaces(
        features=saved.floats("features", count, FACE_FEATURES),
        boxes=saved.floats("boxes", count, 4),
        portraits=saved.array("portraits", count, PORTRAIT_SIDE, PORTRAIT_SIDE, 3),
    )
    far_corners = faces.boxes[:, :2] + faces.boxes[:, 2:]
    need(faces.boxes.min() >= 0 and far_corners.max() < 1.001 and faces.found.any(), "faces")
    need(faces.portraits.dtype == np.uint8 and faces.portraits.ndim == 4, "faces")
    return faces


def _derived(saved: Saved, model_layer: FixedLayer, count: int) -> Derived:
    encoding = _encoding(saved.part("encoding"))
    assert isinstance(encoding, Pictures), "bad derived"
    layer = _fixed(saved.part("layer"), encoding)
    rows = saved.array("rows", count, None)
    row_shape = encoding.shape if isinstance(layer, NoLayer) else (layer.units,)
    need(rows.shape[1:] == row_shape, "rows")
    # Where the model has the same layer, one object serves both, and loads its weights once.
    is_shared = layer.kind == model_layer.kind and not isinstance(layer, NoLayer)
    return Derived(encoding, model_layer if is_shared else layer, rows)


# The encoding and the layers


def _saved_encoding(encoding: Encoding) -> Json:
    heading = encoding.heading.saved() if encoding.heading else {}
    return {"kind": encoding.kind, "shape": encoding.shape, **encoding.saved(), **heading}


def _encoding(saved: Saved) -> Encoding:
    shape = tuple(saved.each("shape", int))
    need(min(shape) > 0, "shape")
    encoding: Encoding = _kind(saved, ENCODINGS).restored(saved, shape)
    encoding.heading = encoding.heading or Heading.restored(saved)  # A table has read its own.
    return encoding


def _saved_fixed(layer: FixedLayer) -> Json:
    return {"kind": layer.kind, **layer.saved()}


def _fixed(saved: Saved, encoding: Encoding) -> FixedLayer:
    kinds = SAVED_KINDS | {JoinedLayers.kind: JoinedLayers}
    return kinds[saved.get("kind", str)].restored(saved, encoding.shape)


def _saved_layer(layer: Layer) -> Json:
    return {
        "weights": layer.weights,
        "activation": layer.activation.name,
        "bias": layer.bias,
        "inputs": layer.inputs,
        "targets": layer.targets,
    }


def _layer(saved: Saved, width: int) -> Layer:
    """Return a layer that takes so many inputs."""
    weights = saved.floats("weights", None, None)
    name = saved.get("activation", str)
    layer = Layer(
        weights,
        activation=BUILT_IN.get(name) or absent_activation(name),
        inputs=saved.array("inputs", weights.shape[1]) if saved.has("inputs") else None,
        targets=saved.array("targets", len(weights)) if saved.has("targets") else None,
    )
    need(layer.shape[1] == width, "layers")
    return layer._replace(bias=saved.floats("bias", layer.shape[0]) if saved.has("bias") else None)


def _layers(parts: list[Saved], encoding: Encoding) -> tuple[FixedLayer, Network]:
    fixed = _fixed(parts.pop(0), encoding) if parts[0].has("kind") else NoLayer(encoding.shape)
    layers = []
    width = fixed.units
    for part in parts:
        layers.append(_layer(part, width))
        width, _ = layers[-1].shape
    return fixed, Network(output=layers[-1], hidden=tuple(layers[:-1]))


def _coding(saved: Saved) -> Coding:
    coding = Coding(scale=saved.get("scale", float), offset=saved.get("offset", float))
    need(coding.scale > 0, "coding")
    return coding


def _targets(saved: Saved, output: Layer, names: int, is_memory: bool) -> Targets:
    given = saved.array("targets", names, None) if saved.has("targets") else None
    need(given is None or (given.ndim > 2) == (given.dtype == np.uint8), "targets")
    targets: Targets = NameUnits(names, given, saved.optional("spread", float))
    if is_memory and given is not None:
        unmix = _layer(saved.part("unmix"), given[0].size) if saved.has("unmix") else None
        need((unmix.shape[0] if unmix else len(output.weights)) == names, "unmix")
        targets = PatternUnits(given, unmix)
    need(output.shape[0] == targets.units, "output units")
    return targets


# "Unknown" and probabilities


def _saved_detector(detector: NoveltyDetector) -> Json:
    return {
        "kind": detector.kind,
        "scorer": _saved_layer(detector.scorer),
        "prototypes": detector.prototypes.levels,
        "labels": detector.prototypes.labels.tolist(),
        "offset": detector.prototypes.offset,
        "gain": detector.prototypes.gain,
        "distance_limits": detector.distance_limits.tolist(),
        "doubt_limits": detector.doubt_limits.tolist(),
    }


def _detector(saved: Saved, names: int, fixed: FixedLayer) -> Any:
    scorer = _layer(saved.part("scorer"), fixed.units)
    labels = np.array(saved.each("labels", int))
    prototypes = Prototypes(
        levels=saved.array("prototypes", len(labels), fixed.units),
        labels=labels,
        offset=saved.get("offset", float),
        gain=saved.get("gain", float),
    )
    need(scorer.shape[0] == names and set(labels) == set(range(names)), "novelty")
    need(max(abs(prototypes.offset), abs(prototypes.gain)) < LARGEST_FACTOR, "novelty")
    return _kind(saved, DETECTORS)(
        scorer=scorer,
        prototypes=prototypes,
        distance_limits=np.reshape(saved.each("distance_limits", float), names),
        doubt_limits=np.reshape(saved.each("doubt_limits", float), names),
    )


def _calibration(saved: Saved) -> Calibration:
    calibration = Calibration(*(saved.get(key, float) for key in Calibration._fields))
    need(min(calibration) >= 0 and max(calibration) < LARGEST_FACTOR, "calibration")
    need(calibration.floor > 0, "calibration")
    return calibration


# Models of numbers


def _saved_regression(model: Regressor) -> Json:
    return {"margins": model.margins._asdict(), **model.held_out._asdict()}


def _regression(saved: Saved, encoding: Encoding) -> dict[str, Any]:
    need(isinstance(encoding, Table) and encoding.ranges is not None, "encoding")
    sizes = {key: saved.get(key, float) for key in ("mae", "rmse", "baseline_mae")}
    held_out = Errors(examples=saved.get("examples", int), r2=saved.optional("r2", float), **sizes)
    margins = Margins(*(saved.part("margins").get(key, float) for key in Margins._fields))
    need(min(margins.at_lowest, margins.at_highest) >= 0, "margins")
    return {"held_out": held_out, "margins": margins}


# The settings and the outcome


def _settings(saved: Saved) -> Settings:
    need(saved.get("rule", str) in RULES, "rule")
    return Settings(
        rule=saved.get("rule", str),
        hidden=saved.optional("hidden", str),
        seed=saved.optional("seed", int) or 0,
        ridge=saved.optional("ridge", float),
        rate=saved.optional("rate", float),
        epochs=saved.optional("epochs", int),
        steps=saved.optional("steps", int),
        colour=saved.optional("colour", bool),
        balance=saved.optional("balance", bool) or False,
        hold_out=saved.optional("hold_out", float),
    )


def _saved_outcome(outcome: Outcome) -> Json:
    return outcome._asdict() | {
        "held_out": outcome.held_out and outcome.held_out._asdict(),
        "training": outcome.training and outcome.training._asdict(),
    }


def _outcome(saved: Saved, names: int) -> Outcome:
    return Outcome(
        ridge=saved.optional("ridge", float),
        is_refined=bool(saved.optional("is_refined", bool)),
        augmented_copies=saved.optional("augmented_copies", int) or 0,
        held_out=_held_out(saved.part("held_out"), names) if saved.has("held_out") else None,
        known_refused=saved.optional("known_refused", float),
        strangers_named=saved.optional("strangers_named", float),
        training=_training(saved.part("training")) if saved.has("training") else None,
    )


def _held_out(saved: Saved, names: int) -> HeldOutAccuracy:
    by_name = saved.each("by_name", float)
    need(len(by_name) in (0, names), "held_out")
    return HeldOutAccuracy(
        overall=saved.get("overall", float),
        examples=saved.get("examples", int),
        balanced=saved.optional("balanced", float),
        by_name=by_name,
    )


def _training(saved: Saved) -> TrainingRecord:
    need(saved.get("ending", str) in get_args(Ending), "ending")
    return TrainingRecord(
        ending=saved.get("ending", str),
        steps=saved.get("steps", int),
        curve=[int(point) if point.is_integer() else point for point in saved.each("curve", float)],
        rate=saved.optional("rate", float),
        restarts=saved.optional("restarts", int) or 0,
    )
