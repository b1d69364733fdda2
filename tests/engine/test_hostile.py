"""Odd data gives a right result or a message that names the cause."""

import json

import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.errors import InputError
from tests.hostile import TABLES, X, Y
from tests.support import column_list, fit_of, plane, predictions, wave

SLOPE = np.polyfit(X, Y, 1)[0]


@pytest.mark.parametrize(
    ("name", "slope"),
    {
        "one row": 0,
        "two rows": 2,
        "constant x": 0,
        "constant y": 0,
        "zeros": 0,
        "duplicate x": np.polyfit(X // 6, Y, 1)[0],
        "infinities": 2,
        "huge x": SLOPE / 1e300,
        "tiny x": SLOPE * 1e300,
        "large y": SLOPE * 1e138,
        "small y": SLOPE / 1e138,
        "large offsets": SLOPE,
        "one outlier": (Y[-1] - Y[:-1].mean()) / 1e200,
    }.items(),
)
def test_the_slope_is_right(fit_json, write_csv, name, slope):
    result = fit_json(write_csv(**TABLES[name]), "y", "x")
    assert result["terms"][0]["coefficient"] == approx(slope, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("name", "features", "cause"),
    [
        ("missing x", "x", "x is missing"),
        ("missing y", "x", "y is missing"),
        ("huge y", "x", "too large"),
        ("tiny y", "x", "too small"),
        ("huge x", "x^2", "too large"),
        ("tiny x", "poly(x, 2)", "too small"),
        ("large offsets", "exp(x)", "too large"),
        ("tiny x, large y", "x", "too large"),
        ("constant y", "tan(1e-320)", "too small"),
        ("constant y", "poly(1e308, 7)", "too large"),
        ("constant y", "1e308 * poly(x, 40, 1) / x", "too large"),
    ],
)
def test_the_cause_is_named(name, features, cause):
    with pytest.raises(InputError, match=cause):
        fit_of(TABLES[name], features)


@pytest.mark.parametrize("name", TABLES)
def test_no_setting_gives_a_traceback_or_a_missing_number(command, write_csv, name):
    path = write_csv(**TABLES[name])
    for options in [
        "--features poly(x,3) --lambda auto",
        "--features x,log(x) --scaling none --lambda 1e300",
        "--features x,x^2 --no-intercept --scaling range --folds loo",
        "--features x --scaling none --method plain --steps 50",
        "--features x,x --scaling sample --method momentum --steps 50 --penalty x=0 --lambda 1",
        "--features smooth(x),season(x,3) --lambda auto",
        "--features smooth(x,sin(x)) --lambda 0",
        "--features x --ordered --test 0.3 --weights x",
    ]:
        result = command(path, "--target", "y", "--json", *options.split())
        if result.status:
            assert (result.status, len(result.err.splitlines())) == (2, 1), options
        else:
            record = json.loads(result.out)
            figures = [record["intercept"], record["train"]["mse"], *record["cost"].values()]
            assert None not in [*figures, *(term["coefficient"] for term in record["terms"])], (
                options
            )


def test_the_limits_lie_above_what_users_bring():
    columns = wave(300)
    curve = np.polynomial.Chebyshev.fit(*columns.values(), 40)(columns["x"])
    assert predictions(fit_of(columns, "poly(x, 40)")) == approx(curve, abs=1e-8)
    assert fit_of(plane(50, 2000), column_list(2000)).train.r2 == approx(1)


def test_a_category_with_too_many_levels_is_refused_by_name():
    with pytest.raises(InputError, match="“name” has 300 different values"):
        fit_of(wave(300) | {"name": [f"n{row}" for row in range(300)]}, "name")
