"""Predicting a number, beside scikit-learn's forest and boosting with their default settings."""

import material
import numpy as np
import pandas
from harness import header, row
from sklearn.datasets import load_diabetes
from sklearn.ensemble import (
    GradientBoostingRegressor,
    HistGradientBoostingRegressor,
    RandomForestRegressor,
)

import perceptron_cli as perceptron

SPLITS = 3
STORED_SHARE = 0.7


def tables():
    folder = material.DATA / "regression"
    yield "concrete", pandas.read_excel(folder / "concrete.xls", engine="calamine")
    for name in ("airfoil", "yacht"):
        yield name, pandas.read_csv(folder / f"{name}.txt", sep=r"\s+", header=None).add_prefix("x")
    yield "red wine", pandas.read_csv(folder / "winequality-red.csv", sep=";")
    for name in ("auto-mpg", "puma32h", "insurance"):
        yield name, pandas.read_csv(folder / f"{name}.csv")


def one_split(frame, count, seed):
    """Return our R^2, the share of true values within our ranges, and each peer's R^2."""
    order = np.random.default_rng(material.FIRST_SEED + seed).permutation(len(frame))
    stored, new = order[:count], order[count:]
    model = perceptron.store(frame.iloc[stored], task="regression")
    result = perceptron.evaluate(model, frame.iloc[new])
    inputs, numbers = pandas.get_dummies(frame.iloc[:, :-1]).to_numpy(float), frame.iloc[:, -1]
    peers = (
        RandomForestRegressor(n_jobs=2, random_state=0),
        GradientBoostingRegressor(random_state=0),
        HistGradientBoostingRegressor(random_state=0),
    )
    fitted = (peer.fit(inputs[stored], numbers[stored]) for peer in peers)
    return result.r2, result.in_range, *(peer.score(inputs[new], numbers[new]) for peer in fitted)


def report(title, draws):
    r2, in_range, *peers = np.mean(draws, axis=0)
    worst = min(draw[0] for draw in draws)
    row(title, f"{r2:.3f}", f"{worst:.3f}", *(f"{own:.3f}" for own in peers), f"{in_range:.1%}")


def regression():
    header("Table", "Ours", "Worst draw", "Forest", "Boosting", "Histogram boosting", "In range")
    all_draws = []
    for name, frame in tables():
        draws = [one_split(frame, int(STORED_SHARE * len(frame)), seed) for seed in range(SPLITS)]
        report(name, draws)
        all_draws += draws
    report("all seven", all_draws)
    report("the same, 40 rows stored", [one_split(frame, 40, 0) for _, frame in tables()])
    diabetes = load_diabetes(as_frame=True).frame
    report("diabetes", [one_split(diabetes, 300, seed) for seed in range(SPLITS)])
