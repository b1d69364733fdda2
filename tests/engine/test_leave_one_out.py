"""Leave-one-out beside refitting without each row, in 120-digit arithmetic."""

import mpmath
import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.task import Task
from tests.support import fit_of, wave

ONE_OUT = Split(Scheme.LEAVE_ONE_OUT)


def refitted_squares(columns, y, lam):
    """Each row's squared error, with the scaling of all the rows."""
    with mpmath.workdps(120):
        columns = [[mpmath.mpf(value) for value in column] for column in columns]
        count = len(y)
        variances = [sum(v**2 for v in c) / count - (sum(c) / count) ** 2 for c in columns]
        penalty = mpmath.diag([0, *variances]) * (lam or mpmath.mpf(10) ** -80)
        rows = [[1, *cells] for cells in zip(*columns, strict=True)]
        squares = []
        for held in range(count):
            design = mpmath.matrix(rows[:held] + rows[held + 1 :])
            target = mpmath.matrix(np.delete(y, held).tolist())
            theta = mpmath.lu_solve(design.T * design + penalty, design.T * target)
            squares.append(float(mpmath.fdot(rows[held], theta) - y[held]) ** 2)
    return np.array(squares)


@pytest.mark.parametrize("lam", [0, 1e-9, 2])
@pytest.mark.parametrize(("far", "degree"), [([], 2), ([1e7], 1), ([1e4], 3), ([1e6, -1e4], 3)])
def test_errors_and_their_spread_are_exact_with_far_rows(far, degree, lam):
    data = wave(14)
    data["x"][: len(far)] = far
    lone = np.arange(14) == 13
    fit = fit_of(data | {"g": np.where(lone, "b", "a")}, f"poly(x, {degree}), g", split=ONE_OUT)
    with mpmath.workdps(120):
        centred = [mpmath.mpf(x) - data["x"].mean() for x in data["x"]]
        powers = [[x**power for x in centred] for power in range(1, degree + 1)]
    squares = refitted_squares([*powers, 1.0 * lone], data["y"], lam)
    mean, spread = validate(fit.solver, Task()).source.errors(np.array([lam], float), Task())
    assert mean == approx([squares.mean()], rel=1e-6)
    assert spread == approx([squares.std(ddof=1) / np.sqrt(14)], rel=1e-6)


@pytest.mark.parametrize("l1", [0, 1])
@pytest.mark.parametrize("far", [5, 1e7])
def test_copies_of_a_row_leave_together(far, l1):
    data = wave(14)
    data["x"][0] = far
    copied = {name: np.tile(values, 3) for name, values in data.items()}
    source = validate(fit_of(copied, "x", l1=l1, split=ONE_OUT).solver, Task()).source
    squares = refitted_squares([data["x"]], data["y"], 0)
    mean, spread = source.errors(np.zeros(1), Task())
    assert [*mean, *spread] == approx([squares.mean(), squares.std(ddof=1) / np.sqrt(14)], rel=1e-6)
