"""Name faces with OpenCV and the same two models: faces.py store|recall MODEL PHOTOS THREADS

The weights are in the folder PERCEPTRON_WEIGHTS.
"""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np

job, model, source, threads = sys.argv[1:]
weights = Path(os.environ["PERCEPTRON_WEIGHTS"])
template = np.float32(
    [(38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20)]
)
own = threading.local()
if int(threads) > 1:
    cv2.setNumThreads(1)


def features(path):
    if not hasattr(own, "detector"):
        file = weights / "face_detection_yunet_2023mar.onnx"
        own.detector = cv2.FaceDetectorYN.create(file, "", (640, 640), 0.7)
        own.net = cv2.dnn.readNetFromONNX(weights / "face_recognition_sface_2021dec_int8bq.onnx")
    photo = cv2.imread(path)
    scale = min(1, 640 / max(photo.shape))
    small = cv2.resize(photo, None, fx=scale, fy=scale)
    own.detector.setInputSize(small.shape[1::-1])
    faces = own.detector.detect(small)[1]
    rows = []
    for face in sorted([] if faces is None else faces, key=lambda face: -face[2] * face[3]):
        points = face[4:14].reshape(5, 2) / scale
        transform, _ = cv2.estimateAffinePartial2D(points, template, method=cv2.LMEDS)
        crop = cv2.warpAffine(photo, transform, (112, 112))
        own.net.setInput(cv2.dnn.blobFromImage(crop, swapRB=True), "data")
        row = own.net.forward()[0]
        rows.append(row / np.linalg.norm(row))
    return rows


paths = sorted(Path(source).iterdir()) if Path(source).is_dir() else [Path(source)]
with ThreadPoolExecutor(int(threads)) as pool:
    found = list(pool.map(features, paths))
if job == "store":
    np.savez(model, names=[path.stem for path in paths], features=[rows[0] for rows in found])
else:
    stored = dict(np.load(model))
    for path, rows in zip(paths, found, strict=True):
        for row in rows or [np.zeros(128)]:
            cosines = stored["features"] @ row
            print(
                path, stored["names"][cosines.argmax()] if cosines.max() > 0.42 else "-", sep="\t"
            )
