"""The exact rule by one np.linalg.solve: solve.py X Z OUTPUT."""

import sys

import numpy as np

X, Z = np.load(sys.argv[1]), np.load(sys.argv[2])
np.savez(sys.argv[3], W=np.linalg.solve(X @ X.T, Z).T @ X)
