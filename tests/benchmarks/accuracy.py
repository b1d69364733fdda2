"""Prints the correct digits on NIST's sets, beside other libraries."""

import os
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from tests.nist import NIST_SETS, correct_digits, read_nist
from tests.support import fit_of

warnings.simplefilter("ignore")
print("| Set | Ridgelab | NumPy `lstsq` | statsmodels `OLS` | scikit-learn `LinearRegression` |")
print("|---|--:|--:|--:|--:|")
for name in NIST_SETS:
    case = read_nist(Path(os.environ["RIDGELAB_REFERENCE_DATA"]), name)
    y, design = case.columns["y"], sm.add_constant(case.terms) if case.intercept else case.terms
    ours = fit_of(case.columns, case.features, intercept=case.intercept)
    linear = LinearRegression(fit_intercept=case.intercept).fit(case.terms, y)
    answers = [
        [ours.intercept] * case.intercept + list(ours.coefficients),
        np.linalg.lstsq(design, y)[0],
        sm.OLS(y, design).fit().params,
        [linear.intercept_] * case.intercept + list(linear.coef_),
    ]
    digits = (f"{correct_digits(answer, case.certified) + 0:.1f}" for answer in answers)
    print(f"| {name} | {' | '.join(digits)} |")
