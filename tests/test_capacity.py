from itertools import product
from math import comb, sqrt

import numpy as np

from perceptron_cli.core.separability import separable


def test_measured_capacity_agrees_with_theory(cli):
    loads = cli.json("capacity --inputs 10 --trials 150")
    for load in loads:
        P, chance = load["patterns"], load["theory"]
        cover = 2 ** (1 - P) * sum(comb(P - 1, k) for k in range(10))
        assert chance == (cover if load["units"] == "threshold" else P <= 10)
        assert abs(load["stored"] - chance) <= 4 * sqrt(chance * (1 - chance) / 150)
    assert [load["patterns"] for load in loads if load["theory"] == 0.5] == [20]


def test_separability_is_decided_for_every_function_of_three_inputs():
    rows = np.array([(*row, 1.0) for row in product((0, 1), repeat=3)])
    verdicts = [separable(rows, np.array(signs)) for signs in product((-1, 1), repeat=8)]
    assert (verdicts.count(True), verdicts.count(False)) == (104, 152)
