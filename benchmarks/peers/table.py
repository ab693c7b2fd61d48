"""pandas with scikit-learn's Perceptron, for 5 epochs: table.py CSV MODEL."""

import pickle
import sys
from pathlib import Path

import pandas
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

rows = pandas.read_csv(sys.argv[1]).to_numpy("float32")
model = make_pipeline(StandardScaler(), Perceptron(max_iter=5, tol=None, n_jobs=2))
Path(sys.argv[2]).write_bytes(pickle.dumps(model.fit(rows[:, :-1].copy(), rows[:, -1])))
