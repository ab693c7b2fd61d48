"""OpenCV's LBPH: lbph.py store|recall MODEL FOLDER_OR_PHOTO."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, f"{sys.prefix}/contrib")  # The Makefile puts OpenCV's contrib build there.
import cv2

job, model, source = sys.argv[1:]
paths = sorted(Path(source).glob("*/*")) or [Path(source)]
photos = [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths]
recogniser = cv2.face.LBPHFaceRecognizer_create()
if job == "store":
    recogniser.train(photos, np.array([int(path.parent.name[1:]) for path in paths]))
    recogniser.write(model)
else:
    recogniser.read(model)
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(2) as pool:
        for path, (name, distance) in zip(paths, pool.map(recogniser.predict, photos), strict=True):
            print(path, name, distance)
