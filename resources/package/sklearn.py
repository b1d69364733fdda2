"""Ridgelab's models as scikit-learn estimators. Only this module needs scikit-learn."""

import warnings
from dataclasses import make_dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from ridgelab.blas import one_blas_thread
from ridgelab.engine.analysis import Analysis
from ridgelab.engine.arrays import Floats
from ridgelab.engine.document.configuring import new_experiment, read_source
from ridgelab.engine.document.settings import Settings
from ridgelab.engine.errors import InputError
from ridgelab.engine.options import chosen, options_of
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.tables.frames import named_columns, unique_names
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.task import Task
from ridgelab.result import predicted

_OF_Y = ("target", "positive")
"""Options that an estimator does without, as it is handed y itself."""

# scikit-learn finds an estimator's parameters in the signature of its __init__.
_Keywords: Any = make_dataclass(
    "_Keywords",
    [(option.keyword, Any, None) for option in options_of(Settings) if option.name not in _OF_Y],
    bases=(BaseEstimator,),
    eq=False,
    repr=False,
    kw_only=True,
)


class EstimatorError(InputError, ValueError):
    """Bad input, as both Ridgelab's callers and scikit-learn's expect it."""


class _Estimator(_Keywords):  # type: ignore[misc]
    def _fit(self, X: Any, y: Any, sample_weight: Any, loss: str) -> Self:
        columns = self._columns(X, reset=True)
        inputs = list(columns)
        *_, target, weight = unique_names([*inputs, "y", "sample_weight"])
        columns[target] = y
        options = {key: value for key, value in self.get_params().items() if value is not None}
        options = {"features": "all", "loss": loss} | options | {"target": target}
        if sample_weight is not None:
            columns[weight] = check_array(sample_weight, ensure_2d=False, input_name=weight)
            options["weights"] = weight
            if not columns[weight].any():
                raise EstimatorError("Every sample weight is zero.")
        task = Task()
        try:
            settings = chosen(Settings, options)
            table = read_source(columns, ReadOptions(), task)
            with one_blas_thread():
                fit = Analysis().fit(new_experiment(table, settings, task), task)
        except InputError as error:
            raise EstimatorError(*error.args) from None
        if fit.run.status is Status.DIVERGED:
            raise EstimatorError(fit.run.message)
        if not fit.converged:
            warnings.warn(fit.run.message, ConvergenceWarning, stacklevel=3)
        self._input_names = inputs
        self.model_ = replace(fit.model, uncertainty=None)
        self.terms_ = np.array([term.name for term in fit.design.terms], dtype=object)
        self.coef_, self.intercept_, self.lam_ = fit.coefficients, fit.intercept, fit.lam
        return self

    def _predicted(self, X: Any) -> Floats:
        check_is_fitted(self)
        columns = self._columns(X, reset=False).values()
        try:
            return predicted(self.model_, dict(zip(self._input_names, columns, strict=True)))
        except InputError as error:
            raise EstimatorError(*error.args) from None

    def _columns(self, X: Any, reset: bool) -> dict[str, Any]:
        """A data frame keeps its text and dates. An array holds numbers, named x1, x2, …"""
        if not hasattr(X, "columns"):
            finite = "allow-nan" if self.__sklearn_tags__().input_tags.allow_nan else True
            dense = X.toarray() if hasattr(X, "toarray") else X  # As a OneHotEncoder gives.
            X = check_array(dense, dtype=float, ensure_all_finite=finite, estimator=self)
        return named_columns(validate_data(self, X, reset=reset, skip_check_array=True))

    def _checked_target(self, y: Any) -> Any:
        if y is None:
            name = type(self).__name__
            raise EstimatorError(f"{name} requires y to be passed, but the target y is None.")
        return column_or_1d(y, warn=True)


class RidgelabRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Takes the model's keywords of `ridgelab.fit`. `features` defaults to `all`.

    Once fitted it has `coef_`, one for each of `terms_`, and `intercept_` and `lam_`.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        y = check_array(self._checked_target(y), ensure_2d=False, dtype=float, input_name="y")
        return self._fit(X, y, sample_weight, "squared")

    def predict(self, X: Any) -> Floats:
        return self._predicted(X)


class RidgelabClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Logistic regression for two classes, with the keywords of `RidgelabRegressor`.

    The coefficients are for the second of `classes_`.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class, tags.input_tags.sparse = False, True
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        y = check_array(self._checked_target(y), ensure_2d=False, dtype=None, input_name="y")
        check_classification_targets(y)
        if self.loss not in (None, "logistic"):
            raise EstimatorError("A classifier's loss is logistic.")
        if type_of_target(y) != "binary":
            raise EstimatorError("Only binary classification is supported: y has more classes.")
        classes, codes = np.unique(y, return_inverse=True)
        self._fit(X, codes, sample_weight, "logistic")
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> Floats:
        probabilities = self._predicted(X)
        return np.column_stack([1 - probabilities, probabilities])

    def predict(self, X: Any) -> Any:
        probabilities = self._predicted(X)
        if np.isnan(probabilities).any():
            raise EstimatorError("A row with a missing or unseen input has no class to predict.")
        return self.classes_[(probabilities > 0.5).astype(int)]
