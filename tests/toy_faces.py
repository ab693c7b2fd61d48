"""Toy faces, and stand-ins for the two networks, so that many people need no real photos.

A toy face is a pattern of 11x11 greys in a magenta frame. The rest of the product runs as it is.
"""

import cv2
import numpy as np
from material import photo, save
from PIL import Image

from perceptron_cli.faces.alignment import TEMPLATE
from perceptron_cli.faces.finder import Detection, FaceFinder
from perceptron_cli.layers.faces import NO_FACE, FaceLayer
from perceptron_cli.layers.opencv import NetworkPool


def toy_face(person, number, side):
    looks = np.random.default_rng([person]).normal(size=(11, 11))
    mood = np.random.default_rng([person, 1 + number]).normal(size=(11, 11))
    greys = (128 + 35 * looks + 20 * mood).clip(0, 255)
    framed = np.full((13, 13, 3), (255, 0, 255), np.uint8)
    framed[1:-1, 1:-1] = greys[..., None]
    return Image.fromarray(framed).resize((side, side), Image.Resampling.NEAREST)


def scene(path, people, number=0, background=None):
    """Save a photo of these people. The first is at (10, 20), and each is smaller than the last."""
    rng = np.random.default_rng([number, *people] if background is None else background)
    planes = [photo(seed, 320, 140) for seed in rng.integers(10**6, size=3)]
    planes[1] = planes[1].clip(70, None)  # With this much green, nothing is magenta.
    image = Image.fromarray(np.dstack(planes) + rng.integers(0, 4, (140, 320, 3), np.uint8))
    for place, person in enumerate(people):
        image.paste(toy_face(person, number, 91 - 13 * place), (10 + 100 * place, 20))
    return save(path, image)


def detect(finder, pixels):
    red, green, blue = np.moveaxis(pixels, 2, 0)
    is_frame = ((red > 200) & (green < 60) & (blue > 200)).astype(np.uint8)
    regions = cv2.connectedComponentsWithStats(is_frame)[2][1:]
    return [
        Detection(np.array([(x, y), (x + w, y + h)], float), (x, y) + TEMPLATE * w / 112, 0.95)
        for x, y, w, h, _ in regions
        if min(w, h) > 20
    ]


def features(layer, face):
    if not face.any():
        return NO_FACE
    middles = ((np.arange(1, 12) + 0.5) * 112 / 13).astype(int)
    greys = face[np.ix_(middles, middles)][..., 1].ravel()
    padded = np.pad(greys - greys.mean(), (0, 7))
    return padded / np.linalg.norm(padded)


def use_toy_networks(monkeypatch):
    monkeypatch.setattr(NetworkPool, "prepare", lambda pool, listener: None)
    monkeypatch.setattr(FaceFinder, "_detect", detect)
    monkeypatch.setattr(FaceLayer, "_features", features)
