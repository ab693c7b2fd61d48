"""A script that fits arrays and names new rows: script.py ours|sklearn store|train ARRAYS."""

import sys

import numpy as np

library, job, path = sys.argv[1:]
X, y, new, truth = np.load(path).values()
if library == "ours":
    import perceptron_cli as perceptron

    model = perceptron.store(X, y) if job == "store" else perceptron.train(X, y, epochs=5)
    names = np.array([int(answer.best) for answer in perceptron.recall(model, new)])
else:
    if job == "store":
        from sklearn.svm import SVC

        model = SVC(C=10, cache_size=4000)
    else:
        from sklearn.linear_model import Perceptron

        model = Perceptron(max_iter=5, tol=None, n_jobs=2)
    X, new = (rows.reshape(len(rows), -1).astype(np.float32) for rows in (X, new))
    names = model.fit(X, y).predict(new)
print(f", {np.mean(names == truth):.1%}", end="")
