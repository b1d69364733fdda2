"""Edits the feature list for the builder's buttons, so that nobody has to type."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace

from ridgelab.engine.errors import FormulaError
from ridgelab.engine.features.bare_names import readings
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import POLY, SEASON, SMOOTH, Named
from ridgelab.engine.features.grammar import (
    BRACKET_DEPTHS,
    LITERAL,
    NAME,
    PLAIN_NAME,
    QUOTED_NAME,
    parse,
)
from ridgelab.engine.features.named_shapes import SHAPES
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.tables.table import Kind, Table

FIRST_DEGREE = 3
FIRST_PERIOD = 12
TEMPLATES = {
    "column": "{a}",
    "root": "sqrt({a})",
    "log": "log({a})",
    "product": "{a} * {b}",
    "ratio": "{a} / {b}",
    "filled": "filled({a})",
}


def built(
    features: tuple[Feature, ...], operation: str, *columns: str, table: Table | None = None
) -> tuple[tuple[Feature, ...], int]:
    """The list with one more entry, and its position. An equal entry is switched on instead.

    `operation` is a key of `TEMPLATES` or `SHAPES`, or power, poly, smooth, surface or season.
    A product or ratio reads two of the `columns`, a surface all of them, and the rest the first.
    """
    names = [quoted(column) for column in columns]
    a, texts = names[0], [feature.text for feature in features]
    if operation == "power":
        text = next(f"{a}^{power}" for power in itertools.count(2) if f"{a}^{power}" not in texts)
    elif operation == POLY:
        existing = (text for text in texts if _is_poly_of(a, text))
        text = next(existing, f"poly({a}, {FIRST_DEGREE})")
    elif operation in (SMOOTH, "surface"):
        text = f"smooth({a if operation == SMOOTH else ', '.join(dict.fromkeys(names))})"
    elif operation == SEASON:
        dated = table is not None and table.column(columns[0]).kind is Kind.DATE
        text = f"season({a})" if dated else f"season({a}, {FIRST_PERIOD})"
    elif operation in SHAPES:
        taken = set(re.findall(r"\?([\w.]+)", " ".join(texts)))
        *earlier, text = SHAPES[operation].terms(a, taken)
        features = (*features, *map(Feature, earlier))
        texts += earlier
    else:
        text = TEMPLATES[operation].format(a=a, b=names[min(1, len(names) - 1)])
    if operation in (POLY, SMOOTH) and text not in texts:
        # One curve along a column takes the place of a line, or of the other kind of curve.
        same = (old for old in texts if old in (a, f"smooth({a})") or _is_poly_of(a, old))
        if old := next(same, None):
            texts[texts.index(old)] = text
    position = texts.index(text) if text in texts else len(texts)
    return changed(features, position, Feature(text)), position


def with_filled(features: tuple[Feature, ...], column: str, table: Table) -> tuple[Feature, ...]:
    """The list with `filled(column)` wherever the column is read. It then stands in for `all`'s."""
    filled = f"filled({quoted(column)})"
    # Names of functions and constants, levels and text, and what is filled already, stay.
    mention = rf"filled\(\s*(?:{QUOTED_NAME}|{PLAIN_NAME})|{LITERAL}|\??{NAME}(?:\s*\()?"

    def replaced(found: re.Match[str]) -> str:
        named = table.find(found[0].strip("`"))
        return filled if named and named.name == column else found[0]

    def filling(feature: Feature) -> Feature:
        named = table.find(feature.text)
        typed = quoted(named.name) if named else readings(feature.text, [column])[-1].text
        text = re.sub(mention, replaced, typed)
        return feature if text == typed else replace(feature, text=text)

    edited = tuple(map(filling, features))
    return edited if edited != features else (*features, Feature(filled))


def _is_poly_of(name: str, text: str) -> bool:
    return bool(re.fullmatch(rf"poly\({re.escape(name)}, *\d+\)", text))


def changed(features: tuple[Feature, ...], position: int, feature: Feature) -> tuple[Feature, ...]:
    return (*features[:position], feature, *features[position + 1 :])


def _degree_span(text: str) -> tuple[int, int] | None:
    """Where the degree of the first poly stands in `text`."""
    depth, start = 0, 0
    for mark in re.finditer(rf"{LITERAL}|(?P<poly>(?<![\w.])(?i:poly)\s*\()|[()]|,\s*", text):
        if not depth:
            depth = 1 if mark["poly"] else 0
            continue
        depth += BRACKET_DEPTHS.get(mark[0], 0)
        if mark[0].startswith(",") and depth == 1:
            start = mark.end()
        if not depth:
            whole = start and re.fullmatch(r"[0-9]{1,9}\s*", text[start : mark.start()])
            return (start, mark.start()) if whole else None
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
