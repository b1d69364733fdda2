"""Shorthand shared by tests and benchmarks."""

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.experiment import Experiment, features_from
from ridgelab.engine.features.grammar import split_terms
from ridgelab.engine.tables.table import Table


def experiment_of(columns, features, target="y", **settings):
    table = columns if isinstance(columns, Table) else Table.of(columns)
    return Experiment(table, target, features_from(*split_terms(features)), **settings)


def fit_of(columns, features, target="y", **settings):
    return Analysis().fit(experiment_of(columns, features, target, **settings))


def predictions(fit, **inputs):
    """At the given inputs; with none, on the table's own rows."""
    table = Table.of(inputs) if inputs else fit.design.table
    return fit.model.predict(table.inputs(table.by_name), table.row_count)


def wave(rows, seed=0, noise=0.3):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, rows)
    return {"x": x, "y": np.sin(x) + noise * random.normal(size=rows)}


def plane(rows, inputs, seed=0):
    """Columns x1, x2, … on different scales, and a y that curves gently with them."""
    random = np.random.default_rng(seed)
    unit = random.normal(size=(inputs, rows))
    y = random.normal(size=inputs) @ unit + 0.5 * unit[0] * unit[-1] + random.normal(size=rows)
    return {f"x{i + 1}": 5 * i + (i % 7 + 1) * unit[i] for i in range(inputs)} | {"y": y}


def column_list(inputs):
    return ", ".join(f"x{number}" for number in range(1, inputs + 1))
