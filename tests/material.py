"""Small inputs that tests build."""

import csv
from pathlib import Path

import numpy as np
from PIL import Image

CREATURES = ["bear", "cat", "fox", "frog", "owl", "panda", "rabbit", "robot"]

FRUIT = (Path(__file__).parents[1] / "samples/fruit.csv").read_text()


def photo(seed, width=40, height=48):
    """Return smooth random blotches, which stand in for a photograph."""
    coarse = np.random.default_rng(seed).integers(20, 236, (8, 8), np.uint8)
    return np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BILINEAR))


def save(path, picture, **options):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image = picture if isinstance(picture, Image.Image) else Image.fromarray(picture)
    image.save(path, **options)
    return Path(path)


def folder(name, files, seed=0, **size):
    for number, file in enumerate(files):
        save(f"{name}/{file}", photo(seed + number, **size))


def grey(path):
    return np.rint(np.asarray(Image.open(path).convert("RGB")) @ [0.2989, 0.5870, 0.1140])


def patterns(name):
    return np.array([1 - 2 * grey(path).ravel() / 255 for path in sorted(Path(name).iterdir())])


def signs(seed, *shape):
    return np.random.default_rng(seed).choice([-1.0, 1.0], shape)


def save_pairs(inputs, targets):
    np.save("x.npy", inputs)
    np.save("z.npy", targets)
    return "x.npy z.npy"


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


def save_table(name, header, rows, delimiter=","):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([header.split(), *rows])
    return name
