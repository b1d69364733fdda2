"""The options of `ridgelab fit`, and the published validation figures."""

import numpy as np
import pytest
from pytest import approx

from tests.support import wave


@pytest.mark.parametrize(
    ("degree", "mse"), list(enumerate([24.23151, 19.24821, 19.33498, 19.42443, 19.03321], 1))
)
def test_auto_leave_one_out(reference, fit_json, degree, mse):
    features = f"poly(horsepower, {degree})"
    result = fit_json(reference / "books/Auto.csv", "mpg", features, "--folds", "loo")
    assert (result["rows"]["used"], result["validation"]["mse"]) == (392, approx(mse, abs=5e-6))


def test_prostate_test_error(reference, fit_json):
    features = "lcavol, lweight, age, lbph, svi, lcp, gleason, pgg45"
    result = fit_json(reference / "books/prostate.data", "lpsa", features, "--split-by", "train")
    assert result["test"]["mse"] == approx(0.521, abs=5e-4)


@pytest.mark.parametrize(("scaling", "half_mse"), [("sample", 3.8599), ("standard", 3.5720)])
def test_course_exercise_5(reference, fit_json, scaling, half_mse):
    features = ", ".join(f"x^{power}" for power in range(1, 9))
    options = "--split-by", "split", "--lambda", 3, "--scaling", scaling
    result = fit_json(reference / "course/ex5data1.csv", "y", features, *options)
    assert result["test"]["mse"] / 2 == approx(half_mse, abs=5e-5)
    assert result["validation"]["method"] == "21 validation rows"


def test_automatic_lambda(fit_json, write_csv):
    path = write_csv(**wave(30))
    best, simple = (fit_json(path, "y", "poly(x, 12)", "--lambda", k) for k in ("auto", "auto-1se"))
    assert 0 < best["lambda"] < simple["lambda"]
    assert best["validation"]["optimistic"]
    for lam in (0, best["lambda"] / 3, best["lambda"] * 3):
        other = fit_json(path, "y", "poly(x, 12)", "--lambda", lam)
        assert other["validation"]["mse"] > best["validation"]["mse"]


@pytest.mark.parametrize("features", ["x, x^2, x**3, x ^ 4", "poly(x, 4)"])
def test_penalties_make_a_quartic_a_quadratic(fit_json, write_csv, features):
    penalties = "--penalty", "x^3=1e9", "--penalty", "X**4 = 1e9"
    result = fit_json(write_csv(**wave(30)), "y", features, "--lambda", 0.01, *penalties)
    thetas = np.abs([term["theta"] for term in result["terms"]])
    assert thetas[2:].max() < 1e-5 < 0.01 < thetas[:2].min()


def test_ordered_folds_follow_the_dates_not_the_rows(fit_json, write_csv):
    days = np.datetime64("2020-01-01") + np.arange(24)
    y = np.arange(24) ** 2
    forward, backward = (
        fit_json(write_csv(day=days[::way], y=y[::way]), "y", "day", "--ordered", "--test", 0.25)
        for way in (1, -1)
    )
    assert backward["validation"]["mse"] == approx(forward["validation"]["mse"])
    assert backward["terms"][0]["coefficient"] == approx(17)


def test_the_readable_summary(command, write_csv):
    result = command(write_csv(x=[10, 20, 30, 40], y=[35, 65, 95, 125]), "--features", "x")
    rows = {line.split()[0]: line.split()[1:] for line in result.out.splitlines() if line}
    assert (rows["(intercept)"][0], rows["x"][0], rows["Converged"][0]) == ("5", "3", "in")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lambda -1", "λ must be"),
        ("--lambda nan", "λ must be"),
        ("--lambda inf", "λ must be"),
        ("--lambda some", "not a number or auto"),
        ("--alpha 0", "α must be"),
        ("--steps -1", "steps must be"),
        ("--steps 1.5", "invalid int"),
        ("--scaling odd", "invalid choice"),
        ("--folds 1", "folds must be"),
        ("--folds 0", "folds must be"),
        ("--folds 50", "too few rows for 50 folds"),
        ("--folds loo --ordered", "--ordered needs"),
        ("--folds-by c", "1 different value"),
        ("--test 1", "test fraction"),
        ("--seed -1", "seed"),
        ("--split-by x", "A split column holds"),
        ("--weights y", "cannot be negative"),
        ("--weights g", "must be numbers"),
        ("--weights nope", "no column “nope”"),
        ("--penalty z=2", "no term “z”"),
        ("--penalty x=-2", "penalty weight"),
        ("--penalty x", "not of the form"),
        ("--target g", "must be a number"),
        ("--features poly(x,y,c,30)", "the limit is 2,500"),
        ("--unknown", "unrecognized"),
    ],
)
def test_a_bad_option_exits_2_with_one_message(command, write_csv, options, cause):
    path = write_csv(**wave(12), c=[7] * 12, g=["u", "v"] * 6)
    result = command(path, "--target", "y", "--features", "x", *options.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err
