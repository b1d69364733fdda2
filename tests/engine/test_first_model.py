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
