"""Edits the feature list for the builder's buttons, so that nobody has to type."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from ridgelab.engine.errors import FormulaError
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import POLY, Call, Named, Number, walk
from ridgelab.engine.features.grammar import parse
from ridgelab.engine.features.printing import quoted

FIRST_DEGREE = 3
TEMPLATES = {
    "column": "{a}",
    "root": "sqrt({a})",
    "log": "log({a})",
    "product": "{a} * {b}",
    "ratio": "{a} / {b}",
}


def built(
    features: tuple[Feature, ...], operation: str, first: str, second: str
) -> tuple[tuple[Feature, ...], int]:
    """The list with one more entry, and its position. An equal entry is switched on instead."""
    a, b = quoted(first), quoted(second)
    texts = [feature.text for feature in features]
    if operation == "power":
        text = next(f"{a}^{power}" for power in itertools.count(2) if f"{a}^{power}" not in texts)
    elif operation == "poly":
        existing = (text for text in texts if re.fullmatch(rf"poly\({re.escape(a)}, *\d+\)", text))
        text = next(existing, f"poly({a}, {FIRST_DEGREE})")
        if text not in texts and a in texts:  # The poly includes the plain column.
            texts[texts.index(a)] = text
    else:
        text = TEMPLATES[operation].format(a=a, b=b)
    position = texts.index(text) if text in texts else len(texts)
    return (*features[:position], Feature(text), *features[position + 1 :]), position


def changed(features: tuple[Feature, ...], position: int, feature: Feature) -> tuple[Feature, ...]:
    return (*features[:position], feature, *features[position + 1 :])


def _degree_span(text: str) -> tuple[int, int] | None:
    """Where the degree of the first poly stands in `text`."""
    if POLY not in text.lower():
        return None
    try:
        calls = (part for part, _ in walk(parse(text)) if isinstance(part, Call))
    except FormulaError:
        return None
    call = next((call for call in calls if call.function == POLY), None)
    if call is None or not isinstance(call.arguments[-1], Number):
        return None
    depth, start = 0, 0
    for mark in re.compile(r"`[^`]*`|[()]|, *").finditer(text, call.position):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0].startswith(",") and depth == 1:
            start = mark.end()
        if depth == 0:
            return (start, mark.start()) if text[start : mark.start()].strip().isdigit() else None
    return None


def degree_of(feature: Feature) -> int | None:
    span = _degree_span(feature.text)
    return int(feature.text[slice(*span)]) if span else None


def with_degree(feature: Feature, degree: int) -> Feature:
    span = _degree_span(feature.text)
    assert span is not None
    return replace(feature, text=f"{feature.text[: span[0]]}{degree}{feature.text[span[1] :]}")


def first_poly(features: Sequence[Feature]) -> int | None:
    polys = (at for at, feature in enumerate(features) if feature.enabled and degree_of(feature))
    return next(polys, None)


def term_names(features: Sequence[Feature]) -> list[str]:
    """The names that entries such as `area = frontage * depth` define."""
    names = []
    for feature in features:
        try:
            if "=" in feature.text and isinstance(expression := parse(feature.text), Named):
                names.append(expression.name)
        except FormulaError:
            continue
    return names
