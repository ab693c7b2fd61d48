"""Fit a classifier to IDX files and save it, or score the saved one.

classify.py svc|perceptron|averaged|mlp|mlpack|score MODEL PICTURES LABELS
"""

import pickle
import sys
from pathlib import Path

import numpy as np
from idx import read_idx

job, path, pictures, labels = sys.argv[1:]
X, y = read_idx(pictures).reshape(-1, 784).astype(np.float32) / 255, read_idx(labels)
if job == "score":
    model = pickle.loads(Path(path).read_bytes())
    if hasattr(model, "score"):
        print(model.score(X, y))
    else:
        import mlpack

        print(np.mean(mlpack.perceptron(input_model=model, test=X)["predictions"] == y))
    sys.exit()

if job == "mlpack":
    import mlpack

    model = mlpack.perceptron(training=X, labels=y, max_iterations=5)["output_model"]
elif job == "svc":
    from sklearn.svm import SVC

    model = SVC(C=10, cache_size=4000).fit(X, y)
elif job == "mlp":
    from sklearn.neural_network import MLPClassifier

    model = MLPClassifier((100,), max_iter=20, random_state=0).fit(X, y)
else:
    from sklearn.linear_model import SGDClassifier

    # Without averaging, this is what scikit-learn's Perceptron is made of.
    rule = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "eta0": 1}
    model = SGDClassifier(**rule, max_iter=5, tol=None, n_jobs=2, average=job == "averaged")
    model.fit(X, y)
Path(path).write_bytes(pickle.dumps(model))
