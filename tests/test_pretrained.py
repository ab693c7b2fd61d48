"""The pretrained layer: on tiny random weights, and once on the real ones."""

import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

import perceptron_cli as perceptron
from perceptron_cli.core.transformer import Transformer
from perceptron_cli.layers.pretrained import PretrainedLayer

ATTENTION = [f"attention.attention.{part}" for part in ("query", "key", "value")]


def tiny_weights(seed, width=16, cells=11):
    shapes = {
        "embeddings.cls_token": (1, 1, width),
        "embeddings.position_embeddings": (1, 1 + cells**2, width),
    }
    layers = {"embeddings.patch_embeddings.projection": (width, 3, 14, 14), "layernorm": (width,)}
    for block in ("encoder.layer.0.", "encoder.layer.1."):
        layers |= {block + name: (width, width) for name in (*ATTENTION, "attention.output.dense")}
        layers |= {block + "norm1": (width,), block + "norm2": (width,)}
        layers |= {block + "mlp.fc1": (40, width), block + "mlp.fc2": (width, 40)}
        shapes |= {f"{block}layer_scale{n}.lambda1": (width,) for n in (1, 2)}
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    rng = np.random.default_rng(seed)
    return {
        k: rng.standard_normal(s, np.float32) / math.prod(s[1:]) ** 0.5 for k, s in shapes.items()
    }


def test_the_forward_pass_matches_the_plain_formula():
    w, picture = (
        tiny_weights(0, cells=2),
        np.random.default_rng(1).integers(0, 256, (28, 28, 3), np.uint8),
    )

    def linear(name, x):
        return x @ w[name + ".weight"].reshape(-1, x.shape[-1]).T + w[name + ".bias"]

    def norm(name, x):
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return x * w[name + ".weight"] + w[name + ".bias"]

    pixels = (picture / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    patches = [
        pixels[y : y + 14, x : x + 14].transpose(2, 0, 1).ravel() for y in (0, 14) for x in (0, 14)
    ]
    x = np.vstack(
        [
            w["embeddings.cls_token"][0],
            linear("embeddings.patch_embeddings.projection", np.array(patches)),
        ]
    )
    x += w["embeddings.position_embeddings"][0]
    for block in ("encoder.layer.0.", "encoder.layer.1."):
        parts, heads = [linear(block + name, norm(block + "norm1", x)) for name in ATTENTION], []
        for q, k, v in zip(*(np.split(part, 2, axis=1) for part in parts), strict=True):
            powers = np.exp(q @ k.T / np.sqrt(8))
            heads.append(powers / powers.sum(axis=1, keepdims=True) @ v)
        x += (
            linear(block + "attention.output.dense", np.hstack(heads))
            * w[block + "layer_scale1.lambda1"]
        )
        h = linear(block + "mlp.fc1", norm(block + "norm2", x))
        h = h / 2 * (1 + np.vectorize(math.erf)(h / np.sqrt(2)))
        x += linear(block + "mlp.fc2", h) * w[block + "layer_scale2.lambda1"]
    np.testing.assert_allclose(
        Transformer(w, 2, 28).run(picture[None])[0], norm("layernorm", x[0]), atol=2e-3
    )


@pytest.fixture
def weights(monkeypatch):
    monkeypatch.delenv("PERCEPTRON_WEIGHTS", raising=False)
    Path("Tiny One").mkdir()
    save_file(tiny_weights(0), "Tiny One/model.safetensors")
    return Path("--hidden=pretrained:Tiny One")


@pytest.mark.parametrize(
    "line", ["store samples/album", "train samples/album", "store samples/faces"]
)
def test_a_model_names_its_weights_and_needs_just_those(cli, weights, line):
    assert cli.json(line, "-o w.npz", weights)[0]["hidden"] == "pretrained"
    assert cli.json("evaluate w.npz", line.split()[1])[0]["accuracy"] > 0.5  # by chance, 1 in 8
    cli("inspect w.npz --plot i.png")
    save_file(tiny_weights(1), "Tiny One/model.safetensors")
    cli.refuses("recall w.npz samples/face.png", saying="other weights")
    shutil.rmtree("Tiny One")
    cli.refuses("recall w.npz samples/face.png", saying=["missing", "PERCEPTRON_WEIGHTS"])


def test_add_computes_only_the_new_pictures(cli, weights, monkeypatch):
    cli("store samples/album -o w.npz", weights)
    expected, seen, run = cli.json("recall w.npz samples/unseen", code=None), [], Transformer.run
    monkeypatch.setattr(Transformer, "run", lambda self, x: seen.append(len(x)) or run(self, x))
    cli("forget w.npz owl --json")
    shutil.copytree("samples/album/owl", "more/owl")
    assert cli.json("add w.npz more")[0]["examples"] == 40
    assert sum(seen) == 5
    records = cli.json("recall w.npz samples/unseen", code=None)
    assert [r["probability"] for r in records] == pytest.approx(
        [r["probability"] for r in expected], abs=1e-2
    )


def test_a_model_file_cannot_make_us_fetch_anything_else(cli, weights):
    cli("store samples/album -o w.npz", weights)
    arrays = dict(np.load("w.npz"))
    description = json.loads(arrays["perceptron"].item())
    description["layers"][0].update(folder=None, weights="someone/else", revision="main")
    np.savez("w.npz", **arrays | {"perceptron": json.dumps(description).encode()})
    cli.refuses("recall w.npz samples/face.png", saying="bad pretrained weights")


def test_moved_weights_are_found_through_the_environment(cli, weights, monkeypatch):
    cli("store samples/album -o w.npz", weights)
    Path("moved").mkdir()
    monkeypatch.setenv("PERCEPTRON_WEIGHTS", "moved")
    in_own_folder = cli.scores("samples/face.png --guess")
    shutil.move("Tiny One/model.safetensors", "moved")
    assert cli.scores("samples/face.png --guess") == in_own_folder


@pytest.mark.parametrize("folder", ["album", "balloons", "digits", "faces"])
def test_the_samples_fetch_nothing(folder, monkeypatch):
    monkeypatch.setattr(PretrainedLayer, "prepare", pytest.fail)
    assert perceptron.store(f"samples/{folder}").hidden != "pretrained"


def test_the_real_weights_know_a_creature_in_a_new_pose(real_weights):
    model = perceptron.store("samples/album", hidden="pretrained")
    assert perceptron.evaluate(model, "samples/unseen").accuracy == 1
    assert {answer.name for answer in perceptron.recall(model, "samples/letters")} == {None}
    perceptron.save(model, "w.npz")
    assert Path("w.npz").stat().st_size < 10**6
