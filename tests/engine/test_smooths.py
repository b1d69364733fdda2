import copy

import numpy as np
import pytest
from pytest import approx
from scipy.interpolate import CubicSpline

from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.features.cubics import cubic_values, through
from ridgelab.engine.features.expression import combined, evaluate
from ridgelab.engine.features.smooths.stretching import InputAxis, Stretcher
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.new_rows import match_rows
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task
from tests.support import fit_of, plane, predictions, wave


def auto(columns, features, **settings):
    return fit_of(columns, features, lam=LambdaRule.AUTO, **settings)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def noisy(truth, sd, seed=0):
    return truth + sd * np.random.default_rng(seed).normal(size=len(truth))


def uniform(low, high, *shape):
    return np.random.default_rng(7).uniform(low, high, shape)


def validation_error(fit):
    return validate(fit.solver, Task()).errors.min()


@pytest.mark.parametrize("ends", ["periodic", "not-a-knot", "natural"])
def test_the_pieces_are_scipys_cubic_spline(ends):
    knots = np.array([0, 1, 2.2, 3, 3.5, 5, 6]) if ends != "natural" else np.array([0, 1, 3, 4.0])
    values, x = np.cos(2 * np.pi * knots / 6), np.linspace(0, knots[-1], 50)
    periodic = ends == "periodic"
    pieces = through(np.diff(knots), periodic) @ (values[:-1] if periodic else values)
    expected = CubicSpline(knots, values, bc_type=ends)(x)
    assert cubic_values(knots, pieces, x, periodic) == approx(expected, abs=1e-12)


CURVES = {
    "log-spaced doses": (np.geomspace(0.01, 3e3, 12).repeat(3), lambda x: 90 / (1 + 9 / x), 3),
    "zero dose": (np.append(0, np.geomspace(1, 1e4, 9)).repeat(3), lambda x: x / (x + 30), 0.03),
    "sharp peak": (np.linspace(0, 300, 400), lambda x: x / 900 + 3 / (1 + (x - 90) ** 2 / 9), 0.04),
    "chirp": (uniform(0, 1, 500), lambda x: np.sin(70 * x**2), 0.1),
    "power law": (np.exp(uniform(-3, 4, 60)), lambda x: 2 * x**0.6, 0.2),
    "few values": (np.arange(4.0).repeat(15), np.square, 0.5),
    "two values": (np.arange(2.0).repeat(15), np.negative, 0.5),
    "timestamps": (1.7e9 + 60 * np.arange(80.0), lambda x: np.sin(x / 600), 0.1),
}


@pytest.mark.parametrize("name", CURVES)
def test_between_the_rows_a_curve_is_nearer_the_truth_than_the_noise(name):
    x, truth, sd = CURVES[name]
    fit = auto({"x": x, "y": noisy(truth(x), sd)}, "smooth(x)")
    between = np.convolve(np.unique(x), [0.5, 0.5], "valid")
    assert rms(predictions(fit, x=between) - truth(between)) < 0.8 * sd


SPACINGS = {
    "gap": np.append(uniform(0, 10, 70), uniform(500, 510, 70)),
    "far row": np.append(uniform(0, 10, 99), 1e7),
    "clusters": np.arange(8.0).repeat(10) + uniform(0, 1e-4, 80),
    "heavy tail": np.exp(uniform(0, 3, 80) ** 2),
    "doses": np.geomspace(0.01, 3e3, 12).repeat(3),
    "few rows": uniform(0, 10, 9),
}


@pytest.mark.parametrize("lam", [0.0, LambdaRule.AUTO])
@pytest.mark.parametrize("name", SPACINGS)
def test_a_curve_never_swings_between_or_beyond_the_rows(name, lam):
    x = SPACINGS[name]
    y = noisy(np.sin(np.minimum(x, 600)), 0.2)
    ends = np.concatenate([[x.min() - 9 * np.ptp(x)], np.sort(x), [x.max() + 9 * np.ptp(x)]])
    everywhere = np.linspace(ends[:-1], ends[1:], 20).ravel()
    curve = predictions(fit_of({"x": x, "y": y}, "smooth(x)", lam=lam), x=everywhere)
    assert y.min() - np.ptp(y) / 2 < curve.min() < curve.max() < y.max() + np.ptp(y) / 2


def test_lambda_runs_from_wiggly_to_flat():
    x = uniform(0, 1, 200)
    columns = {"x": x, "y": noisy(2 * x, 0.1)}
    solver = fit_of(columns, "smooth(x)").solver
    wiggly, flat = (fit_of(columns, "smooth(x)", lam=10.0**end) for end in solver.lambda_decades)
    assert np.count_nonzero(np.diff(np.sign(np.diff(predictions(wiggly, x=np.sort(x)))))) > 8
    assert np.ptp(predictions(flat)) < 0.01


def surface_columns(rows=250):
    a, b, c = uniform(0, 3, 3, rows)
    return {"a": a, "b": b, "c": c, "y": noisy(np.sin(a * b), 0.1)}


@pytest.mark.parametrize("features", ["smooth(a)", "smooth(a, b)", "smooth(a) * b, c"])
def test_units_change_nothing(features):
    columns = surface_columns(120)
    other = {"a": 1e4 * columns["a"] + 273, "b": columns["b"] / 50, "c": 9 * columns["c"]}
    fit = fit_of(columns, features, lam=0.1)
    again = fit_of(other | {"y": 1e-6 * columns["y"] + 1}, features, lam=0.1)
    assert 1e6 * (predictions(again) - 1) == approx(predictions(fit), abs=1e-4)


def test_a_surface_finds_an_interaction_and_ignores_an_idle_input():
    columns = surface_columns()
    fit, (a, b, c) = auto(columns, "smooth(a, b, c)"), np.random.default_rng(1).random((3, 300)) * 3
    assert rms(predictions(fit, a=a, b=b, c=c) - np.sin(a * b)) < 0.08
    assert rms(predictions(fit, a=a, b=b, c=c) - predictions(fit, a=a, b=b, c=3 - c)) < 0.03


def test_a_surface_gains_fine_detail_beside_a_strong_trend():
    a, b = uniform(0, 1, 2, 1300)
    a = np.round(a * 150)
    truth = 30 * np.sin(3 * b) + np.random.default_rng(3).normal(size=151)[a.astype(int)]
    fit = auto({"a": a, "b": b, "y": noisy(truth, 0.5)}, "smooth(a, b)")
    assert rms(predictions(fit) - truth) < 0.4


def test_the_evidences_gradient_matches_its_differences():
    columns = surface_columns(60)
    values = np.column_stack([columns["a"], columns["b"]])
    stretcher = Stretcher([InputAxis.of(None, own) for own in values.T], values, uniform(1, 2, 60))

    def cost(at):
        return stretcher.cost(at, columns["y"], np.split(np.arange(60), 2), Task())

    at = uniform(-1, 1, 13)
    differences = [(cost(at + step)[0] - cost(at - step)[0]) / 2e-5 for step in 1e-5 * np.eye(13)]
    assert cost(at)[1] == approx(differences, abs=1e-5)


def test_one_lambda_suits_blocks_of_very_different_sizes():
    a, b, c = uniform(0, 1, 3, 300)
    truth = 500 * a + np.sin(25 * b)
    fit = auto({"a": a, "b": b, "c": c, "y": noisy(truth, 0.3)}, "a, smooth(b), smooth(c)")
    assert rms(predictions(fit) - truth) < 0.11


def test_a_weak_plain_term_keeps_its_coefficient_beside_a_strong_smooth():
    a, b = uniform(0, 1, 2, 300)
    y = noisy(30 * np.sin(9 * a), 1)
    known = np.column_stack([b, np.sin(9 * a), np.ones(300)])
    y += (0.1 - np.linalg.lstsq(known, y)[0][0]) * b
    assert auto({"a": a, "b": b, "y": y}, "b, smooth(a)").coefficients[0] == approx(0.1, abs=0.04)


@pytest.mark.parametrize("features", ["smooth(x) * g", "smooth(x), g, smooth(x) * g"])
def test_each_level_gets_its_own_curve_and_height(features):
    x, g = uniform(0, 6, 240), np.resize(["p", "q", "r"], 240)
    truth = np.select([g == "p", g == "q"], [np.sin(x), 5 + np.cos(2 * x)], x - 9)
    fit = auto({"x": x, "g": g, "y": noisy(truth, 0.2)}, features)
    assert rms(predictions(fit) - truth) < 0.1


def test_a_smooth_needs_no_intercept():
    columns = wave(80)
    columns["y"] += 5
    assert auto(columns, "smooth(x)", intercept=False).train.rmse < 0.33


def test_a_season_repeats_and_a_date_needs_no_period():
    days = np.arange("2015-01", "2023-01", dtype="datetime64[M]").astype("datetime64[D]") - 0
    days = days.astype(float)

    def truth(days):
        turn = 2 * np.pi * days / 365.2425
        return days / 100 + 9 * np.sin(turn) + 4 * np.cos(2 * turn)

    table = Table("t", (Column("day", days, Kind.DATE), Column("y", noisy(truth(days), 1))))
    fit, later = auto(table, "day, season(day)"), days[-1] + np.arange(700.0)
    assert rms(predictions(fit, day=later) - truth(later)) < 0.6
    assert fit.design.terms[1].key == "season(day)"
    months = np.arange(48.0)
    monthly = fit_of({"x": months, "y": np.where(months % 12 == 11, 7.0, 2.0)}, "season(x, 12)")
    assert predictions(monthly, x=[-1.0, 100, 107]) == approx([7, 2, 7], abs=1e-9)


def test_an_unseen_month_is_not_taken_for_january():
    days = Column("day", np.arange(120.0), Kind.DATE)
    schema = fit_of(Table("t", (days, Column("y", days.values))), "month(day)").model.schema
    rows = match_rows(schema, Table("t", (Column("day", np.array([370.0, 200]), Kind.DATE),)))
    assert rows.unusable.tolist() == [False, True]


@pytest.mark.parametrize("features", ["smooth(a)", "smooth(a), smooth(b), c", "smooth(a, b, c)"])
@pytest.mark.parametrize("copies", [1, 4])
def test_noise_does_not_validate_better_than_its_mean(features, copies):
    ratios = []
    for seed in range(6):
        values = np.random.default_rng(seed).normal(size=(4, 60)).repeat(copies, axis=1)
        columns = dict(zip("abcy", values, strict=True))
        ratios.append(validation_error(auto(columns, features)) / columns["y"].var())
    assert np.mean(ratios) > 0.98


@pytest.mark.parametrize("features", ["smooth(a), b", "smooth(a, b)"])
def test_test_rows_are_never_read(features):
    columns = surface_columns(100) | {"train": np.arange(100) < 80}
    spoiled = {name: np.where(columns["train"], own, -99 * own) for name, own in columns.items()}
    first, second = (
        auto(own, features, split=Split(split_by="train")) for own in (columns, spoiled)
    )
    assert first.coefficients.tolist() == second.coefficients.tolist()


def test_counts_are_copies():
    columns, counts = wave(40), np.resize([1, 3, 2], 40)
    counted = fit_of(
        columns | {"n": counts}, "smooth(x)", lam=0.1, weights="n", weighting=Weighting.COUNTS
    )
    copied = fit_of(
        {name: own.repeat(counts) for name, own in columns.items()}, "smooth(x)", lam=0.1
    )
    assert predictions(copied, x=columns["x"]) == approx(predictions(counted), abs=1e-6)


@pytest.mark.parametrize("features", ["smooth(a)", "smooth(a, b)", "season(a, 2)"])
def test_a_smooth_is_one_node_and_plain_ridge_on_its_columns(features):
    columns = surface_columns(90)
    fit = fit_of(columns, features, lam=0.3)
    z = np.column_stack([evaluate(term.expression, columns, 90) for term in fit.design.terms])
    z -= z.mean(axis=0)
    theta = np.linalg.solve(z.T @ z + 0.3 * np.eye(z.shape[1]), z.T @ columns["y"])
    assert fit.coefficients == approx(theta, abs=1e-7)
    node = combined([(t.expression, c) for t, c in zip(fit.design.terms, theta, strict=True)])
    assert evaluate(node, columns, 90) + fit.intercept == approx(predictions(fit), abs=1e-7)
    assert copy.deepcopy(fit.model).predict(columns, 90) == approx(predictions(fit))


@pytest.mark.parametrize("features", ["smooth(a), b^2, smooth(c) * b", "smooth(a, b), a * c", "a"])
def test_summing_a_smooth_first_gives_the_same_values(features):
    columns = surface_columns(60)
    basis = fit_of(columns, features).design.basis
    curve = uniform(-1, 1, basis.size)
    assert basis.values(curve, columns, 60) == approx(basis.at(columns, 60) @ curve)


def test_the_quick_gram_matrix_is_that_of_the_blocks():
    design = fit_of(wave(300) | {"w": uniform(1, 9, 300)}, "smooth(x)", weights="w").design
    ((rows, block),) = design.blocks(np.arange(10, 200))
    assert design.spline_gram(rows) == approx(block.T @ block, abs=1e-9)
    assert fit_of(wave(50), "smooth(x), sin(x)").design.spline_gram(rows[:9]) is None


def test_a_smooth_is_a_baseline_under_a_fitted_peak():
    x = np.linspace(0, 100, 200)
    y = noisy(np.sin(x / 40) + 2 * np.exp(-(((x - 30) / 3) ** 2)), 0.02)
    fit = auto({"x": x, "y": y}, "smooth(x), exp(-((x - ?centre) / ?width)^2)")
    assert [constant.value for constant in fit.model.constants] == approx([30, 3], rel=0.02)


def test_an_input_that_never_varies_adds_nothing():
    columns = wave(40) | {"c": np.ones(40)}
    alone = predictions(fit_of(columns, "smooth(x)", lam=1))
    assert predictions(fit_of(columns, "smooth(x, c)", lam=1)) == approx(alone, abs=1e-3)
    assert np.ptp(predictions(fit_of(columns, "smooth(c), season(c, 3)"))) == 0


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ("smooth(a) * smooth(b)", "smooth\\(a, b\\)"),
        ("smooth(a^?p)", "same term as a smooth"),
        (", ".join(f"smooth(a + {n})" for n in range(201)), "limit is 200"),
        (", ".join(f"smooth(a + {n}, b)" for n in range(9)), "at most 8"),
        (f"smooth({', '.join(f'a + {n}' for n in range(41))})", "at most 40 inputs"),
    ],
    ids=["product", "constant", "smooths", "surfaces", "inputs"],
)
def test_what_cannot_be_smoothed_is_refused(features, cause):
    with pytest.raises(InputError, match=cause):
        fit_of(surface_columns(20), features)


def test_the_motorcycle_data_validates_as_well_as_with_mgcv(reference):
    x, y = np.loadtxt(reference / "books/mcycle.csv", delimiter=",", skiprows=1).T
    fit = auto({"x": x, "y": y}, "smooth(x)", split=Split(Scheme.LEAVE_ONE_OUT))
    assert np.sqrt(validation_error(fit)) < 23.7


@pytest.mark.parametrize("loss", ["squared", "huber"])
def test_a_surface_on_few_rows_is_shaped_afresh_in_each_fold(loss):
    data, settings = plane(60, 4), {"lam": 1.0, "loss": loss}
    fit, residuals = fit_of(data, "smooth(all)", split=Split(folds=3), **settings), []
    for held in fit.design.partition.folds:
        rest = {name: np.delete(values, held) for name, values in data.items()}
        new = {name: values[held] for name, values in data.items()}
        residuals += list(predictions(fit_of(rest, "smooth(all)", **settings), **new) - new["y"])
    score = validate(fit.solver, Task()).score(1.0)
    assert score.mse == pytest.approx(np.mean(np.square(residuals)), rel=1e-6)
