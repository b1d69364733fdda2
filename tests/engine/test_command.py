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
        ("--steps 1.5", "--steps: “1.5” is not a whole number"),
        ("--scaling odd", "is not standard or sample"),
        ("--folds 1", "folds must be"),
        ("--folds 0", "folds must be"),
        ("--folds 50", "too few rows for 50 folds"),
        ("--folds loo --ordered", "--ordered needs"),
        ("--folds-by c", "1 different value"),
        ("--test 1", "test fraction"),
        ("--seed -1", "seed"),
        ("--split-by x", "A split column holds"),
        ("--weights y", "cannot be negative"),
        ("--weights g", "must be a number"),
        ("--weights nope", "no column “nope”"),
        ("--penalty z=2", "no term “z”"),
        ("--penalty x=-2", "penalty weight"),
        ("--penalty x", "not of the form"),
        ("--target h", "just two"),
        ("--start k=1", "no constant ?k"),
        ("--ignore nope", "no column “nope”"),
        ("--weights x --counts x", "only one of"),
        ("--l1 2", "L1 share"),
        ("--keep-lines 3-x", "not of the form"),
        ("--features poly(x,y,c,30)", "the limit is 2,500"),
        ("--unknown", "unrecognized"),
    ],
)
def test_a_bad_option_exits_2_with_one_message(command, write_csv, options, cause):
    path = write_csv(**wave(12), c=[7] * 12, g=["u", "v"] * 6, h=[*"uvw"] * 4)
    result = command(path, "--target", "y", "--features", "x", *options.split())
    assert (result.status, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert cause in result.err


def test_the_default_target_is_not_a_feature(command, write_csv):
    path = write_csv(size=[1, 2, 4, 5], price=[3, 5, 8, 12])
    assert command(path, "--features", "price").out.startswith("size from price")
    assert "means nothing" in command(path, "--features", "price", "--target", "price").out


def test_ordered_rows_need_a_sure_date_and_a_target(command, fit_json, write_csv):
    days = ["", *(f"01/{month:02}/2024" for month in range(12, 0, -1))]
    y = [99, "", "", 20, 19, *range(8, 0, -1)]
    path, options = write_csv(day=days, x=range(13, 0, -1), y=y), ["--ordered", "--test", "0.2"]
    assert "--dates day-first" in command(path, "--features", "x", *options).err
    result = fit_json(path, "y", "x", *options, "--dates", "day-first")
    assert (result["rows"]["used"], result["test"]["mse"]) == (10, approx(100))


def test_options_on_a_saved_experiment(command, fit_json, write_csv, tmp_path):
    saved, model = tmp_path / "a.ridgelab", ["y", "x, x^2", "--lambda", "5"]
    settings = ["--ordered", "--test", "0.2", "--penalty", "x^2=100", "--alpha", "0.3"]
    first = fit_json(write_csv(**wave(60)), *model, *settings, "--save", saved)
    assert first["penalties"] == {"x^2": 100}
    again = fit_json(saved, *model, "--folds", "4", "--alpha", "auto")
    assert (again["penalties"], again["descent"]["alpha"]) == ({}, 0.5)
    assert again["validation"]["method"] == "4 folds in row order"
    assert "the table's own file" in command(saved, "--missing", "3").err


def test_the_date_that_orders_the_folds_can_be_chosen_as_an_input(fit_json, write_csv):
    weeks, noise = np.arange(80), wave(80)
    path = write_csv(
        day=np.datetime64("2020-01-01") + 7 * weeks, z=noise["x"], y=weeks + noise["y"]
    )
    assert "day" in " ".join(fit_json(path, "y", "auto", "--ordered")["features"])
