"""Well-known curves, as terms whose constants are fitted."""

import itertools
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.features.expression import evaluate, with_constants
from ridgelab.engine.features.grammar import parse, split_terms

_PICTURE_POINTS = 33


@dataclass(frozen=True)
class Shape:
    title: str
    template: str
    """Its terms, where {x} is the input. The intercept and θ give the offset and the height."""
    example: Mapping[str, float]
    """Constants that show it well for x from 0 to 1."""

    def terms(self, x: str, taken: Collection[str] = ()) -> list[str]:
        """For the input `x`, as typed. The constants are numbered if any is `taken`."""
        endings = itertools.chain([""], map(str, itertools.count(2)))
        ending = next(e for e in endings if all(name + e not in taken for name in self.example))
        template = re.sub(r"\?\w+", rf"\g<0>{ending}", self.template)
        return [term.format(x=x) for term in split_terms(template)]

    def picture(self) -> Floats:
        """Heights from 0 to 1, at even steps along the input."""
        curve = with_constants(parse(self.terms("x")[0]), self.example)
        inputs = {"x": np.linspace(0, 1, _PICTURE_POINTS), "pi": np.full(_PICTURE_POINTS, np.pi)}
        heights = evaluate(curve, inputs, _PICTURE_POINTS)
        scaled: Floats = (heights - heights.min()) / np.ptp(heights)
        return scaled


_PEAK = {"centre": 0.5, "width": 0.12}
SHAPES = {
    "exponential": Shape("Exponential", "exp(-{x} / ?tau)", {"tau": 0.25}),
    "power law": Shape("Power law", "{x}^?power", {"power": 2.5}),
    "saturation": Shape("Saturation", "{x} / (?half + {x})", {"half": 0.12}),
    "sigmoid": Shape(
        "Sigmoid", "1 / (1 + exp(-({x} - ?middle) / ?width))", {"middle": 0.5, "width": 0.08}
    ),
    "dose-response": Shape(
        "Sigmoid in log x", "{x}^?hill / (?half^?hill + {x}^?hill)", {"half": 0.3, "hill": 4}
    ),
    "gaussian": Shape("Gaussian peak", "exp(-(({x} - ?centre) / ?width)^2 / 2)", _PEAK),
    "lorentzian": Shape(
        "Lorentzian peak", "1 / (1 + (({x} - ?centre) / ?width)^2)", _PEAK | {"width": 0.07}
    ),
    "sine": Shape(
        "Sine", "sin(2 * pi * {x} / ?period), cos(2 * pi * {x} / ?period)", {"period": 0.5}
    ),
}
