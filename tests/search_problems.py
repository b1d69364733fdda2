"""Seeded tables whose true features are known, and the comparison with gradient boosting."""

import time
from collections import namedtuple

import numpy as np
from threadpoolctl import threadpool_limits

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.split import Split
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.search.suggesting import automatic_model
from ridgelab.engine.tables.table import Column, Kind, Table
from ridgelab.engine.task import Task
from tests.support import experiment_of, predictions

Result = namedtuple("Result", "error seconds")
ANSWERS = {
    "product": [["frontage * depth"]],
    "root": [["sqrt(size)"]],
    "cubic": [["poly(x, 3)"], ["x^3"]],
    "noise": [[]],
}


def positive(random, rows, family):
    """Values above 0, on a scale of their own."""
    shapes = {
        "even": lambda: random.uniform(1, random.uniform(4, 30), rows),
        "skewed": lambda: random.lognormal(0, random.uniform(0.4, 0.8), rows),
        "gamma": lambda: random.gamma(random.uniform(2, 5), 1, rows),
        "whole": lambda: np.ceil(100 * random.beta(1.5, 2.5, rows)) + 2,
    }
    return shapes[family]() * 10.0 ** random.integers(0, 3)


def problem(kind, seed, families=("even", "skewed")):
    """60 to 500 rows, 2 to 8 useless columns, and noise of 3 to 20% of the signal's spread."""
    random = np.random.default_rng([seed, list(ANSWERS).index(kind)])
    rows, family = int(random.integers(60, 500)), random.choice(families)
    columns = {name: positive(random, rows, family) for name in ("frontage", "depth", "size")}
    x = columns["x"] = positive(random, rows, family) - random.choice([0, 5])
    for number in range(random.integers(2, 9)):
        columns[f"other{number}"] = random.normal(random.choice([0, 10]), 1, rows)
    columns["district"] = random.choice(["east", "north", "west"], rows)
    roots = np.quantile(x, np.array([0.1, 0.5, 0.9]) + random.uniform(-0.08, 0.08, 3))
    signal = {
        "product": columns["frontage"] * columns["depth"],
        "root": np.sqrt(columns["size"]),
        "cubic": np.prod(x[:, None] - roots, axis=1),
        "noise": np.zeros(rows),
    }[kind]
    noise = (signal.std() or 1) * random.uniform(0.03, 0.2) * random.normal(size=rows)
    columns["y"] = 50 + random.choice([-3, 2]) * (signal + noise)
    return Experiment(Table.of(columns), "y")


def well_specified(seed):
    """A model with the true terms, on 15 to 2,000 rows with plain noise."""
    random = np.random.default_rng(seed)
    rows = int(np.exp(random.uniform(np.log(15), np.log(2_000))))
    a, b, c = (positive(random, rows, random.choice(["even", "skewed", "whole"])) for _ in range(3))
    unit, high = (a - a.mean()) / a.std(), random.random(rows) < 0.5
    features, signal = [
        ("a", a),
        ("poly(a, 2)", unit**2 + unit),
        ("poly(a, 3)", unit**3 - 2 * unit),
        ("log(a)", np.log(a)),
        ("a, b, c", unit + b / b.std() - c / c.std()),
        ("a, side", unit + high),
        ("a * b", a * b),
    ][seed % 7]
    y = signal + signal.std() * random.uniform(0.05, 0.6) * random.normal(size=rows)
    columns = {"a": a, "b": b, "c": c, "side": np.where(high, "high", "low"), "y": y}
    return experiment_of(columns, features, lam=[0.0, LambdaRule.AUTO][seed % 2])


def found(experiment):
    return [feature.text for feature in automatic_model(experiment, Task()).features]


def successes(kind, seeds, **options):
    """How often the preferred model is the true one, with nothing else in it."""
    return sum(found(problem(kind, seed, **options)) in ANSWERS[kind] for seed in seeds)


CURVES = {
    "thermistor": (
        np.geomspace(300, 3e5, 18),
        lambda r: 1 / (1.13e-3 + 2.34e-4 * np.log(r) + 8.8e-8 * np.log(r) ** 3) - 273.15,
        0.01,
    ),
    "dose": (np.repeat(np.geomspace(0.01, 3e3, 12), 3), lambda x: 95 / (1 + (12 / x) ** 1.3), 3),
    "peak": (np.linspace(400, 700, 400), lambda x: x / 1e3 + 3 / (1 + (x - 532) ** 2 / 9), 0.04),
    "decay": (np.linspace(0, 20, 30), lambda t: 0.8 + 5 * np.exp(-t / 3.5), 0.06),
    "power law": (np.geomspace(1, 1e3, 40), lambda x: 2 * x**0.7, 1),
    "chirp": (np.linspace(0, 10, 300), lambda t: np.sin(0.4 * t**2), 0.1),
    "season": (
        16_436 + 30.4 * np.arange(120),
        lambda day: day / 50 + 20 * np.sin(day / 58.13) + 8 * np.cos(day / 29.065),
        3,
    ),
}
"""Where each is measured, the true curve, and the noise's standard deviation."""


def curve_error(name, choose, seed):
    """The chosen model's RMS error between the rows, in noise deviations, and its features."""
    x, truth, noise = CURVES[name]
    y = truth(x) + noise * np.random.default_rng(seed).normal(size=len(x))
    columns = Column("x", x, Kind.DATE if name == "season" else Kind.NUMBER), Column("y", y)
    experiment = choose(Experiment(Table(name, columns), "y"), Task())
    between = np.convolve(np.unique(x), [0.5, 0.5], "valid")
    errors = predictions(Analysis().fit(experiment), x=between) - truth(between)
    return np.sqrt(np.mean(errors**2)) / noise, [feature.text for feature in experiment.features]


def boosting_contest(table, target, seed, ids=()):
    """Our test RMSE and seconds, and default gradient boosting's, on the same rows."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    experiment = Experiment(table, target, split=Split(seed=seed, test_fraction=0.2))
    start = time.perf_counter()
    with threadpool_limits(1, user_api="blas"):
        fit = Analysis().fit(automatic_model(experiment, Task()))
    ours = Result(fit.test.rmse, time.perf_counter() - start)
    train, test = Analysis().fit(experiment).design.partition.fitted, fit.design.partition.test
    columns = [column for column in table.columns if column.name not in (target, *ids)]
    cells, y = np.column_stack([c.values for c in columns]), table.column(target).values
    text = [column.kind is Kind.TEXT for column in columns]
    start = time.perf_counter()
    with threadpool_limits(1):
        peer = HistGradientBoostingRegressor(categorical_features=text, random_state=0)
        errors = peer.fit(cells[train], y[train]).predict(cells[test]) - y[test]
    return ours, Result(np.sqrt(np.mean(errors**2)), time.perf_counter() - start)


def rolling_hills(rows, inputs):
    """A target that no short formula of the search's follows."""
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (inputs, rows))
    y = np.sin(2 * x[:4].sum(axis=0)) * np.cos(x[4:].sum(axis=0) / 2) + random.normal(0, 0.2, rows)
    return {f"x{number + 1}": values for number, values in enumerate(x)} | {"y": y}
