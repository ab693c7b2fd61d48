"""Each rule behind the limits for "unknown" has a case here that goes wrong without it."""

import numpy as np
from material import photo, save
from sklearn.datasets import load_digits

import perceptron_cli as perceptron


def store(pictures_by_name):
    for name, pictures in enumerate(pictures_by_name):
        for number, picture in enumerate(pictures):
            save(f"album/{name}/{number}.png", picture)
    return perceptron.store("album")


def share_named(model, cues):
    return np.mean([answer.name is not None for answer in perceptron.recall(model, cues)])


def relative(person, number, own_share, noise_share=0.15):
    """Return a photo of someone who has `own_share` of their looks apart from the family's."""
    looks = (1 - own_share) * photo(999) + own_share * photo(person)
    noise = photo(10_000 + 100 * person + number)
    return ((1 - noise_share) * looks + noise_share * noise).astype(np.uint8)


def test_a_few_varied_examples_do_not_open_the_limits_to_other_kinds():
    pictures, labels = load_digits().images, load_digits().target
    pictures = (pictures * 15.9).astype(np.uint8)
    model = store(pictures[labels == digit][:3] for digit in range(5))
    assert share_named(model, pictures[labels >= 5][-100:]) <= 0.02


def test_the_limit_allows_for_a_double_among_many_names():
    model = store([relative(person, 0, 0.3)] for person in range(30))
    assert share_named(model, [relative(person, 0, 0.3) for person in range(100, 400)]) <= 0.02


def test_names_that_overlap_do_not_let_in_cues_that_are_like_neither():
    model = store([relative(twin, number, 0.02) for number in range(40)] for twin in range(2))
    assert share_named(model, [relative(0, number, 0.02) for number in range(40, 90)]) > 0.8
    assert share_named(model, [relative(person, 0, 0.2) for person in range(100, 200)]) <= 0.1
