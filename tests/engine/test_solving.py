import math

import numpy as np
import pytest
import statsmodels.api as sm

from ridgelab.engine.cli.arguments import fit_arguments
from ridgelab.engine.errors import InputError
from ridgelab.engine.model.inversion import solve
from ridgelab.engine.options import chosen
from ridgelab.engine.results.requests import Requests
from ridgelab.engine.results.solving import add_solutions
from ridgelab.engine.task import Task
from ridgelab.engine.views.answers import predict_at
from tests.equation_cases import fit_for, with_dates
from tests.support import fit_of, predictions

X = np.linspace(0.5, 10, 20)


def solutions(y, features, goal, x=X):
    fit = fit_of({"x": x, "y": y}, features)
    return solve(fit.model, "x", fit.design.table.by_name["x"].values, goal, {}, Task())


@pytest.mark.parametrize(
    ("y", "features", "goal", "expected"),
    [
        (5 + 3 * X, "x", 20, [5]),
        (5 + 3 * X, "x", 38, [11]),
        (5 + 3 * X, "x", 500, []),
        ((X - 1) * (X - 4) * (X - 9.1), "poly(x, 3)", 0, [1, 4, 9.1]),
        ((X - 3.3) ** 2 + 1, "poly(x, 2)", 1, [3.3]),
        ((X - 3.3) ** 2 + 1, "poly(x, 2)", 1 + 1e-8, [3.2999, 3.3001]),
        ((X - 3.3) ** 2 + 1, "poly(x, 2)", 1 - 1e-6, []),
        (np.sin(X), "sin(x)", 0, [0, math.pi, 2 * math.pi, 3 * math.pi]),
        (1 / (X - 3.3), "1 / (x - 3.3)", 0, []),
        (1 / (X - 3.3), "1 / (x - 3.3)", 5000, [3.3002]),
        (np.sign(X - 3.3), "abs(x - 3.3) / (x - 3.3)", 0, []),
        (np.sqrt(X), "sqrt(x)", 0.001, [1e-6]),
        (np.log(X), "log(x)", -20, [math.exp(-20)]),
    ],
)
def test_every_solution_is_found_and_no_other(y, features, goal, expected):
    found = solutions(y, features, goal)
    assert list(found.values) == pytest.approx(expected, rel=1e-6, abs=1e-11)
    assert not found.flat


@pytest.mark.parametrize(("y", "features"), [(np.maximum(X, 4), "max(x, 4)"), (0 * X + 4, "x")])
def test_a_level_stretch_is_reported_as_one(y, features):
    found = solutions(y, features, 4)
    assert found.flat
    assert not found.values


@pytest.mark.parametrize("seed", range(5))
def test_roots_of_years_at_degree_nine(seed):
    roots = np.sort(np.random.default_rng(seed).choice(np.arange(1950.3, 2020, 4), 9, False))
    years = np.arange(1950.0, 2021)
    y = np.prod((years[:, None] - roots) / 20, axis=1)
    assert solutions(y, "poly(x, 9)", 0, years).values == pytest.approx(roots, abs=1e-5)


def test_a_prediction_has_the_intervals_of_least_squares_in_both_units():
    y = np.exp(0.2 * X + np.random.default_rng(0).normal(0, 0.1, len(X)))
    answer = predict_at(fit_of({"x": X, "y": y}, "x", "log(y)"), {"x": 12.0}, Task())
    expected = sm.OLS(np.log(y), sm.add_constant(X)).fit().get_prediction([1, 12.0])
    for estimate, undo in zip(answer.estimates, (np.exp, np.array), strict=True):
        assert estimate.value == pytest.approx(undo(expected.predicted_mean[0]))
        assert estimate.confidence == pytest.approx(undo(expected.conf_int()[0]))
        assert estimate.prediction == pytest.approx(undo(expected.conf_int(obs=True)[0]))
    assert answer.cautions == ("Extrapolation: x is outside the fitted range.",)


def solved(fit, *arguments):
    requests, record = chosen(Requests, fit_arguments(["-", *arguments], Requests)), {"notes": []}
    add_solutions(requests, fit, record, Task())
    return record


def test_the_command_solves_in_either_units():
    fit = fit_of({"x": X, "y": np.exp(X / 2)}, "x", "log(y)")
    record = solved(fit, "--solve", "6", "--solve", "y=1.6487212707")
    assert [one["values"] for one in record["solutions"]] == [[pytest.approx(x)] for x in (12, 1)]
    assert [one["extrapolated"] for one in record["solutions"]] == [[True], [False]]
    assert record["notes"] == ["log(y) = 6 at x = 12 (extrapolated).", "y = 1.6487212707 at x = 1."]


def test_the_command_holds_the_other_inputs():
    fit = fit_for("mixed")
    holds = ["--hold", "District=river", "--hold", "sold=2023-01-01", "--hold", "front=10"]
    (found,) = solved(fit, "--solve", "300", "--solve-for", "size", *holds)["solutions"]
    held = found["held"]
    assert (held["district"], held["sold"], held["front"]) == ("river", 19_358, 10)
    inputs = {name: [value] for name, value in (held | {"district": 2}).items()}
    assert predictions(fit, size=found["values"], **inputs) == pytest.approx([300])


def test_a_date_is_given_as_a_date():
    fit = fit_of(with_dates({"x": 19_358 + 2 * X, "y": 2 * X}, "x"), "x")
    assert solved(fit, "--solve", "4.5")["notes"] == ["y = 4.5 at x = 2023-01-05 12:00:00."]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--solve 1", "--solve-for: size, front"),
        ("--hold size=1", "go with --solve"),
        ("--solve 1 --solve-for district", "is a category"),
        ("--solve 1 --solve-for sise", "Did you mean “size”"),
        ("--solve-for size --solve many", "takes a number"),
        ("--solve-for size --solve nan", "not a finite number"),
        ("--solve-for size --solve y=-5", "not a finite number"),
        ("--solve-for size --solve 1 --hold size=1", "both held and solved"),
        ("--solve-for size --solve 1 --hold front", "COLUMN=VALUE"),
        ("--solve-for size --solve 1 --hold front=inf", "must be a number"),
        ("--solve-for size --solve 1 --hold sold=May", "must be a date"),
        ("--solve-for size --solve 1 --hold district=west", "never saw “west”"),
    ],
)
def test_bad_options_name_their_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        solved(fit_for("log target"), *arguments.split())
