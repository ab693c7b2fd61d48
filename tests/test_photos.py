"""When the pretrained layer is tried for photos, and what it then achieves."""

import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from material import photo, save
from PIL import Image
from sklearn.datasets import load_sample_images

import perceptron_cli as perceptron
from perceptron_cli.layers.pretrained import PretrainedLayer
from perceptron_cli.layers.weights import NoWeights
from perceptron_cli.recogniser.selection import Score, Trial


@cache
def real_photos():
    """Return the temple and the flower that scikit-learn ships, and matplotlib's portrait."""
    from matplotlib.cbook import get_sample_data

    with get_sample_data("grace_hopper.jpg") as file:
        portrait = Image.open(file).convert("RGB")
    return [*map(Image.fromarray, load_sample_images().images), portrait]


def snapshot(subject, number):
    """Return a subject from another distance and angle, with its colours changed."""
    rng = np.random.default_rng([subject, number])
    image = real_photos()[subject].rotate(rng.uniform(-25, 25), Image.Resampling.BILINEAR)
    left, top = rng.uniform(0.08, 0.25, 2) * image.size
    right, bottom = rng.uniform(0.75, 0.92, 2) * image.size
    pixels = np.asarray(image.resize((160, 140), box=(left, top, right, bottom)))
    return np.ascontiguousarray(pixels[..., rng.permutation(3)])


def album(folder, numbers, subjects=range(3)):
    for subject in subjects:
        for number in numbers:
            save(f"{folder}/{subject}/{number}.png", snapshot(subject, number))
    return folder


@pytest.fixture
def fetches(monkeypatch):
    """Counts the times that the weights are wanted, and never gives them."""
    calls = []

    def refuse(layer, listener):
        calls.append(layer)
        raise NoWeights("There is no network.")

    monkeypatch.setattr(PretrainedLayer, "prepare", refuse)
    return calls


def test_a_memory_names_new_photos_of_its_things_and_refuses_others(real_weights):
    for subject in range(2):
        save(f"things/{subject}.png", snapshot(subject, 0))
    memory = perceptron.store("things")
    result = perceptron.evaluate(memory, album("new", range(1, 5)))
    assert (memory.hidden, result.named_rightly, result.strangers_named) == ("none", 1, 0)


def test_a_memory_wants_the_weights_only_for_a_new_photo(cli, fetches):
    for subject in range(3):
        save(f"things/{subject}.png", snapshot(subject, 0))
    save("new.png", snapshot(0, 1))
    cli("store things -o w.npz")
    assert (cli.names("w.npz things --noise 0.1"), fetches) == (["0", "1", "2"], [])
    assert "built-in layers" in cli("recall w.npz new.png new.png", code=None).err
    assert len(fetches) == 1


@pytest.mark.parametrize("option", ["--hidden none", "--hidden patches", "--binarize"])
def test_a_memory_with_a_chosen_layer_never_wants_the_weights(cli, fetches, option):
    for subject in range(3):
        save(f"things/{subject}.png", snapshot(subject, 0))
    cli("store things -o w.npz", option)
    assert cli.json("recall w.npz", save("new.png", snapshot(0, 1)), code=None)[0]["second_look"]
    assert not fetches


@pytest.mark.parametrize(("each", "wanted"), [(3, True), (15, False)])
def test_only_many_right_answers_show_that_no_download_is_needed(fetches, each, wanted):
    for name in range(2):
        for number in range(each):
            planes = [
                photo(3 * name + c, 80, 60) // 2 + photo(9 + number, 80, 60) // 4 for c in range(3)
            ]
            save(f"album/{name}/{number}.png", np.dstack(planes))
    assert perceptron.store("album").held_out_accuracy == 1
    assert bool(fetches) == wanted


@pytest.mark.parametrize("first", ["flat", "sub-folders", "no network"])
def test_a_model_grown_by_add_is_as_good_as_one_store(real_weights, monkeypatch, first):
    for subject in range(3):
        save(f"first/{subject}{'' if first == 'flat' else '/0'}.png", snapshot(subject, 0))
    with monkeypatch.context() as patch:
        if first == "no network":
            patch.setenv("HF_HUB_OFFLINE", "1")
            patch.setenv("HF_HUB_CACHE", "empty")
            patch.delenv("PERCEPTRON_WEIGHTS", raising=False)
        perceptron.save(perceptron.store("first"), "w.npz")
    shutil.rmtree("first")
    grown = perceptron.add(perceptron.load("w.npz"), album("more", [1, 2]))
    assert grown.hidden == "pretrained"
    assert perceptron.evaluate(grown, album("new", range(3, 6))).accuracy == 1
    perceptron.save(grown, "w.npz")
    assert perceptron.recall(perceptron.load("w.npz"), "new") == perceptron.recall(grown, "new")
    assert Path("w.npz").stat().st_size < 300_000


@pytest.mark.parametrize(("counts", "least_share"), [((3, 3), 1), ((8, 2), 0.25)])
def test_pretrained_features_get_a_strong_ridge_unless_it_would_silence_a_rare_name(
    real_weights, counts, least_share
):
    for subject, count in enumerate(counts):
        album("album", range(count), [subject])
    model = perceptron.store("album", hidden="pretrained")
    (derived,) = model.data.derived.values()
    assert model.ridge == pytest.approx(least_share * derived.rows.var(axis=0).mean(), rel=0.01)


def test_a_cue_that_is_torn_between_things_that_look_alike_is_unknown(real_weights):
    for number in range(4):
        save(f"things/{number}.png", snapshot(0, number))
    memory = perceptron.store("things")
    answers = perceptron.recall(memory, [snapshot(0, number) for number in range(4, 14)])
    assert sum(answer.name is not None for answer in answers) <= 4


def test_a_built_in_layer_must_clearly_beat_the_pretrained_one(real_weights, monkeypatch):
    def score(trial):
        loss = 1.1 if isinstance(trial.layer, PretrainedLayer) else 1
        return Score(False, loss / trial.candidate.preference, error_rate=0.2, ridge=0.01)

    monkeypatch.setattr(Trial, "score", property(score))
    assert perceptron.store(album("album", range(2))).hidden == "pretrained"
