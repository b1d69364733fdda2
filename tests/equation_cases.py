"""Models of every kind, for the tests that run exported equations."""

import functools
from dataclasses import replace

import numpy as np

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Split
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.tables.table import Kind, Table
from tests.support import column_list, fit_of, plane

HOSTILE_NAMES = [
    '"""\nimport os #',
    "*/ oops /* ??/",
    "ends in \\",
    "<b>50% & $x_1^2$ {~}</b>",
    "\\end{document}",
    "面积 °C α",
    "np",
    "a b",
    "a-b",
]
HOSTILE_LEVELS = [
    'say "hi"); exit(1); //',
    "=1+1",
    "A*",
    "a*",
    "back\\slash '",
    "line\nbreak",
    "a\ttab",
    "<i>é𝔁</i>%??/",
    "long " * 70 + "end",
]


def with_dates(columns, *names):
    table = Table.of(columns)
    dated = (replace(c, kind=Kind.DATE) if c.name in names else c for c in table.columns)
    return replace(table, columns=tuple(dated))


def houses(rows=60):
    random = np.random.default_rng(1)
    size, front, depth = random.uniform([[50], [8], [15]], [[300], [20], [40]], (3, rows))
    district = random.choice(["east", "north", "river"], rows)
    sold = random.integers(19_000, 19_700, rows)
    y = 80 + size + front * depth / 9 + 30 * (district == "river") + random.normal(0, 9, rows)
    columns = {"size": size, "front": front, "depth": depth, "district": district, "sold": sold}
    extra = {"zip": random.choice([-1, 2.5, 90210], rows), "w": random.integers(0, 4, rows)}
    extra["dear"] = np.where(y > 310, 1, 0)
    extra["sale"] = np.where(size + random.normal(0, 60, rows) < 170, "quick", "slow")
    return with_dates(columns | extra | {"same": np.full(rows, 0.1), "y": y}, "sold")


def moments(rows=200):
    """Whole hours and last seconds, on both sides of 1970 and of a leap day."""
    random = np.random.default_rng(4)
    seconds = 3600 * random.integers(-9_000, 270_000, rows) - random.integers(0, 2, rows)
    days = np.append(seconds / 86_400, [11_015, 11_016, 11_017, -1, 0])
    return with_dates({"t": days, "y": random.normal(size=len(days))}, "t")


def with_gaps():
    columns = {column.name: column.values.copy() for column in houses().columns}
    columns["size"][::7] = columns["front"][::5] = np.nan
    columns["front"][3] = -1
    return columns


def wiggle(x):
    share = (x - x.min()) / np.ptp(x)
    return {"x": x, "y": np.sin(9 * share) + np.random.default_rng(2).normal(0, 0.2, len(x))}


def powers(degree):
    return ", ".join(f"x^{power}" for power in range(1, degree + 1))


def hostile():
    random = np.random.default_rng(3)
    columns = {name: random.normal(size=48) for name in HOSTILE_NAMES}
    columns |= {"'kind'\\": np.resize(HOSTILE_LEVELS, 48), '"""*/\\': random.uniform(1, 2, 48)}
    *inputs, target = map(quoted, columns)
    features = [*inputs, f"`<u>}}%` = {inputs[0]} * {inputs[1]}"]
    return fit_of(columns, ", ".join(features), f"log({target})")


YEARS = np.arange(1950.0, 2021)
STAMPS = 1_700_000_000 + 60.0 * np.arange(50)
MIXED = "poly(size, 3), front * depth, district, sold"
FUNCTIONS = (
    "-size^2, (-front)^2, 2^-front, depth^0.5^2, size / (front / depth), size - (front - depth), "
    "- -front, sqrt(size), log(size), log10(front), log2(depth), exp(-size / 100), abs(size - 99), "
    "sin(pi * size), cos(front), tan(depth / 40), tanh(front - 12), min(size, 200, 9 * depth), "
    "max(front, 14), 1 / 2 * depth^3"
)
_RECIPES = {
    "mixed": lambda: fit_of(houses(), MIXED, lam=2.0),
    "functions": lambda: fit_of(houses(), FUNCTIONS, lam=0.5),
    "interactions": lambda: fit_of(
        houses(), "poly(size, front, 2) * district, district * category(zip), size / depth", lam=1.0
    ),
    "named": lambda: fit_of(houses(), "area = front * depth, root = sqrt(area), poly(root, 2)"),
    "log target": lambda: fit_of(houses(), MIXED, "log(y / 2 + 1)"),
    "no intercept": lambda: fit_of(houses(), MIXED, intercept=False, lam=1.0),
    "weights": lambda: fit_of(houses(), MIXED, weights="w", lam=3.0),
    "penalties": lambda: fit_of(
        houses(), MIXED, lam=5.0, weights="w", penalties=(("size", 0.0), ("size^3", 1000.0))
    ),
    **{
        f"{scaling} scaling{'' if intercept else ', no intercept'}": functools.partial(
            fit_of, houses(), "size, front, district", lam=9.0, weights="w", **settings
        )
        for scaling in (Scaling.SAMPLE, Scaling.RANGE, Scaling.NONE)
        for intercept in (True, False)
        for settings in [{"scaling": scaling, "intercept": intercept}]
    },
    "test rows": lambda: fit_of(houses(), MIXED, lam=1.0, split=Split(test_fraction=0.25)),
    "no terms": lambda: fit_of(houses(), ""),
    "constant term": lambda: fit_of(houses(), "size, same"),
    "duplicate terms": lambda: fit_of(houses(), "size, 2 * size, front"),
    "years, poly": lambda: fit_of(wiggle(YEARS), "poly(x, 9)"),
    "years, literal": lambda: fit_of(wiggle(YEARS), powers(9)),
    "years, literal, tiny λ": lambda: fit_of(wiggle(YEARS), powers(9), lam=1e-22),
    "years, literal, λ 1": lambda: fit_of(wiggle(YEARS), powers(9), lam=1.0),
    "years, no intercept": lambda: fit_of(wiggle(YEARS), powers(9), intercept=False),
    "timestamps": lambda: fit_of(wiggle(STAMPS), powers(5)),
    "dates": lambda: fit_of(with_dates(wiggle(19_000 + np.arange(60) / 4), "x"), "poly(x, 9)"),
    "degree 40": lambda: fit_of(wiggle(np.cos(np.linspace(0, np.pi, 90))), "poly(x, 40)"),
    "tiny inputs": lambda: fit_of(wiggle(YEARS * 1e-30), "poly(x, 8)"),
    "tiny, unscaled": lambda: fit_of(wiggle(YEARS * 1e-20), "x", scaling=Scaling.NONE),
    "many products": lambda: fit_of(plane(60, 2), "poly(x1, x2, 24)", lam=1.0),
    "deep term": lambda: fit_of(wiggle(YEARS), "sin(1 + " * 55 + "x" + ")" * 55),
    "2,000 terms": lambda: fit_of(plane(20, 2000), column_list(2000), lam=1.0),
    "more functions": lambda: fit_of(
        houses(),
        "cbrt(size - 150), sign(front - 12), atan(depth - 20), 1 / (1 + exp(size - 99))",
    ),
    "comparisons": lambda: fit_of(
        houses(),
        'size > 150, front <= 12, w == 2, w != 1, (district == "east") + (size < 99), depth >= 30, '
        'district != "north" and size > 200, district == "river" or w < 1, sold > "2023-01-01", '
        '(district == "east") == (w > 1)',
    ),
    "date parts": lambda: fit_of(
        moments(), "year(t), month(t), weekday(t), hour(t), month(t + 9) > 6"
    ),
    "some months": lambda: fit_of(with_dates(wiggle(19_000.0 + np.arange(60)), "x"), "month(x)"),
    "filled": lambda: fit_of(
        with_gaps(), "filled(size), filled(log(front)), poly(filled(size), 2)"
    ),
    "smooth": lambda: fit_of(wiggle(YEARS), "smooth(x)", lam=0.1),
    "smooth of timestamps": lambda: fit_of(wiggle(STAMPS), "smooth(x)", lam=0.1),
    "smooths by level": lambda: fit_of(
        houses(), "s = smooth(log(size)), smooth(front) * district, season(sold)", lam=0.1
    ),
    "smooth beside years": lambda: fit_of(
        wiggle(YEARS) | {"z": np.cos(YEARS)}, "poly(x, 9), season(x, 7.5), smooth(z) * x", lam=1e-3
    ),
    "surface": lambda: fit_of(plane(150, 3), "smooth(x1, x2, x3)", lam=0.1),
    "constants": lambda: fit_of(houses(), "exp(-size / ?tau), front^?p", held=(("p", 1.3),)),
    "smooth beside a constant": lambda: fit_of(
        with_gaps(), "smooth(filled(size)), exp(-depth / ?tau)", lam=0.1
    ),
    "lasso": lambda: fit_of(houses(), MIXED, lam=200.0, l1=1.0),
    "logistic": lambda: fit_of(houses(), "poly(size, 2), front", "dear", lam=1.0),
    "logistic on a test": lambda: fit_of(houses(), "smooth(size)", "y > 290", lam=1.0),
    "logistic on text": lambda: fit_of(
        houses(), "size, front", "sale", lam=1.0, positive="quick", l1=0.5
    ),
    "huber": lambda: fit_of(houses(), MIXED, loss="huber", weights="w", weighting=Weighting.COUNTS),
    "stopped short": lambda: fit_of(houses(), MIXED, method=Method.PLAIN, steps=5),
    "hostile": hostile,
}
CASES = list(_RECIPES)


@functools.cache
def fit_for(case):
    return _RECIPES[case]()


def cells_of(table):
    """The table as a script would hold it: text as strings, and the rest as numbers."""
    return {
        column.name: np.array([column.describe(value) for value in column.values])
        if column.kind is Kind.TEXT
        else column.values
        for column in table.columns
    }
