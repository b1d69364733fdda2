"""The figures around a validation error: its spread, its R², its rows and the choice of λ."""

import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.penalty import Penalty
from ridgelab.engine.model.scores import Score
from ridgelab.engine.solvers.folds import in_ten_folds
from ridgelab.engine.task import Task
from tests.support import column_list, fit_of, plane, predictions, wave


def validated(*arguments, **settings):
    return validate(fit_of(*arguments, **settings).solver, Task())


def test_one_validation_set_has_the_spread_of_normal_errors():
    data = wave(50) | {"role": ["train"] * 42 + ["validation"] * 8}
    validation = validated(data, "x", split=Split(split_by="role"))
    misses = (
        np.polyval(np.polyfit(data["x"][:42], data["y"][:42], 1), data["x"][42:]) - data["y"][42:]
    )
    assert validation.errors[0] == approx(np.mean(misses**2))
    assert validation.standard_error[0] == approx(np.mean(misses**2) * np.sqrt(2 / 8))


def test_two_folds_have_their_own_spread():
    data = wave(30)
    fit, x, y = fit_of(data, "x", split=Split(folds=2)), data["x"], data["y"]
    first, second = fit.design.partition.folds
    errors = [
        np.mean((np.polyval(np.polyfit(x[train], y[train], 1), x[held]) - y[held]) ** 2)
        for train, held in ((first, second), (second, first))
    ]
    assert validate(fit.solver, Task()).standard_error[0] == approx(
        np.std(errors, ddof=1) / np.sqrt(2)
    )


def test_ordered_folds_score_every_row_but_the_first_piece():
    data = wave(40)
    score = validated(data, "x", split=Split(Scheme.ORDERED, folds=3)).score(0)
    assert (score.rows, score.r2) == (30, approx(1 - score.mse / data["y"][10:].var()))


def test_the_estimate_between_grid_points_is_near_the_exact_score():
    validation = validated(wave(40), "poly(x, 9)")
    for lam in (0, 0.0123, 45.6):
        assert validation.estimate(lam).mse == approx(validation.score(lam).mse, rel=3e-3)
    assert validation.estimate(0).mse == validation.errors[0] != validation.errors[1]


def test_with_nothing_to_penalise_the_best_lambda_is_0():
    assert validated(wave(20), "x", penalties=(("x", 0),)).best_lambda == 0


def test_many_folds_merge_into_ten_that_hold_each_row_once():
    folds = in_ten_folds(fit_of(wave(70), "x", split=Split(folds=23)).solver.summary).folds
    rows = np.concatenate([piece for fold in folds for piece in fold.rows])
    assert len(folds) == 10 and sorted(rows) == list(range(70))


def test_a_score_from_rows_is_weighted():
    score = Score.of_rows(np.array([1.0, 2, 6]), np.array([2.0, 2, 4]), np.array([1.0, 1, 2]))
    assert (score.rows, score.mse, score.r2) == (3, 9 / 4, approx(1 - 9 / 4))


@pytest.mark.parametrize(
    ("weights", "l1", "title", "formula", "value"),
    [
        ([0, 1, 1], 0, "ridge", "(λ/2m)·Σ θ²", 13),
        ([0, 1, 1], 1, "lasso", "(λ/m)·Σ |θ|", 10),
        ([0, 3, 1], 0.25, "elastic net", "(λ/2m)·Σ p·[0.75·θ² + 0.5·|θ|]", 20.25),
    ],
)
def test_the_penalty_is_what_its_formula_says(weights, l1, title, formula, value):
    penalty = Penalty(np.array(weights, float), l1)
    assert (penalty.title, penalty.formula) == (title, formula)
    assert penalty.value(np.array([7.0, 2, -3]), lam=8, m=4) == approx(value)
    assert penalty.keeping([0]).weights.tolist() == weights[:2]


def test_a_drag_on_a_wide_model_draws_the_true_curve():
    data = plane(20, 300)
    fit = fit_of(data, column_list(300), lam=5)
    curve = fit.solver.approximate_minimum(5).curve
    assert fit.design.basis.at(data, 20) @ curve == approx(predictions(fit))


def test_folds_read_side_by_side_each_keep_their_own_rows():
    data = plane(60_001, 2)
    fit = fit_of(data, "x1, x2", split=Split(folds=3, test_fraction=0.1))
    x, y = np.column_stack([np.ones(60_001), data["x1"], data["x2"]]), data["y"]
    folds, squares = fit.design.partition.folds, []
    for number, held in enumerate(folds):
        train = np.concatenate([*folds[:number], *folds[number + 1 :]])
        squares += [*(x[held] @ np.linalg.lstsq(x[train], y[train])[0] - y[held]) ** 2]
    assert validate(fit.solver, Task()).errors[0] == approx(np.mean(squares), rel=1e-10)
