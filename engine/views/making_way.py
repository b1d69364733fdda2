"""Clears the way for a shape, whose constants mean nothing beside a free-form curve."""

from dataclasses import replace

from ridgelab.engine.errors import FormulaError
from ridgelab.engine.features.binding import Feature, Scope
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.tables.table import Table


def without_curves_along(
    name: str, features: tuple[Feature, ...], table: Table
) -> tuple[Feature, ...]:
    """Entries of that column alone are switched off, unless they are a baseline to some shape."""
    if any(feature.enabled and "?" in feature.text for feature in features):
        return features

    def is_along(feature: Feature) -> bool:
        try:
            return set(columns_of(Scope(table).bind(feature.text))) == {name}
        except FormulaError:
            return False

    return tuple(replace(each, enabled=False) if is_along(each) else each for each in features)
