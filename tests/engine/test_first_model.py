"""The model that a newly opened table gets."""

import numpy as np
import pytest

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.search.first_model import first_model, plausible_target
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from tests.search_problems import CURVES, curve_error
from tests.support import wave


def opened(table):
    table = table if isinstance(table, Table) else Table.of(table)
    return first_model(Experiment(table, plausible_target(table)), Task())


def texts(experiment):
    return [feature.text for feature in experiment.features]


def test_degree_and_lambda_come_from_validation():
    random = np.random.default_rng(0)
    x, other = random.uniform(-2, 2, (2, 300))
    y = x**3 - 2 * x + 0.3 * random.normal(size=300)
    x, y = x[np.argsort(y)], np.sort(y)  # Now the id predicts y best of all.
    experiment = opened({"id": np.arange(300), "other": other, "x": x, "y": y})
    assert texts(experiment) == ["poly(x, 3)"]
    assert experiment.features[0].searched
    assert experiment.lam is LambdaRule.AUTO


@pytest.mark.parametrize(
    ("columns", "target", "features"),
    [
        ({"price": [3, 5, 7, 9], "size": [10, 20, 30, 40]}, "price", ["size"]),
        ({"a": [2, 4, 6, 8], "b": [3, 5, 7, 9], "row": [1, 2, 3, 4]}, "b", ["a"]),
        ({"x1": [1, 2, 3, 4], "x2": [3, 5, 7, 9]}, "x2", ["x1"]),
        ({"day": [1, 2, 3, 4], "u": [5, 1, 1, 5], "v": [3, 5, 7, 9]}, "v", ["day"]),
        ({"kind": ["a", "b", "a", "b"], "v": [1, 5, 2, 6]}, "v", ["kind"]),
        ({"x": [1, 2], "y": [3, 5]}, "y", ["x"]),
        ({"x": [1], "y": [3]}, "y", []),
        ({"x": [np.nan] * 3, "y": [3, 4, 6]}, "y", []),
        ({"name": ["a", "b", "c"], "y": [3, 4, 6]}, "y", []),
        ({"x": np.arange(9) * 1e-300, "y": np.arange(9) * 1e100}, "y", []),
        ({"x": np.arange(30) * 1e200, "y": np.arange(30) ** 2}, "y", ["smooth(x)"]),
    ],
)
def test_small_and_awkward_tables(columns, target, features):
    experiment = opened(columns)
    assert (experiment.target, texts(experiment)) == (target, features)
    assert np.isfinite(Analysis().fit(experiment).train.mse)


def test_a_table_of_text_is_refused():
    with pytest.raises(InputError, match="no column of numbers"):
        opened({"name": ["a", "b"]})


@pytest.mark.parametrize(
    ("name", "target", "inputs"),
    [
        ("AmesHousing.txt", "SalePrice", {"Gr Liv Area", "Overall Qual"}),
        ("Auto.csv", "mpg", {"weight", "displacement", "horsepower"}),
        ("prostate.data", "lpsa", {"lcavol"}),
    ],
)
def test_known_tables(reference, name, target, inputs):
    experiment = opened(read_table(reference / "books" / name, ReadOptions(), Task()))
    assert experiment.target == target
    assert Analysis().fit(experiment).design.inputs[0] in inputs


@pytest.mark.parametrize("name", CURVES)
def test_the_first_curve_is_within_the_noise(name):
    assert curve_error(name, first_model, seed=0)[0] < 1


def test_far_rows_do_not_hide_a_slight_curve_and_sigma_is_no_target():
    x, noise = np.repeat(np.arange(11.0), 3), np.random.default_rng(0).normal(size=33)
    y = 500 * x - 0.8 * x**2 + noise
    y[[7, 20]] += 70, -80
    experiment = opened({"load": x, "output": y, "sigma": 1 + x / 100})
    assert (experiment.target, texts(experiment)) == ("output", ["poly(load, 2)"])


@pytest.mark.parametrize("name", ["log_price", "lprice", "z"])
def test_a_target_is_not_predicted_from_its_own_logarithm(name):
    columns = wave(60)
    price = np.exp(columns["x"] / 5 + columns["y"])
    experiment = opened({"x": columns["x"], "price": price, name: np.log(price).round(3)})
    assert {"price", name} >= {experiment.target}
    assert Analysis().fit(experiment).design.inputs == ("x",)


def test_a_last_yes_or_no_is_the_target_with_a_boundary_in_two_inputs():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 150))
    experiment = opened(
        {"a": a, "b": b, "kept": np.where(a**2 + b**2 + noise / 3 < 1.5, "yes", "no")}
    )
    assert (experiment.target, texts(experiment)) == ("kept", ["poly(a, b, 2)"])
