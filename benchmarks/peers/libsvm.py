"""scikit-learn's LIBSVM reader and Perceptron, for 5 epochs: libsvm.py FILE MODEL."""

import pickle
import sys
from pathlib import Path

from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import Perceptron

X, y = load_svmlight_file(sys.argv[1])
model = Perceptron(max_iter=5, tol=None, n_jobs=2).fit(X.toarray(), y)
Path(sys.argv[2]).write_bytes(pickle.dumps(model))
