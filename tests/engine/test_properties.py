"""Seeded properties that hold for any table."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.document.timeline import Timeline
from tests.support import experiment_of, fit_of, plane, predictions, wave

SCALED = [Scaling.STANDARD, Scaling.SAMPLE, Scaling.RANGE]


def random_case(seed):
    random = np.random.default_rng(seed)
    features = f"poly(x1, {random.integers(1, 11)}), poly(x2, x3, {random.integers(1, 4)})"
    settings = {"lam": random.choice([0, 10 ** random.uniform(-6, 4)]), "scaling": SCALED[seed % 3]}
    return random, plane(int(random.integers(8, 120)), 3, seed), features, settings


@pytest.mark.parametrize("seed", range(25))
def test_a_change_of_units_leaves_the_curve_alone(seed):
    random, columns, features, settings = random_case(seed)
    scales = dict(zip(columns, 10 ** random.uniform(-9, 9, 4), strict=True))
    other = {name: (values + 273.15) * scales[name] for name, values in columns.items()}
    converted = predictions(fit_of(other, features, **settings)) / scales["y"] - 273.15
    assert converted == approx(predictions(fit_of(columns, features, **settings)), abs=1e-8)


@pytest.mark.parametrize("seed", range(25))
def test_row_order_does_not_change_the_fit(seed):
    random, columns, features, settings = random_case(seed)
    order = random.permutation(len(columns["y"]))
    shuffled = fit_of(
        {name: values[order] for name, values in columns.items()}, features, **settings
    )
    assert shuffled.theta == approx(fit_of(columns, features, **settings).theta, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("seed", range(12))
def test_training_error_never_falls_as_lambda_grows(seed):
    _, columns, features, _ = random_case(seed)
    settings = {"scaling": list(Scaling)[seed % 4], "intercept": seed % 3 > 0}
    lams = [0, *np.geomspace(1e-9, 1e12, 15)]
    errors = np.array([fit_of(columns, features, lam=lam, **settings).train.mse for lam in lams])
    assert (np.diff(errors) > -1e-12 * errors[-1]).all()


@pytest.mark.parametrize("seed", range(10))
def test_undo_returns_the_earlier_experiment(seed):
    random = np.random.default_rng(seed)
    visited, at = [experiment_of(wave(5), "x")], 0
    timeline = Timeline(visited[0])
    for move in random.integers(3, size=150):
        if move == 0:
            visited = [*visited[: at + 1], replace(visited[at], lam=random.random())]
            timeline, at = timeline.edited("λ", visited[-1]), at + 1
        elif move == 1 and at:
            timeline, at = timeline.undone(), at - 1
        elif move == 2 and at < len(visited) - 1:
            timeline, at = timeline.redone(), at + 1
        assert timeline.present is visited[at]
