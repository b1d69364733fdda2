"""NIST's nonlinear sets, as Ridgelab's terms."""

import re
from typing import NamedTuple

import numpy as np

WAVES = ", ".join(f"{f}(2*pi*x/{t})" for t in ("12", "?b4", "?b7") for f in ("cos", "sin"))
CUBIC, QUADRATIC = "(1 + ?b5*x + ?b6*x^2 + ?b7*x^3)", "(1 + ?b4*x + ?b5*x^2)"
MODELS = {
    # The coefficient stands for 1/b2, so the certified b3/b2 is what remains to compare.
    "Chwirut2": "exp(-?b1*x) / (1 + ?ratio*x)",
    "DanWood": "x^?b2",
    "ENSO": WAVES,
    "Eckerle4": "exp(-0.5*((x - ?b3)/?b2)^2)",
    "Gauss2": "exp(-?b2*x), exp(-(x - ?b4)^2/?b5^2), exp(-(x - ?b7)^2/?b8^2)",
    "Hahn1": ", ".join(f"{top}/{CUBIC}" for top in ("1", "x", "x^2", "x^3")),
    "Kirby2": ", ".join(f"{top}/{QUADRATIC}" for top in ("1", "x", "x^2")),
    "Lanczos3": "exp(-?b2*x), exp(-?b4*x), exp(-?b6*x)",
    "MGH10": "exp(?b2/(x + ?b3))",
    "MGH17": "exp(-x*?b4), exp(-x*?b5)",
    "Misra1a": "1 - exp(-?b2*x)",
    "Misra1b": "1 - (1 + ?b2*x/2)^(-2)",
    "Nelson": "x * exp(-?b3*x2)",
    "Rat42": "1/(1 + exp(?b2 - ?b3*x))",
}
WITH_INTERCEPT = ("ENSO", "MGH17", "Nelson")


class Certified(NamedTuple):
    columns: dict
    features: str
    target: str
    intercept: bool
    values: dict
    errors: dict
    squares: float


def read_nonlinear(reference, name):
    lines = (reference / "nist-nonlinear" / f"{name}.dat").read_text().splitlines()
    text, data = "\n".join(lines[:60]), np.loadtxt(lines[60:]).T
    certified = re.findall(r"^ +(b\d) = +\S+ +\S+ +(\S+) +(\S+)", text, re.MULTILINE)
    values, errors = ({row[0]: float(row[at]) for row in certified} for at in (1, 2))
    if name == "Chwirut2":
        values["ratio"] = values["b3"] / values["b2"]
    if name == "ENSO":  # Ridgelab puts like terms in rising order.
        for table in (values, errors):
            table["b4"], table["b7"] = table["b7"], table["b4"]
    return Certified(
        dict(zip(("y", "x", "x2"), data, strict=False)),
        MODELS[name],
        "log(y)" if name == "Nelson" else "y",
        name in WITH_INTERCEPT,
        values,
        errors,
        float(re.search(r"Residual Sum of Squares: +(\S+)", text)[1]),
    )
