"""Seeded tables whose true features are known, and the comparison on Ames."""

import time
from collections import namedtuple

import numpy as np
from threadpoolctl import threadpool_limits

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.split import Split
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.search.suggesting import automatic_model
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import Kind, Table
from ridgelab.engine.task import Task
from tests.support import experiment_of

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


def read_ames(folder):
    return read_table(folder / "books" / "AmesHousing.txt", ReadOptions(), Task())


def ames_contest(table, seed):
    """Each contestant's result on the same test rows, and how many test rows ours cannot score."""
    experiment = Experiment(table, "SalePrice", split=Split(seed=seed, test_fraction=0.2))
    start = time.perf_counter()
    with threadpool_limits(1):
        fit = Analysis().fit(automatic_model(experiment, Task()))
    results = {"ours": Result(fit.test.mse**0.5, time.perf_counter() - start)}
    everything, test = Analysis().fit(experiment).design.partition, fit.design.partition.test
    for name, kinds in {"all": set(Kind), "numbers": {Kind.NUMBER}}.items():
        guesses, seconds = _ridge_cv(table, kinds, everything.fitted, test)
        errors = guesses - table.column("SalePrice").values[test]
        results[name] = Result(np.mean(errors**2) ** 0.5, seconds)
    return results, len(everything.test) - len(test)


def _ridge_cv(table, kinds, train, test):
    """Numbers with median imputation and scaling; text one-hot, with missing as a level."""
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    skipped = ("Order", "PID", "SalePrice")
    columns = [c for c in table.columns if c.kind in kinds and c.name not in skipped]
    cells = np.column_stack([column.values for column in columns])
    text = np.array([column.kind is Kind.TEXT for column in columns])
    encoding = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), ~text),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), text),
    )
    model = make_pipeline(encoding, RidgeCV(np.logspace(-3, 5, 100)))
    start = time.perf_counter()
    model.fit(cells[train], table.column("SalePrice").values[train])
    return model.predict(cells[test]), time.perf_counter() - start
