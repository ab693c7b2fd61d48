"""New photos, strangers, and whether printed figures come true, through the Python interface."""

import io
import shutil
from pathlib import Path

import material
import numpy as np
from harness import header, row
from peers.idx import read_idx
from PIL import Image

import perceptron_cli as perceptron

SEEDS = range(material.FIRST_SEED, material.FIRST_SEED + 20)


def _stored(people, flat=False):
    shutil.rmtree("split", ignore_errors=True)
    if flat:
        return perceptron.store(material.flat_folder("split", [own[0] for own in people]))
    return perceptron.store(material.nested_folder("split", people))


def _fares(model, people, strangers):
    """Return the shares named rightly, right with a guess, refused, and of strangers named."""
    answers = perceptron.recall(model, np.concatenate(people))
    truth = np.array([f"s{name}" for name, own in enumerate(people) for _ in own])
    others = perceptron.recall(model, np.concatenate(strangers)) if len(strangers) else []
    return (
        np.mean([a.name for a in answers] == truth),
        np.mean([a.best for a in answers] == truth),
        np.mean([a.name is None for a in answers]),
        np.mean([a.name is not None for a in others] or 0),
    )


def _split(people, counts, flat=False):
    kept = [own[:count] for own, count in zip(people, counts, strict=False)]
    new = [own[count : count + 100] for own, count in zip(people, counts, strict=False)]
    return _fares(_stored(kept, flat), new, [own[:40] for own in people[len(counts) :][:10]])


def _shuffled(people, seed):
    rng = np.random.default_rng(seed)
    return [rng.permutation(people[name]) for name in rng.permutation(len(people))]


def _by_name(pictures, labels):
    return [pictures[labels == name] for name in range(10)]


def _row(work, results):
    right, guessed, refused, named = np.mean(results, axis=0)
    worst = np.max(results, axis=0)[3]
    strangers = f"{named:.1%}, at worst {worst:.0%}" if worst or "40" not in work else ""
    row(work, f"{right:.1%}", f"{guessed:.1%}", f"{refused:.1%}", strangers)


def strangers():
    header("Stored", "Named rightly", "With `--guess`", "Refused", "Strangers named")
    orl = material.orl()
    _row("memory, 30 people", [_split(_shuffled(orl, s), [1] * 30, True) for s in SEEDS])
    for work, counts in (
        ("40 people, 2 photos", [2] * 40),
        ("40 people, 5 photos", [5] * 40),
        ("30 people, 5 photos", [5] * 30),
        ("10 people, 1 photo", [1] * 10),
        ("the same, but 8 of one", [8] + [1] * 9),
    ):
        _row(work, [_split(_shuffled(orl, seed), counts) for seed in SEEDS])
    rng = np.random.default_rng(SEEDS[0])
    sizes = [[rng.integers(1, 6)] * rng.integers(1, 11) for _ in range(200)]
    albums = [_split(_shuffled(orl, SEEDS[0] + n), counts) for n, counts in enumerate(sizes)]
    _row("1 to 10 people, 1 to 5 photos, 200 draws", albums)

    for name, files in (("digits", material.MNIST), ("clothes", material.TEST)):
        pictures, labels = map(read_idx, files)
        for work, counts in (
            (f"2 {name}, 300 each", [300] * 2),
            (f"5 {name}, 5 each", [5] * 5),
            ("the same, but 700 of one", [700] + [5] * 4),
        ):
            kinds = _by_name(pictures, labels)
            _row(work, [_split(_shuffled(kinds, seed), counts) for seed in SEEDS[:8]])
        named = []
        for seed in SEEDS[:5]:
            some = np.random.default_rng(seed).permutation(pictures)[:400, None]
            named.append(_fares(_stored(some[:100], True), some[:100], some[100:]))
        _row(f"memory of 100 {name}: those very pictures, and others", named)


def _jpeg(picture):
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=70)
    return np.asarray(Image.open(file))


def held_out():
    header("Stored", "Held out", "Fresh data", "Worst draw, too high by")
    digits = _by_name(*map(read_idx, material.MNIST))
    sonar = np.loadtxt(material.DATA / "tables/sonar.csv", str, delimiter=",")

    def faces_and_copies(seed):
        people = np.array(_shuffled(material.orl(), seed))
        model = _stored([[*own, *map(_jpeg, own)] for own in people[:, :3]])
        return model.held_out_accuracy, _fares(model, people[:, 3:], [])[1]

    def uneven_digits(seed):
        kinds, counts = _shuffled(digits, seed), [150, 150] + [3] * 8
        kept = [own[:count] for own, count in zip(kinds, counts, strict=True)]
        new = [own[count : 5 * count] for own, count in zip(kinds, counts, strict=True)]
        return (model := _stored(kept)).held_out_accuracy, _fares(model, new, [])[1]

    def rows_twice(seed):
        rows = np.random.default_rng(seed).permutation(sonar)
        kept, new = np.tile(rows[:140], (2, 1)), rows[140:]
        model = perceptron.store(kept[:, :-1].astype(float), kept[:, -1])
        fresh = perceptron.evaluate(model, new[:, :-1].astype(float), new[:, -1])
        return model.held_out_accuracy, fresh.accuracy

    for work, trial in (
        ("40 people, 3 photos, each with a JPEG copy", faces_and_copies),
        ("150 each of two digits, and 3 each of eight", uneven_digits),
        ("sonar, each row twice", rows_twice),
    ):
        claimed, fresh = np.array([trial(seed) for seed in SEEDS[:8]]).T
        row(
            work,
            f"{claimed.mean():.1%}",
            f"{fresh.mean():.1%}",
            f"{100 * max(claimed - fresh):.1f} points",
        )


def probabilities():
    import pandas
    from sklearn.ensemble import HistGradientBoostingClassifier

    header("Adult", "Accuracy", "Log loss", "Stated against true, at worst")
    files = [Path(material.DATA, f"tables/adult-{part}.csv.gz") for part in ("train", "test")]
    train, test = (pandas.read_csv(file) for file in files)
    labels, truth = (frame.pop(frame.columns[-1]).str.strip().to_numpy() for frame in (train, test))

    def report(work, best, chances):
        right = np.array(best) == truth
        bins = np.digitize(chances, [0.6, 0.7, 0.8, 0.9])
        gap = max(abs(np.mean(np.array(chances)[bins == b] - right[bins == b])) for b in set(bins))
        loss = -np.log(np.where(right, chances, 1 - np.array(chances)) + 1e-7).mean()
        row(work, f"{right.mean():.1%}", f"{loss:.3f}", f"{100 * gap:.1f} points")

    for work, model in (
        ("`store`", perceptron.store(files[0])),
        ("`train --hidden 100`", perceptron.train(files[0], hidden=100)),
    ):
        answers = perceptron.recall(model, files[1])
        report(work, [a.best for a in answers], [a.probability for a in answers])
    both = pandas.get_dummies(pandas.concat([train, test])).to_numpy(float)
    peer = HistGradientBoostingClassifier(random_state=0).fit(both[: len(train)], labels)
    chances = peer.predict_proba(both[len(train) :])
    report("gradient boosting", peer.classes_[chances.argmax(axis=1)], chances.max(axis=1))
