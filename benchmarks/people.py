"""Naming the people in ordinary photos: the accuracy, and the time beside the peers.

The constants were chosen on the first 50 people and the first 140 strangers of the LFW folder.
"""

import csv
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest import mock

import material
import numpy as np
from frozen import flower_files, linked, orl_files
from harness import header, row
from PIL import Image, ImageDraw

import perceptron_cli as perceptron
from perceptron_cli.layers.faces import FaceLayer


@cache
def lfw_people():
    return [sorted(folder.iterdir()) for folder in sorted((material.DATA / "lfw/people").iterdir())]


@cache
def lfw_strangers():
    return sorted((material.DATA / "lfw/strangers").iterdir())[140:]


@contextmanager
def features_computed_once():
    """The draws use the same photos again and again, and the layer gives the same for each."""
    compute, known = FaceLayer._features, {}

    def remembered(layer, face):
        key = face.tobytes()
        if key not in known:
            known[key] = compute(layer, face)
        return known[key]

    with mock.patch.object(FaceLayer, "_features", remembered):
        yield


def split(people, count, each, seed):
    """Return the stored and the new files of `count` random people, and the files of the rest."""
    rng = np.random.default_rng(material.FIRST_SEED + seed)
    shuffled = [list(rng.permutation(people[person])) for person in rng.permutation(len(people))]
    chosen = shuffled[:count]
    counts = np.resize(each, count)
    stored = [files[:own] for files, own in zip(chosen, counts, strict=True)]
    new = [files[max(counts) :] for files in chosen]
    return stored, new, [file for files in shuffled[count:] for file in files]


def names_by_photo(model, files):
    names = {str(file): set() for file in files}
    for answer in perceptron.recall(model, files):
        names[answer.cue] |= {answer.name} - {None}
    return list(names.values())


def shares(names, truth, stranger_names):
    """Return the shares of photos with the right name, with a wrong one, and of named strangers."""
    pairs = list(zip(names, truth, strict=True))
    return (
        np.mean([own in given for given, own in pairs]),
        np.mean([bool(given - {own}) for given, own in pairs]),
        np.mean([bool(given) for given in stranger_names]),
    )


def one_draw(stored, new, strangers, make, **options):
    is_flat = max(map(len, stored)) == 1
    model = make(linked(stored, is_flat), **options)
    truth = [f"n{name}" for name, files in enumerate(new) for _ in files]
    names = names_by_photo(model, [file for files in new for file in files])
    return shares(names, truth, names_by_photo(model, strangers))


def people():
    header("Stored", "Named rightly", "A wrong name", "Strangers named", "Worst draw")
    everyone, others = lfw_people(), lfw_people()[50:]
    with features_computed_once():
        for title, files, count, each, draws, make in (
            ("LFW, 100 people, 1 photo each", everyone, 100, 1, 6, perceptron.store),
            ("LFW, 100 people, 3 photos each", everyone, 100, 3, 6, perceptron.store),
            ("the same, by `train`", everyone, 100, 3, 3, perceptron.train),
            ("LFW, the other 50 people, 1 photo each", others, 50, 1, 6, perceptron.store),
            ("the same, with 1 or 4 photos", others, 50, (1, 4), 6, perceptron.store),
            ("10 of them, 1 photo each", others, 10, 1, 10, perceptron.store),
            ("2 of them", others, 2, 1, 20, perceptron.store),
            ("1 of them", others, 1, 1, 20, perceptron.store),
        ):
            splits = (split(files, count, each, seed)[:2] for seed in range(draws))
            report(title, [one_draw(*own, lfw_strangers(), make) for own in splits])
        splits = (split(orl_files(), 30, 1, seed) for seed in range(6))
        results = [one_draw(*own, perceptron.store, hidden="faces") for own in splits]
        report("ORL, 30 people, 1 photo each, `--hidden faces`", results)


def report(title, draws):
    right, _, strangers = np.transpose(draws)
    means = (f"{mean:.1%}" for mean in np.mean(draws, axis=0))
    row(title, *means, f"{right.min():.1%} right; {strangers.max():.1%} of strangers")


def collage(files, seed):
    """Paste photos, unscaled, on a 12-megapixel picture of flowers."""
    rng = np.random.default_rng(seed)
    picture = Image.open(flower_files()[seed % 5][seed]).resize((4000, 3000))
    for place, file in enumerate(files):
        left, top = np.array([place % 6 * 660, place // 6 * 750]) + rng.integers(0, 400, 2)
        picture.paste(Image.open(file), (int(left), int(top)))
    picture.save("collage.jpg", quality=90)
    return "collage.jpg"


def finding():
    header("Work", "Result")
    named = []
    for seed in range(5):
        stored, new, _ = split(lfw_people()[50:], 24, 1, seed)
        model = perceptron.store(linked(stored, flat=True))
        (names,) = names_by_photo(model, [collage([files[0] for files in new], seed)])
        named.append(len(names))
    row("24 LFW photos on a 12-megapixel picture", f"{np.mean(named)} named, at worst {min(named)}")

    with (material.DATA / "groups/boxes.csv").open() as file:
        _, *true_boxes = csv.reader(file)
    answers = perceptron.recall(model, sorted((material.DATA / "groups").glob("*.jpg")))
    found = sum(
        any(answer.cue.endswith(name) and has_centre_of(answer.box, box) for answer in answers)
        for name, *box in true_boxes
    )
    row(
        "four group photos", f"{found} of {len(true_boxes)} found, and {len(answers) - found} false"
    )


def has_centre_of(box, other):
    left, top, width, height = map(int, other)
    return 0 < left + width / 2 - box[0] < box[2] and 0 < top + height / 2 - box[1] < box[3]


def masked(file, rng):
    """Return a copy of an LFW photo with a mask drawn over the mouth."""
    photo = Image.open(file)
    outline = np.array([(88, 130), (125, 120), (162, 130), (158, 165), (125, 186), (92, 165)])
    colour = tuple(rng.integers(120, 256, 3).tolist())
    ImageDraw.Draw(photo).polygon((outline + rng.integers(-4, 5, (6, 2))).ravel().tolist(), colour)
    path = Path(f"masked-{file.parent.name}-{file.name}").resolve()
    photo.save(path, quality=92)
    return path


def masks():
    """The names are not people here, so the faces layer must not make the model worse."""
    header("A drawn mask or none, on new people", "Named rightly", "With no faces layer", "Chosen")
    for count, each in ((20, 1), (8, 3), (3, 6)):
        results = []
        for seed in range(2):
            rng = np.random.default_rng(seed)
            stored, _, others = split(lfw_people(), count, each, seed)
            plain = [file for files in stored for file in files]
            folder = linked([plain, [masked(file, rng) for file in plain]], flat=False)
            model = perceptron.store(folder)
            with mock.patch("perceptron_cli.faces.wanted._are_real_photos", return_value=False):
                whole = perceptron.store(folder)
            folder = linked(
                [others[:240:6], [masked(file, rng) for file in others[240:480:6]]], False
            )
            results.append(
                [perceptron.evaluate(own, folder).named_rightly for own in (model, whole)]
            )
        means = (f"{mean:.1%}" for mean in np.mean(results, axis=0))
        row(f"{count} people, {each} of each kind", *means, model.hidden)
