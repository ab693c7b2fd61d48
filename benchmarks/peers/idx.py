"""Read a gzipped IDX file of bytes, with the same fast library that perceptron uses."""

import numpy as np
from isal import igzip


def read_idx(path):
    with igzip.open(path) as file:
        data = file.read()
    return np.frombuffer(data, "u1", offset=4 + 4 * data[3]).reshape(
        np.frombuffer(data, ">u4", data[3], 4)
    )
