"""Lay out the public data sets as the benchmarks need them, in the current folder."""

import io
import os
from functools import cache
from pathlib import Path

import numpy as np
from peers.idx import read_idx
from PIL import Image

DATA = Path(os.environ["BENCHMARK_DATA"])
FASHION = Path(os.environ["BENCHMARK_FASHION"])
TRAIN = (FASHION / "train-images-idx3-ubyte.gz", FASHION / "train-labels-idx1-ubyte.gz")
TEST = (FASHION / "t10k-images-idx3-ubyte.gz", FASHION / "t10k-labels-idx1-ubyte.gz")
MNIST = tuple(DATA / f"mnist-t10k/t10k-{name}-ubyte.gz" for name in ("images-idx3", "labels-idx1"))
FIRST_SEED = int(os.environ.get("BENCHMARK_SEED", 3000))  # defaults were chosen on seeds from 0


@cache
def orl():
    """Return the photos, (40 people, 10 photos, 112, 92)."""
    paths = [[DATA / f"orl/s{p}/{n}.pgm" for n in range(1, 11)] for p in range(1, 41)]
    return np.array([[np.asarray(Image.open(path)) for path in own] for own in paths])


def flat_folder(folder, pictures, suffix="pgm"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for number, picture in enumerate(pictures):
        Image.fromarray(picture).save(f"{folder}/s{number}.{suffix}")
    return folder


def nested_folder(folder, people, suffix="pgm"):
    for number, pictures in enumerate(people):
        flat_folder(f"{folder}/s{number}", pictures, suffix)
    return folder


@cache
def orl_pairs():
    from perceptron_cli.write.lettering import draw_card

    cards = [draw_card(f"Person {number + 1}") for number in range(40)]
    return flat_folder("faces", orl()[:, 0]), flat_folder("names", cards, "png")


def large_pairs(count):
    rng = np.random.default_rng(0)

    def blotches(width, height):
        coarse = Image.fromarray(rng.integers(0, 256, (height // 4, width // 4), np.uint8))
        return np.asarray(coarse.resize((width, height), Image.Resampling.BICUBIC))

    return tuple(
        flat_folder(f"{name}{count}", (blotches(256, height) for _ in range(count)), "png")
        for name, height in (("inputs", 256), ("cards", 64))
    )


def phone_photos():
    """Forty 12-megapixel colour JPEGs, with enough grain to be as large as a phone's."""
    grain = np.random.default_rng(0).normal(0, 4, (4000, 3000, 3)).astype(np.int16)
    Path("photos").mkdir()
    for number, face in enumerate(orl()[:, 0]):
        large = np.asarray(Image.fromarray(face).resize((3000, 4000), Image.Resampling.BICUBIC))
        colour = (large[..., None] + grain + np.array([12, 0, -12], np.int16)).clip(0, 255)
        Image.fromarray(colour.astype(np.uint8)).save(f"photos/s{number}.jpg", quality=90)
    return "photos"


def small_pngs():
    pictures, labels = map(read_idx, TEST)
    return nested_folder("pngs", [pictures[labels == label] for label in range(10)], "png")


def fashion_csv():
    pictures, labels = map(read_idx, TRAIN)
    names = ",".join([*(f"pixel{n}" for n in range(784)), "label"])
    rows = np.column_stack([pictures.reshape(-1, 784), labels])
    np.savetxt("fashion.csv", rows, "%d", ",", header=names, comments="")
    return "fashion.csv"


def sparse_text(name, files, separator):
    """Write the text that LIBLINEAR and Vowpal Wabbit read. This is not counted in their time."""
    pictures, labels = map(read_idx, files)
    levels, text = [f"{level / 255:.3g}" for level in range(256)], io.StringIO()
    for picture, label in zip(pictures.reshape(-1, 784).tolist(), labels.tolist(), strict=True):
        cells = (f"{n + 1}:{levels[level]}" for n, level in enumerate(picture) if level)
        print(label + 1, separator, *cells, file=text)
    Path(name).write_text(text.getvalue())
    return name
