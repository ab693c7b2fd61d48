"""Group unknown faces by person."""

import numpy as np

from perceptron_cli.core.patterns import Array

# Two groups are one person if the mean cosine between their faces is above this. Two people hardly
# ever reach it, and two photos of one person nearly always do.
SAME_GROUP = 0.45


def group_faces(features: Array) -> list[list[int]]:
    """Return the rows of each person's faces, by average-linkage clustering.

    The mean cosine between two groups is the dot product of their mean features, so no table of all
    the pairs is kept. Mutual nearest groups are found by following a chain of nearest neighbours.
    """
    means = features.astype(np.float32)
    groups = {row: [row] for row in range(len(features))}
    is_open = np.ones(len(features), bool)  # whether a group may still grow
    chain: list[int] = []
    while is_open.any():
        chain = chain or [int(is_open.argmax())]
        last = chain[-1]
        cosines = np.where(is_open, means @ means[last], -np.inf)
        cosines[last] = -np.inf
        nearest = int(cosines.argmax())
        if cosines[nearest] <= SAME_GROUP:  # No merging of others can bring a group nearer.
            is_open[chain.pop()] = False
        elif nearest in chain:
            sizes = len(groups[nearest]), len(groups[last])
            means[nearest] = np.average(means[[nearest, last]], axis=0, weights=sizes)
            groups[nearest] += groups.pop(last)
            is_open[last] = False
            del chain[chain.index(nearest) :]
        else:
            chain.append(nearest)
    return sorted(sorted(rows) for rows in groups.values())
