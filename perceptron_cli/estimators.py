"""scikit-learn estimators over the same code as `store`. Only this module needs scikit-learn."""

import warnings
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from perceptron_cli import checks
from perceptron_cli.core.network import Network
from perceptron_cli.core.patterns import Array
from perceptron_cli.errors import BadCue, InputError
from perceptron_cli.inputs.dataset import Examples, Measurements
from perceptron_cli.inputs.origin import RowOrigins
from perceptron_cli.inputs.table import Table
from perceptron_cli.listener import SILENT, Listener
from perceptron_cli.model.model import Model
from perceptron_cli.model.settings import Settings
from perceptron_cli.read.arrays import NUMBER_KINDS
from perceptron_cli.read.cues import read_cues
from perceptron_cli.read.objects import is_data_frame, to_frame
from perceptron_cli.read.source import TableOptions
from perceptron_cli.recogniser.fit import fit_recogniser
from perceptron_cli.regression.fit import FEWEST_ROWS, fit_regressor

Fitted = TypeVar("Fitted", bound=Model)


class _Warner(Listener):
    def note(self, message: str) -> None:
        from perceptron_cli.read.tables.column_types import USE_ADVICE

        # An estimator has no --use.
        text = message.removesuffix(USE_ADVICE)
        warnings.warn(text, stacklevel=2)


class _PerceptronEstimator(BaseEstimator):  # type: ignore[misc]
    """Numbers are used as they are. A DataFrame with text is read as a table is."""

    hidden: str | int
    ridge: float | None
    random_state: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _settings(self) -> Settings:
        return Settings(
            hidden=str(self.hidden),
            ridge=checks.number("ridge", self.ridge, 0),
            seed=self._seed(),
        )

    def _seed(self) -> int:
        if isinstance(self.random_state, int):
            return self.random_state
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _rows_to_fit(self, inputs: Any, y: Any, fewest: int) -> tuple[dict[str, Any], Array]:
        """Return the fields of a dataset that the inputs give, and y as an array."""
        if not _has_text(inputs):
            values, y = validate_data(
                self,
                inputs,
                y,
                dtype=float,
                ensure_all_finite="allow-nan",
                ensure_min_samples=fewest,
            )
            encoding, ids = Table.fitted(values), None
        else:
            from perceptron_cli.read.tables.reading import read_new
            from perceptron_cli.read.tables.sheet import open_sheet

            validate_data(self, inputs, y, skip_check_array=True)
            sheet = open_sheet(to_frame(inputs), "X", TableOptions(), None, _Warner())
            # Missing values are expected here, and a search would count them for every fold.
            read = read_new(sheet, TableOptions(), None, _Warner(), note_missing=False)
            values, ids, y = read.values, read.ids, column_or_1d(y, warn=True)
            encoding = Table.fitted(values, read.heading)
            if len(y) != len(values):
                raise InputError(f"X has {len(values):,} rows, but y has {len(y):,}.")
        origins = RowOrigins("X", range(len(values)))
        return {"encoding": encoding, "values": values, "origins": origins, "ids": ids}, y

    def _rows_to_answer(self, inputs: Any) -> Array:
        check_is_fitted(self)
        if self.model_.encoding.heading is None:
            checked = validate_data(
                self, inputs, reset=False, dtype=float, ensure_all_finite="allow-nan"
            )
            return np.asarray(checked)
        if not is_data_frame(inputs):
            raise InputError(
                "This estimator was fitted to a DataFrame with text columns, so X must be a "
                "DataFrame too."
            )
        (cues,) = read_cues([to_frame(inputs)], self.model_, TableOptions(), SILENT)
        if isinstance(cues, BadCue):
            raise cues
        return cues.values


class PerceptronClassifier(ClassifierMixin, _PerceptronEstimator):  # type: ignore[misc]
    """A recogniser. `hidden`, `ridge` and `balance` are the options of `store`."""

    def __init__(
        self,
        hidden: str | int = "auto",
        *,
        ridge: float | None = None,
        balance: bool = False,
        random_state: Any = 0,
    ) -> None:
        self.hidden = hidden
        self.ridge = ridge
        self.balance = balance
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        fields, y = self._rows_to_fit(X, y, fewest=2)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        examples = Examples(labels=labels, names=[str(name) for name in self.classes_], **fields)
        settings = self._settings()._replace(balance=bool(self.balance))
        self.model_ = _in_float64(fit_recogniser(examples, settings, None, None, SILENT))
        return self

    def predict(self, X: Any) -> Array:
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def predict_proba(self, X: Any) -> Array:
        scores = self._scores(X)
        return np.asarray(self.model_.probabilities(scores))

    def _scores(self, inputs: Any) -> Array:
        rows = self._rows_to_answer(inputs)
        return np.concatenate([answers.scores for answers in self.model_.answer(rows)])


class PerceptronRegressor(RegressorMixin, _PerceptronEstimator):  # type: ignore[misc]
    """A model of numbers. `hidden` and `ridge` are the options of `store`."""

    def __init__(
        self, hidden: str | int = "auto", *, ridge: float | None = None, random_state: Any = 0
    ) -> None:
        self.hidden = hidden
        self.ridge = ridge
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        fields, y = self._rows_to_fit(X, y, fewest=FEWEST_ROWS)
        numbers = y.astype(float)
        if not np.isfinite(numbers).all():
            raise InputError("y has NaN or infinity. Drop those rows from X and y.")
        rows = Measurements(numbers=numbers, labels=np.zeros(len(y), int), names=["y"], **fields)
        self.model_ = _in_float64(fit_regressor(rows, self._settings(), None, None, SILENT))
        return self

    def predict(self, X: Any) -> Array:
        rows = self._rows_to_answer(X)
        return self.model_.predict(rows)

    def predict_range(self, X: Any) -> Array:
        """Return a low and a high end (P, 2), between which about 90% of true values lie."""
        rows = self._rows_to_answer(X)
        predicted = self.model_.predict(rows)
        margins = self.model_.margins_for(rows, predicted)
        return np.column_stack([predicted - margins, predicted + margins])


def _in_float64(model: Fitted) -> Fitted:
    """In float32, the last digits of a row's answer would depend on the rows around it."""
    output = model.network.output
    return replace(model, network=Network(output._replace(weights=output.weights.astype(float))))


def _has_text(inputs: Any) -> bool:
    """Say whether this is a DataFrame with a column of anything but numbers."""
    if not is_data_frame(inputs):
        return False
    return any(getattr(dtype, "kind", "O") not in NUMBER_KINDS for dtype in inputs.dtypes)
