"""Pillow with scikit-learn: folders.py svc|ridge|recall MODEL FOLDER_OR_PHOTO."""

import pickle
import sys
from pathlib import Path

import numpy as np
from PIL import Image

job, model, source = sys.argv[1:]
paths = sorted(Path(source).glob("*/*")) or [Path(source)]
X = np.array([np.asarray(Image.open(path)).ravel() for path in paths], np.float32) / 255
if job == "recall":
    print(pickle.loads(Path(model).read_bytes()).predict(X))
    sys.exit()
if job == "svc":
    from sklearn.svm import SVC as Classifier
else:
    from sklearn.linear_model import RidgeClassifier as Classifier
Path(model).write_bytes(pickle.dumps(Classifier().fit(X, [path.parent.name for path in paths])))
