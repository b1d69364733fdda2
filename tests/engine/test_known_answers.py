"""Published results, and small inputs that other regression tools get wrong."""

import json

import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.solvers.descent import Descent, Position
from ridgelab.engine.solvers.methods import Method, State
from ridgelab.engine.views.costs import cost_trace
from tests.support import fit_of

PLAIN = ("--method", "plain", "--scaling", "none", "--alpha", 0.01)


def line(result):
    return [result["intercept"], *(term["coefficient"] for term in result["terms"])]


def test_course_exercise_1(reference, fit_json):
    path = reference / "course/ex1data1.txt"
    assert fit_json(path, "x2", "x1", "--steps", 0)["cost"]["total"] == approx(32.07, abs=0.005)
    short = fit_json(path, "x2", "x1", *PLAIN, "--steps", 1500)
    assert line(short) == approx([-3.6303, 1.1664], abs=5e-5)
    assert short["descent"]["status"] == "stopped"
    assert "steps remain" in " ".join(short["notes"])
    assert line(fit_json(path, "x2", "x1")) == approx([-3.8958, 1.1930], abs=5e-5)


def test_course_houses(reference, fit_json, write_csv):
    new = write_csv(x2=[3], x1=[1650])
    result = fit_json(reference / "course/ex1data2.txt", "x3", "x1, x2", "--predict", new)
    assert line(result) == approx([89597.9095, 139.21067, -8738.0191], abs=1e-4)
    assert result["predictions"] == approx([293081.46], abs=0.005)


def test_course_cost_and_gradient(reference):
    rows = np.genfromtxt(reference / "course/ex5data1.csv", delimiter=",", names=True, dtype=None)
    train = rows[rows["split"] == "train"]
    problem = fit_of({"x": train["x"], "y": train["y"]}, "x", scaling=Scaling.NONE).solver
    start = problem.at_theta(np.ones(2))
    assert problem.cost(start, 1) == approx(303.993192, abs=1e-6)
    descent = Descent(problem, 1, Method.PLAIN, 0.001, Position(State(start)))
    descent.advance(1)
    gradient = (1 - descent.snapshot().point.theta) / 0.001
    assert gradient == approx([-15.303016, 598.250744], abs=1e-6)


def test_ames(reference, fit_json):
    path = reference / "books/AmesHousing.txt"
    assert line(fit_json(path, "SalePrice", "`Gr Liv Area`")) == approx(
        [13289.634, 111.694], abs=1e-3
    )
    assert fit_json(path, "SalePrice", "`Lot Frontage`")["rows"] == {"read": 2930, "used": 2440}


@pytest.mark.parametrize(
    ("x", "y", "features", "options", "expected"),
    [
        (1_700_000_000 + np.arange(5) * 60, [20, 23, 26, 29, 32], "x", (), [-84999980, 0.05]),
        ([10, 20, 30, 40], [35, 65, 95, 125], "x", (), [5, 3]),
        ([1, 2, 3, 4, 5], [5, 11, 21, 35, 53], "x^2", (), [3, 2]),
        (range(1, 6), range(102, 111, 2), "x", ("--lambda", 10, "--scaling", "none"), [103, 1]),
        ([1, 2, 3, 4], [12, 14, 16, 18], "x", ("--no-intercept",), [0, 16 / 3]),
        ([1, 2, 3], [0, -3, -8], "-x^2", (), [1, 1]),
    ],
)
def test_small_lines(fit_json, write_csv, x, y, features, options, expected):
    result = fit_json(write_csv(x=x, y=y), "y", features, *options)
    assert line(result) == approx(expected, rel=1e-12)


@pytest.mark.parametrize("features", ["poly(x, 5)", "x, x^2, x^3, x^4, x^5"])
def test_large_x(fit_json, write_csv, features):
    path = write_csv(x=range(1000, 2001, 100), y=[-945, 0, 105, 0, -45, 0, 45, 0, -105, 0, 945])
    result = fit_json(path, "y", features, "--predict", write_csv("new.csv", x=[1550]))
    assert result["train"]["r2"] == approx(1, abs=1e-14)
    assert result["predictions"] == approx([29.53125], rel=1e-12)


def test_divergence_is_reported_with_its_remedy(command, write_csv):
    path = write_csv(x=range(800, 2401, 400), y=range(210, 531, 80))
    result = command(path, "--target", "y", "--features", "x", *PLAIN, "--json")
    descent = json.loads(result.out)["descent"]
    assert (result.status, descent["status"]) == (3, "diverged")
    assert "α 0.01 is above the stable limit 6.94e-7: lower it or turn on scaling" in result.err


def test_constant_column(fit_json, write_csv):
    result = fit_json(write_csv(c=[0.1] * 3, x=[1e-20, 2e-20, 3e-20], y=[3, 5, 7]), "y", "c, x")
    assert line(result) == approx([1, 0, 2e20], rel=1e-12)
    assert "Constant" in result["notes"][0]


def test_one_blank_cell(fit_json, write_csv):
    result = fit_json(write_csv(x=[1, 2, "", 4, 5], y=[3, 5, 8, 9, 11]), "y", "x")
    assert line(result) == approx([1, 2])
    assert result["notes"] == ["1 row left out: x is missing."]


def test_an_undefined_term_is_named(fit_json, write_csv):
    result = fit_json(write_csv(x=[0, 1, 2, 4], y=[9, 1, 2, 3]), "y", "log2(x)")
    assert line(result) == approx([1, 1])
    assert result["notes"] == ["1 row left out: log2(x) is undefined."]


def test_infinity_leaves_the_finite_costs_visible():
    x, y = cost_trace(np.arange(5), np.array([50, 4e9, 3e18, 2e30, np.inf]), False, True)
    assert x.tolist() == [0, 1, 2, 3]
    assert 10**y == approx([50, 4e9, 3e18, 2e30])
