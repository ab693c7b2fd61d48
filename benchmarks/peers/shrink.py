"""A Pillow loop that only decodes and shrinks: shrink.py plain|draft FOLDER."""

import sys
from pathlib import Path

from PIL import Image

for path in Path(sys.argv[2]).iterdir():
    with Image.open(path) as image:
        if sys.argv[1] == "draft":
            image.draft("L", (221, 295))
        image.convert("L").resize((221, 295), Image.Resampling.BILINEAR, reducing_gap=3)
