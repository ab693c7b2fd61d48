"""The scikit-learn estimators."""

import numpy as np
import pandas
import pytest
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import perceptron_cli as perceptron
from perceptron_cli.estimators import PerceptronClassifier, PerceptronRegressor


@parametrize_with_checks([PerceptronClassifier(), PerceptronRegressor()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_pipeline_is_searched_with_several_jobs():
    pipeline = make_pipeline(StandardScaler(), PerceptronClassifier())
    grid = {"perceptronclassifier__hidden": ["auto", "none"]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise")
    assert search.fit(*load_wine(return_X_y=True)).best_score_ > 0.93


def test_numbers_with_gaps_are_cross_validated():
    rows, numbers = load_diabetes(return_X_y=True)
    rows[::7, 3] = np.nan
    assert cross_val_score(PerceptronRegressor(), rows, numbers, cv=3).mean() > 0.42


def test_a_frame_with_text_gives_the_answers_of_store_and_labels_keep_their_type():
    frame = pandas.read_csv("samples/fruit.csv")
    fruit = frame.pop("fruit")
    new = pandas.read_csv("samples/new-fruit.csv").drop(columns="fruit")
    new.loc[0, "skin"] = None
    answers = perceptron.recall(perceptron.store(frame, fruit), new)
    estimator = PerceptronClassifier().fit(frame, fruit)
    assert estimator.predict(new).tolist() == [answer.name for answer in answers]
    chances = estimator.predict_proba(new).max(axis=1)
    assert chances == pytest.approx([answer.probability for answer in answers], abs=1e-5)
    assert estimator.fit(frame, fruit == "plum").predict(new).dtype == bool


def test_a_column_that_is_left_out_is_warned_of():
    frame = pandas.read_csv("samples/fruit.csv")
    weights = frame.pop("weight_g")
    frame["remark"] = [f"picked by {'x' * number}" for number in range(len(frame))]
    with pytest.warns(UserWarning, match=r"remark \(.*\)\.$"):
        assert PerceptronRegressor().fit(frame, weights).score(frame, weights) > 0.7


@pytest.mark.filterwarnings("error")
def test_missing_values_are_not_warned_of():
    frame = pandas.read_csv("samples/fruit.csv")
    fruit = frame.pop("fruit")
    frame.loc[::9, ["skin", "weight_g"]] = None
    assert PerceptronClassifier().fit(frame, fruit).score(frame, fruit) > 0.9
