"""DINOv2 in `transformers`, with ridge: dino.py features|store|recall SIDE FILE SOURCE."""

import sys

import numpy as np
from torch_photos import features, photo_paths, read
from transformers import Dinov2Model

job, side, file, source = sys.argv[1:]
network = Dinov2Model.from_pretrained(
    "facebook/dinov2-small", local_files_only=job == "recall"
).eval()
if job == "features":
    np.save(file, features(network, np.load(source)))
    sys.exit()
paths = photo_paths(source)
X = features(network, read(paths, int(side)))
X /= np.linalg.norm(X, axis=1, keepdims=True)
if job == "store":
    names, labels = np.unique([path.parent.name for path in paths], return_inverse=True)
    W = np.linalg.solve(X.T @ X + 0.3 * np.eye(384), X.T @ np.eye(len(names))[labels])
    np.savez(file, names=names, W=W)
else:
    model = np.load(file)
    for path, name in zip(paths, model["names"][(X @ model["W"]).argmax(axis=1)], strict=True):
        print(path, name, sep="\t")
