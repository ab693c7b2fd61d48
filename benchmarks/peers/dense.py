"""The textbook with a dense W: dense.py store|train FACES NAMES OUTPUT."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

job, faces, names, output = sys.argv[1:]
X, Z = (
    np.array([1 - np.asarray(Image.open(p)).ravel() / 127.5 for p in sorted(Path(f).iterdir())])
    for f in (faces, names)
)
N = X.shape[1]
if job == "store":
    W = Z.T @ (np.linalg.solve(X @ X.T / N, X) / N)
else:
    W, Z = np.zeros((Z.shape[1], N)), np.sign(Z)
    for pair in np.random.default_rng(0).integers(len(X), size=200):
        W += np.outer((Z[pair] - np.sign(W @ X[pair])) / N, X[pair])
np.savez(output, W=W)
