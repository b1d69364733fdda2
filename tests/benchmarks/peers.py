"""scikit-learn's way of doing the same jobs."""

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler


def _pipeline(degree, model):
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler(), model)


def ridge(x, y, degree):
    return _pipeline(degree, Ridge(1.0)).fit(x, y)


def ridge_cv(x, y, degree):
    return _pipeline(degree, RidgeCV(np.logspace(-6, 6, 100))).fit(x, y)


def as_matrix(columns):
    return np.column_stack([values for name, values in columns.items() if name != "y"]), columns[
        "y"
    ]
