"""ResNet-18 and logistic regression: resnet.py features|store|score FILE FOLDER."""

import pickle
import sys
from pathlib import Path

import numpy as np
from torch_photos import features, photo_paths, read
from transformers import ResNetModel

job, file, folder = sys.argv[1:]
paths = photo_paths(folder)
network = ResNetModel.from_pretrained("microsoft/resnet-18", local_files_only=job == "store")
X = features(network.eval(), read(paths, 224))
y = [path.parent.name for path in paths]
if job == "features":
    np.save(file, X)
elif job == "store":
    from sklearn.linear_model import LogisticRegression

    Path(file).write_bytes(pickle.dumps(LogisticRegression(max_iter=999).fit(X, y)))
else:
    print(pickle.loads(Path(file).read_bytes()).score(X, y))
