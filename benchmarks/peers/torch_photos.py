"""What the PyTorch peers share: read photos on two threads, and run them in batches."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import torch
from PIL import Image

MEAN, DEVIATION = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])


def photo_paths(source):
    return sorted(Path(source).glob("*/*.jpg")) or [Path(source)]


def read(paths, side):
    def one(path):
        return np.asarray(Image.open(path).convert("RGB").resize((side, side), Image.BILINEAR))

    with ThreadPoolExecutor(2) as pool:
        return np.array(list(pool.map(one, paths)))


def features(network, photos):
    with torch.inference_mode():
        batches = (
            ((b / 255 - MEAN) / DEVIATION).permute(0, 3, 1, 2)
            for b in torch.tensor(photos).split(16)
        )
        return torch.cat([network(batch).pooler_output.flatten(1) for batch in batches]).numpy()
