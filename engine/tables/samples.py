"""Seeded generators for the built-in samples.

Saved experiments name their recipe by its key, so a key's columns and true curve never change.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Inputs
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Table


@dataclass(frozen=True)
class Recipe:
    """How to generate a sample, and the model that it opens with."""

    title: str
    rows: int
    draw_inputs: Callable[[np.random.Generator, int], Inputs]
    truth: Callable[[Inputs], Floats]
    noise: float
    target: str
    features: tuple[str, ...]
    seed: int = 0
    two_classes: bool = False
    """The target is 1 where the truth plus logistic noise is above 0, and otherwise 0."""


def _spread(random: np.random.Generator, rows: int, low: float, high: float) -> Floats:
    """One value in each of `rows` equal cells, so that a small sample has no wide gaps."""
    return low + (high - low) * (np.arange(rows) + random.random(rows)) / rows


_KNOWN = ("size", "bedrooms", "age", "floors")
_MANY = (*_KNOWN, *(f"x{number}" for number in range(5, 101)))


def _many_inputs(random: np.random.Generator, rows: int) -> Inputs:
    known: dict[str, Floats] = {
        "size": random.uniform(500, 3500, rows).round(),
        "bedrooms": random.integers(1, 6, rows).astype(float),
        "age": random.integers(0, 80, rows).astype(float),
        "floors": random.integers(1, 4, rows).astype(float),
    }
    return known | {name: random.normal(size=rows).round(3) for name in _MANY[len(_KNOWN) :]}


def _nearness_to_a_good_bake(loaf: Inputs) -> Floats:
    """Above 0 inside a tilted ellipse: a hotter oven needs less time."""
    heat, minutes = (loaf["heat"] - 220) / 36, (loaf["minutes"] - 35) / 14
    return 1 - heat**2 - minutes**2 - 0.7 * heat * minutes


RECIPES = {
    "houses": Recipe(
        title="House price against size",
        rows=16,
        draw_inputs=lambda random, rows: {"size": _spread(random, rows, 1, 1000).round(1)},
        truth=lambda house: 60 + 400 * np.tanh(house["size"] / 330) + 0.03 * house["size"],
        noise=24,
        target="price",
        features=("poly(size, 10)",),
        seed=46,
    ),
    "rising": Recipe(
        title="House price that keeps rising",
        rows=16,
        draw_inputs=lambda random, rows: {"size": _spread(random, rows, 1, 1000).round(1)},
        truth=lambda house: 24 * np.sqrt(np.maximum(house["size"], 0)) - 0.27 * house["size"],
        noise=12,
        target="price",
        features=("size", "sqrt(size)"),
        seed=3,
    ),
    "root": Recipe(
        title="House price that grows as √size",
        rows=20,
        draw_inputs=lambda random, rows: {"size": _spread(random, rows, 10, 300).round()},
        truth=lambda house: 30 * np.sqrt(np.maximum(house["size"], 0)),
        noise=14,
        target="price",
        features=("size", "sqrt(size)"),
        seed=11,
    ),
    "few": Recipe(
        title="A few houses on a parabola",
        rows=10,
        draw_inputs=lambda random, rows: {"size": np.sort(random.uniform(40, 260, rows).round())},
        truth=lambda house: 500 - 0.0065 * (house["size"] - 280) ** 2,
        noise=30,
        target="price",
        features=("size", "size^2", "size^3", "size^4"),
        seed=11224,
    ),
    "plots": Recipe(
        title="Frontage, depth and price",
        rows=60,
        draw_inputs=lambda random, rows: {
            "frontage": random.uniform(5, 45, rows).round(1),
            "depth": random.uniform(10, 70, rows).round(1),
        },
        truth=lambda plot: 40 + 0.25 * plot["frontage"] * plot["depth"],
        noise=15,
        target="price",
        features=("area = frontage * depth",),
    ),
    "wave": Recipe(
        title="A noisy wave",
        rows=25,
        draw_inputs=lambda random, rows: {"x": _spread(random, rows, 0, 1).round(6)},
        truth=lambda wave: np.sin(2 * np.pi * wave["x"]),
        noise=0.25,
        target="y",
        features=("poly(x, 12)",),
        seed=1,
    ),
    "peak": Recipe(
        title="A peak on level ground",
        rows=36,
        draw_inputs=lambda random, rows: {"x": _spread(random, rows, -5, 5).round(3)},
        truth=lambda peak: 10 / (1 + peak["x"] ** 2),
        noise=0.5,
        target="y",
        features=("smooth(x)",),
        seed=12,
    ),
    "many": Recipe(
        title="Houses with 100 features, of which few matter",
        rows=120,
        draw_inputs=_many_inputs,
        truth=lambda house: (
            80 + 0.1 * house["size"] + 15 * house["bedrooms"] - house["age"] + 10 * house["floors"]
        ),
        noise=45,
        target="price",
        features=_MANY,
    ),
    "exams": Recipe(
        title="Pass or fail: a straight boundary",
        rows=100,
        draw_inputs=lambda random, rows: {
            "homework": random.uniform(20, 100, rows).round(1),
            "midterm": random.uniform(20, 100, rows).round(1),
        },
        truth=lambda student: 0.4 * student["homework"] + 0.6 * student["midterm"] - 58,
        noise=3.5,
        target="passed",
        features=("homework", "midterm"),
        two_classes=True,
    ),
    "baking": Recipe(
        title="Good or bad loaves: a curved boundary",
        rows=120,
        draw_inputs=lambda random, rows: {
            "heat": random.uniform(170, 270, rows).round(),
            "minutes": random.uniform(15, 55, rows).round(1),
        },
        truth=_nearness_to_a_good_bake,
        noise=0.2,
        target="good",
        features=("poly(heat, minutes, 6)",),
        seed=67,
        two_classes=True,
    ),
}


def generate(sample: Sample) -> Table:
    recipe = RECIPES[sample.key]
    random = np.random.default_rng(sample.seed)
    inputs = recipe.draw_inputs(random, sample.rows)
    truth, noise = recipe.truth(inputs), recipe.noise * sample.noise
    if recipe.two_classes:
        target = (truth + noise * random.logistic(size=sample.rows) > 0).astype(float)
    else:
        target = truth + noise * random.normal(size=sample.rows)
    table = Table.of({**inputs, recipe.target: target})
    return replace(table, name=f"{recipe.title} (generated)", origin=sample)


def true_mean(sample: Sample, inputs: Inputs) -> Floats:
    """The target's mean at these inputs, which for two classes is the probability of a 1."""
    recipe = RECIPES[sample.key]
    truth, noise = recipe.truth(inputs), recipe.noise * sample.noise
    if not recipe.two_classes:
        return truth
    return (1 + np.tanh(truth / (2 * noise))) / 2 if noise else (truth > 0).astype(float)
