"""Held-out error chooses how a recogniser sees its examples, and every example is learned."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from material import photo, save, save_pairs
from PIL import Image, ImageDraw
from sklearn.datasets import load_digits
from sklearn.linear_model import Ridge

import perceptron_cli as perceptron
from perceptron_cli.inputs.groups import Groups
from perceptron_cli.layers.steps import StepUnits
from perceptron_cli.listener import SILENT
from perceptron_cli.model.settings import Settings
from perceptron_cli.read.datasets import read_dataset
from perceptron_cli.read.source import Source
from perceptron_cli.recogniser.candidates import candidates_for
from perceptron_cli.recogniser.linear import fit_linear
from perceptron_cli.recogniser.selection import select
from perceptron_cli.recogniser.task import Task


def camera_frame(rng, number, parcel):
    """Return a doorstep by day or by night, with sensor noise, and perhaps a small parcel."""
    scene = photo(0, 64, 48).astype(float)
    if parcel:
        scene[34:40, 28:36] = 235
    light = 1 if number % 2 else 0.4
    return (light * scene + rng.normal(0, 2, scene.shape)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize("frames", [8, 40])
def test_every_frame_of_a_fixed_camera_is_learned(cli, frames):
    rng = np.random.default_rng(0)
    for folder in ("stored", "new"):
        for number in range(frames):
            save(f"{folder}/empty/{number}.png", camera_frame(rng, number, parcel=False))
            save(f"{folder}/parcel/{number}.png", camera_frame(rng, number, parcel=True))
    (stored,) = cli.json("store stored -o w.npz")
    assert stored["recalled"] == 2 * frames
    (new,) = cli.json("evaluate w.npz new")
    assert (new["accuracy"], new["named_rightly"] >= 0.9) == (1, True)
    if frames == 40:
        assert stored["held_out_accuracy"] == 1


def test_a_name_whose_rows_lie_close_together_is_not_a_group_of_copies():
    rng = np.random.default_rng(0)
    labels = np.arange(120) % 3
    rows = np.array([[0, 3], [10, 25], [20, 9]])[labels] + rng.normal(0, 0.2, (120, 2))
    held_out = perceptron.store(rows, labels).outcome.held_out
    assert (held_out.overall, held_out.examples) == (1, 120)


def test_many_exact_copies_are_still_held_out_together():
    rng = np.random.default_rng(0)
    rows, labels = rng.normal(size=(24, 12)), np.arange(24) % 8
    model = perceptron.store(np.repeat(rows, 10, axis=0), np.repeat(labels, 10))
    assert model.held_out_accuracy < 0.5


def test_neighbours_along_a_curve_are_not_copies():
    x = np.linspace(0, 1, 400) + np.random.default_rng(0).normal(0, 1e-4, 400)
    model = perceptron.store(x[:, None], (20 * x).astype(int) % 2)
    assert model.held_out_accuracy > 0.85


@pytest.mark.parametrize("outputs", ["0110", "0001", "01101001"])
def test_a_truth_table_is_learned_whole(outputs):
    bits = len(outputs).bit_length() - 1
    rows = [[number >> bit & 1 for bit in range(bits)] for number in range(len(outputs))]
    assert perceptron.store(rows, list(outputs)).recalled == len(outputs)


def arrow(rng, points_left):
    """Return a faint arrow, somewhere on a blotchy background."""
    mask = Image.new("L", (48, 48))
    outline = [(10, 21), (26, 21), (26, 13), (39, 24), (26, 35), (26, 27), (10, 27)]
    ImageDraw.Draw(mask).polygon(outline, 110)
    mask = mask.rotate(rng.uniform(-15, 15), translate=tuple(rng.integers(-4, 5, 2).tolist()))
    picture = Image.fromarray(photo(rng.integers(10**6), 48, 48))
    picture.paste(255, mask=mask)
    return np.fliplr(picture) if points_left else np.asarray(picture)


@pytest.mark.parametrize("seed", range(3))
def test_left_and_right_are_not_mirrored_into_each_other(seed):
    rng = np.random.default_rng(seed)
    labels = np.arange(76) % 2
    pictures = np.array([arrow(rng, label) for label in labels])
    model = perceptron.store(pictures[:16], labels[:16])
    assert model.outcome.augmented_copies == 16 * 5
    assert perceptron.evaluate(model, pictures[16:], labels[16:]).accuracy > 0.75


def test_mirror_images_are_used_where_the_examples_show_both_sides():
    labels = np.arange(24) % 8
    pictures = np.array([photo(name) // 2 + photo(50 + n) // 6 for n, name in enumerate(labels)])
    pictures[:4] = pictures[:4, :, ::-1]  # Only half of the names are seen from the other side.
    model = perceptron.store(pictures, labels)
    assert perceptron.evaluate(model, pictures[:, :, ::-1], labels).accuracy == 1


def test_crops_teach_other_framings_of_a_thing():
    pictures = np.array([photo(name, 60, 60) for name in range(30)])
    model = perceptron.store(pictures, np.arange(30))
    assert perceptron.evaluate(model, pictures[:, 14:], np.arange(30)).accuracy > 0.95


def pen_mark(rng, shape, ink):
    page = Image.new("RGB", (96, 96), (245, 243, 238))
    strokes = {
        "tick": [[(25, 50), (42, 70), (72, 25)]],
        "cross": [[(25, 25), (70, 70)], [(70, 25), (25, 70)]],
    }
    for stroke in strokes[shape]:
        points = np.array(stroke) + rng.integers(-4, 5, (len(stroke), 2)) + rng.integers(-3, 4, 2)
        ImageDraw.Draw(page).line(points.ravel().tolist(), ink, 4)
    return page


def test_add_brings_back_the_colour_that_handwriting_had_no_use_for(cli):
    rng = np.random.default_rng(0)
    blue, red = (30, 50, 170), (170, 30, 30)
    for name, shape, ink in (
        ("blue/tick", "tick", blue),
        ("blue/cross", "cross", blue),
        ("red/red", "tick", red),
    ):
        for number in range(12):
            save(f"{name}/{number}.png", pen_mark(rng, shape, ink))
            save(f"new/{Path(name).name}/{number}.png", pen_mark(rng, shape, ink))
    assert "handwriting" in cli("store blue -o w.npz").out
    shutil.rmtree("blue")
    assert "colour pixels" in cli("add w.npz red").out
    assert cli.json("evaluate w.npz new")[0]["accuracy"] == 1


def test_add_keeps_the_detail_of_small_marks_on_large_pages(cli):
    for name in range(10):
        for number, path in enumerate(sorted(Path(f"samples/digits/{name}").iterdir())):
            page = Image.new("L", (300, 240))
            page.paste(Image.open(path), (25 * name, 40 + 20 * number))
            save(f"all/{name}/{number}.png", page)
            save(f"{'first' if name < 5 else 'rest'}/{name}/{number}.png", page)
    cli("store all -o all.npz")
    cli("store first -o w.npz")
    shutil.rmtree("first")
    cli("add w.npz rest")
    assert Path("w.npz").read_bytes() == Path("all.npz").read_bytes()


def test_sub_folders_turn_a_memory_into_a_recogniser(cli):
    cli("store samples/faces samples/names -o w.npz")
    result = cli("add w.npz samples/album --json")
    assert (result.records[0]["job"], "now a recogniser" in result.err) == ("examples", True)
    assert cli.json("evaluate w.npz samples/unseen")[0]["accuracy"] == 1
    assert cli.names("w.npz samples/face.png -o card.png") == ["fox"]
    assert Image.open("card.png").size == Image.open("samples/names/fox.png").size


@pytest.mark.parametrize("seed", range(4))
def test_a_few_digits_are_still_read_as_handwriting(seed):
    paths = sorted(Path("samples/digits").glob("*/*"))
    rng = np.random.default_rng(seed)
    labels = np.array([path.parent.name for path in paths])
    swapped = rng.permutation(len(labels))[:4]  # With these mistakes, other candidates are tried.
    labels[swapped] = np.roll(labels[swapped], 1)
    model = perceptron.store([Image.open(path) for path in paths], labels)
    assert perceptron.recall(model, "samples/paper.png")[0].best == "7"


def test_rare_names_are_augmented_so_that_a_common_one_does_not_swamp_them():
    pictures, labels = load_digits().images, load_digits().target
    rows = [np.flatnonzero(labels == digit) for digit in range(10)]
    stored = np.concatenate([rows[8], *(rows[digit][:6] for digit in (1, 3, 5, 9))])
    model = perceptron.store(pictures[stored], labels[stored])
    assert model.outcome.augmented_copies >= 4 * 6 * 5


def test_the_ridge_is_no_weaker_than_augmented_copies_allow():
    model = perceptron.store("samples/album")
    variance = model.fixed.run(model.data.inputs(model.encoding)).var(axis=0).mean()
    assert model.ridge == pytest.approx(0.05 * variance, rel=0.01)


def test_a_ridge_from_a_sample_is_weakened_for_many_rows():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(30_000, 4))
    labels = rows[:, 0] + 2 * rng.normal(size=len(rows)) > 0
    few, many = (perceptron.store(rows[:n], labels[:n], hidden="none") for n in (600, 30_000))
    assert many.ridge < few.ridge / 8


def sparse_signal(rng):
    rows = rng.normal(size=(4000, 20))
    return rows, rows[:, 0] * rows[:, 1] + rows[:, 2] > 0


def spiral(rng):
    turns, labels = rng.uniform(0.3, 3, 1600), np.arange(1600) % 2
    angles = 2 * np.pi * turns + np.pi * labels
    return np.column_stack([turns * np.cos(angles), turns * np.sin(angles)]), labels


def wide_plane(rng):
    rows = rng.normal(size=(1600, 320))
    return rows, rows.sum(axis=1) > 0


def two_cuts(rng):
    rows = rng.uniform(size=(4000, 3))
    return rows, (rows[:, 0] > 0.5) ^ (rows[:, 1] > 0.5)


def two_switches(rng):
    """The label depends on two yes-or-no columns, beside columns that have far more cuts."""
    rows = np.column_stack([rng.integers(2, size=(4000, 2)), rng.uniform(size=(4000, 10))])
    return rows, rows[:, 0] != rows[:, 1]


def thresholds(rng):
    """Each column counts alone, and in jumps that no smooth curve follows."""
    rows = rng.integers(8, size=(2000, 12))
    return rows, (rows % 2).sum(axis=1) + rng.normal(size=len(rows)) > 6


@pytest.mark.parametrize(
    ("make", "hidden", "floor"),
    [
        (sparse_signal, "auto", 0.96),
        (sparse_signal, "2000", 0.888),
        (spiral, "auto", 0.94),
        (spiral, "2000", 0.94),
        (wide_plane, "auto", 0.842),
        (two_cuts, "steps", 0.9),
        (two_switches, "steps", 0.9),
        (thresholds, "auto", 0.7),
    ],
)
def test_each_kind_of_table_finds_a_layer_that_suits_it(make, hidden, floor):
    rows, labels = make(np.random.default_rng(1))
    half = len(rows) // 2
    model = perceptron.store(rows[:half], labels[:half], hidden=hidden)
    assert perceptron.evaluate(model, rows[half:], labels[half:]).accuracy > floor


def test_a_model_near_its_baseline_says_so_and_what_to_try(cli):
    rng = np.random.default_rng(0)
    labels = np.arange(60) % 3
    noise = rng.normal(size=(60, 4))
    message = cli("store", save_pairs(noise, labels), "-o w.npz").err
    assert all(words in message for words in ("little or no better", "Try more rows"))
    assert not cli("store", save_pairs(noise + 3 * labels[:, None], labels), "-o w.npz").err


def test_evaluate_leads_with_what_recall_would_answer(cli):
    cli("store samples/album -o w.npz")
    save("new/cat/1.png", Image.open("samples/album/cat/1.png"))
    save("new/cat/2.png", Image.open("samples/album/fox/1.png"))
    faded = (
        np.asarray(Image.open("samples/album/cat/1.png").convert("L")) // 2 + photo(0, 96, 96) // 2
    )
    save("new/cat/3.png", faded)
    save("new/cat/4.png", np.flipud(faded))
    assert cli.names("w.npz new", code=1) == ["cat", "fox", "-", "-"]
    (record,) = cli.json("evaluate w.npz new")
    assert record == record | {"named_rightly": 0.25, "named_wrongly": 0.25, "refused": 0.5}
    assert cli("evaluate w.npz new").out.splitlines()[:3] == [
        "right\t25.0%: 1 of 4 examples",
        "wrong\t25.0%: 1 of 4 examples",
        "unknown\t50.0%: 2 of 4 examples",
    ]


def test_an_answer_says_where_its_cue_came_from():
    model = perceptron.store("samples/fruit.csv", hidden="none")
    answer = perceptron.recall(model, "samples/new-fruit.csv")[2]
    assert (answer.origin.file, answer.origin.row) == ("samples/new-fruit.csv", 3)
    assert answer.cue == "samples/new-fruit.csv:3"


def test_a_pair_of_cuts_gives_half_the_output_of_a_single_cut():
    rows = np.random.default_rng(0).uniform(size=(40, 3)).astype(np.float32)
    layer = StepUnits.build(rows, "", seed=0)
    passes = (layer.signs * (rows[:, layer.columns] - layer.cuts) > 0).all(axis=1)
    is_pair = np.arange(layer.units) >= 3 * 39
    np.testing.assert_array_equal(layer.run(rows), passes * np.where(is_pair, 0.5, 1))


def test_a_candidate_is_scored_by_its_squared_hinge_loss_on_held_out_rows():
    rows = np.random.default_rng(0).normal(size=(30, 3))
    labels = (rows.sum(axis=1) > 0).astype(int)
    examples = read_dataset(Source(rows, labels), None, (), SILENT)
    task = Task(examples, Settings(hidden="none"), SILENT)
    score = select(candidates_for(task), task)[0].score

    inputs, targets = task.inputs(examples.encoding), np.eye(2)[examples.labels]
    losses = []
    for row in range(30):
        others = np.arange(30) != row
        fit = Ridge(alpha=3 * score.ridge).fit(inputs[others], targets[others])
        scores, right = fit.predict(inputs[[row]])[0], examples.labels[row]
        losses.append(max(0, 1 - scores[right]) ** 2 + max(0, scores[1 - right]) ** 2)
    assert score.loss == pytest.approx(np.mean(losses), rel=1e-3)


def test_crops_are_slight_where_the_place_of_a_thing_tells_its_name():
    labels = np.arange(120) % 3
    pictures = np.array([photo(seed, 48, 48) // 8 + 60 for seed in range(120)])
    for picture, label in zip(pictures, labels, strict=True):
        picture[20:28, 14 + 6 * label : 22 + 6 * label] = 255
    model = perceptron.store(pictures[:30], labels[:30])
    assert perceptron.evaluate(model, pictures[30:], labels[30:]).accuracy > 0.72


@pytest.mark.parametrize(("separation", "is_chosen"), [(5, True), (0, False)])
def test_a_preferred_candidate_wins_a_tie_unless_it_is_near_chance(separation, is_chosen):
    labels = np.arange(400) % 2
    rows = np.random.default_rng(0).normal(size=(400, 3)) + separation * labels[:, None]
    task = Task(
        read_dataset(Source(rows, labels), None, (), SILENT), Settings(hidden="none"), SILENT
    )
    (plain,) = candidates_for(task)
    preferred = replace(plain, preference=1.25)
    assert (select([plain, preferred], task)[0].candidate is preferred) == is_chosen


def test_rows_that_are_near_but_evenly_spaced_are_not_copies():
    rows = np.linspace(0, 1, 50)[:, None] * np.ones(12)
    groups = Groups(rows, labels=np.zeros(50, int)).of(np.arange(50))
    assert len(set(groups)) == 50


def test_a_close_runner_up_wins_if_it_does_better_on_all_the_rows():
    labels = np.arange(1200) % 2
    rows = np.random.default_rng(0).normal(size=(1200, 2))
    rows[:, 0] += 2 * labels * np.sign(rows[:, 1])  # No line parts these names.
    task = Task(read_dataset(Source(rows, labels), None, (), SILENT), Settings(), SILENT)
    line, kernel, *_ = candidates_for(task)
    # On the sample, these kernel units are made to trail the line by a little, and by a lot.
    line_loss = select([line], task)[0].score.loss
    handicapped = [
        replace(kernel, preference=share * select([kernel], task)[0].score.loss / line_loss)
        for share in (0.9, 0.5)
    ]

    close, far = (select([line, own], task) for own in handicapped)
    assert [trial.candidate for trial in close] == [line, handicapped[0]]
    assert fit_linear(close, task).trial.candidate is handicapped[0]
    assert [trial.candidate for trial in far] == [line]
