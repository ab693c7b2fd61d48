"""Pillow only decoding and shrinking, in grey: shrink.py plain|draft THREADS FOLDER."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image

manner, threads, folder = sys.argv[1:]


def shrink(path):
    with Image.open(path) as image:
        if manner == "draft":
            image.draft("L", (221, 295))
        image.convert("L").resize((221, 295), Image.Resampling.BILINEAR, reducing_gap=3)


with ThreadPoolExecutor(int(threads)) as pool:
    list(pool.map(shrink, Path(folder).iterdir()))
