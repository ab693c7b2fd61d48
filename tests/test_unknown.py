"""New photos, strangers, and views."""

import numpy as np
import pytest
from material import folder, photo, save
from PIL import Image

import perceptron_cli as perceptron
from perceptron_cli.recogniser.augmentation import rows_to_augment
from perceptron_cli.write.lettering import draw_card


def snapshot(person, number):
    """Return a new photo of a person: their blotches, a little turned, moved and changed."""
    rng = np.random.default_rng([person, number])
    changed = 0.85 * photo(person, 60, 70) + 0.15 * photo(1000 + 50 * person + number, 60, 70)
    turned = Image.fromarray(changed.astype(np.uint8)).rotate(rng.uniform(-6, 6), Image.BILINEAR)
    left, top = rng.integers(7, 12, 2)
    return np.asarray(turned)[top : top + 52, left : left + 42]


def album(counts):
    for person, count in enumerate(counts):
        for number in range(count):
            save(f"album/{person}/{number}.png", snapshot(person, number))
    return perceptron.store("album")


def named(model, people, numbers=range(40, 45)):
    answers = perceptron.recall(model, [snapshot(p, n) for p in people for n in numbers])
    return np.array([-1 if a.name is None else int(a.name) for a in answers]).reshape(
        len(people), -1
    )


def test_a_memory_names_a_new_photo_by_a_second_look_and_gives_its_card(cli):
    for person in range(12):
        save(f"faces/{person}.png", snapshot(person, 0))
        save(f"names/{person}.png", draw_card(str(person)))
        save(f"new/{person}.png", np.fliplr(snapshot(person, 0)))
    cli("store faces names -o w.npz")
    records = cli.json("recall w.npz new -o out/")
    assert [(r["name"], r["second_look"]) for r in records] == [(str(n), True) for n in range(12)]
    assert max(record["score"] for record in records) < 1
    np.testing.assert_array_equal(Image.open("out/7.png"), draw_card("7"))
    assert not cli.json("recall w.npz new/7.png --raw")[0]["second_look"]
    memory = perceptron.load("w.npz")
    assert (np.arange(12) == named(memory, range(12)).T).mean() > 0.7
    assert (named(memory, range(20, 30)) >= 0).mean() <= 0.05


@pytest.mark.parametrize("counts", [[1], [7], [2, 2], [2] + [1] * 9, [8] + [1] * 9, [5] * 10])
def test_strangers_are_refused_however_little_the_evidence(counts):
    model = album(counts)
    assert (named(model, range(20, 40)) >= 0).mean() <= 0.05
    assert (named(model, [0], [0]) == 0).all()


def test_a_name_with_many_examples_is_seldom_refused_and_costs_the_others_nothing():
    alone = (named(album([2] * 6), range(1, 6)) >= 0).mean()
    model = album([40] + [2] * 5)
    assert (named(model, [0], range(40, 100)) == 0).mean() >= 0.88
    assert (named(model, range(1, 6)) >= 0).mean() >= alone - 0.1
    assert 0 <= model.known_refused < 0.2


def test_store_says_what_to_expect(cli):
    album([3] * 4)
    assert "of strangers" in cli("store album -o w.npz").out
    assert cli.json("store album/0 -o w.npz")[0]["job"] == "pairs"
    assert "only close matches" in cli("store album/0 -o w.npz").out


def test_alike_strangers_are_refused_where_a_names_own_photos_differ_little():
    for number in range(7):
        save(
            f"album/me/{number}.png", (0.95 * photo(0) + 0.05 * photo(9 + number)).astype(np.uint8)
        )
    strangers = [(0.75 * photo(0) + 0.25 * photo(50 + n)).astype(np.uint8) for n in range(10)]
    assert {a.name for a in perceptron.recall(perceptron.store("album"), strangers)} == {None}


@pytest.mark.parametrize("marks", [True, False])
def test_a_mirror_image_with_another_name_is_told_apart(marks):
    pictures = [draw_card(letter)[:, 48:80] if marks else photo(n) for n, letter in enumerate("bp")]
    pictures += [np.fliplr(picture) for picture in pictures]
    model = perceptron.store(pictures, list("bpdq"))
    answers = perceptron.recall(model, np.roll(pictures, 1, axis=1))
    assert [(a.name, a.score > 0.7) for a in answers] == [(name, True) for name in "bpdq"]
    assert model.outcome.augmented_copies == 4 * 5


def test_the_same_greys_in_other_colours_are_unknown_but_a_grey_copy_is_not(cli):
    def flag(*stripes):
        return Image.fromarray(np.uint8([stripes]).repeat(30, 0).repeat(15, 1))

    folder("flags", ["a.png", "b.png"], width=45, height=30)
    save("flags/italy.png", italy := flag((0, 146, 70), (255, 255, 255), (206, 43, 55)))
    save("cues/1.png", italy.convert("L"))
    save("cues/2.png", flag((40, 90, 255), (255, 255, 255), (206, 43, 55)))
    save("cues/3.jpg", italy.point(lambda level: level * 0.7))
    cli("store flags -o w.npz")
    assert cli.names("w.npz cues", code=1) == ["italy", "-", "italy"]


@pytest.mark.parametrize(
    ("counts", "viewed"),
    [
        ([8] * 20, range(20)),
        ([4] * 50 + [5], range(50)),
        ([4, 2] + [5] * 50, [1]),
        ([4, 5] + [10] * 50, [0]),
        ([20, 21, 500], [0]),
    ],
)
def test_views_go_to_small_sets_and_to_names_that_are_short_of_pictures(counts, viewed):
    labels = np.repeat(np.arange(len(counts)), counts)
    assert set(labels[rows_to_augment(labels)]) == set(viewed)
