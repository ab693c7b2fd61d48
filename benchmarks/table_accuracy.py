"""Naming the rows of ten tables, beside scikit-learn's classifiers with their default settings."""

import warnings

import material
import numpy as np
import pandas
from harness import header, row
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import perceptron_cli as perceptron

SPLITS = 10
STORED_SHARE = 0.7
ADULT_ROWS = 4000  # The peers are slow on all of it, which `answers` covers.
PEERS = {
    "Forest": lambda: RandomForestClassifier(n_jobs=2, random_state=0),
    "Boosting": lambda: HistGradientBoostingClassifier(random_state=0),
    "SVC": SVC,
    "MLP": lambda: MLPClassifier(random_state=0),
    "Logistic": LogisticRegression,
}


def frames():
    """Yield each table's name, inputs and labels."""
    folder = material.DATA / "tables"
    adult = pandas.read_csv(folder / "adult-train.csv.gz").sample(ADULT_ROWS, random_state=0)
    by_name = {"adult": adult}
    for name in ("automobile", "car", "penguins", "pima", "segment"):
        by_name[name] = pandas.read_csv(folder / f"{name}.csv")
    for name in ("banknote", "iris", "sonar", "wine"):
        by_name[name] = pandas.read_csv(folder / f"{name}.csv", header=None).add_prefix("x")
    for name, frame in sorted(by_name.items()):
        labels = frame.pop("species" if name == "penguins" else frame.columns[-1])
        yield name, frame, labels.to_numpy(str)


def our_accuracy(frame, labels, stored, new):
    model = perceptron.store(frame.iloc[stored], labels[stored])
    answers = perceptron.recall(model, frame.iloc[new], guess=True)
    return np.mean([answer.name for answer in answers] == labels[new])


def peer_accuracies(frame, labels, stored, new):
    inputs = pandas.get_dummies(frame).to_numpy(float)
    for peer in PEERS.values():
        pipeline = make_pipeline(SimpleImputer(), StandardScaler(), peer())
        yield pipeline.fit(inputs[stored], labels[stored]).score(inputs[new], labels[new])


def splits(labels, stored=STORED_SHARE):
    rows = np.arange(len(labels))
    for seed in range(material.FIRST_SEED, material.FIRST_SEED + SPLITS):
        yield train_test_split(rows, train_size=stored, random_state=seed, stratify=labels)


def tables():
    warnings.simplefilter("ignore")  # MLPClassifier says when it stops at its limit.
    header("Table", "Ours", "Worst draw", *PEERS)
    results = {}
    for name, frame, labels in frames():
        results[name] = [
            (our_accuracy(frame, labels, *split), *peer_accuracies(frame, labels, *split))
            for split in splits(labels)
        ]
    results["all ten"] = np.mean(list(results.values()), axis=0)
    for name, draws in results.items():
        own, *peers = np.mean(draws, axis=0)
        worst = min(draw[0] for draw in draws)
        row(name, *(f"{share:.1%}" for share in (own, worst, *peers)))
