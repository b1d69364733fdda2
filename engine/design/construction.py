"""From a specification to its design: the rows, target, terms, constants and basis."""

from collections.abc import Mapping

import numpy as np

from ridgelab.engine.arrays import Floats, thinned
from ridgelab.engine.design.design import Design, has_surface
from ridgelab.engine.design.rows import usable_rows
from ridgelab.engine.design.specification import Specification, bind_weights, reserved_columns
from ridgelab.engine.design.split import Partition, Scheme, partition
from ridgelab.engine.design.target import bind_subject, choose_outcome
from ridgelab.engine.errors import InputError
from ridgelab.engine.features.basis import build_basis
from ridgelab.engine.features.binding import (
    bind_features,
    categories_of,
)
from ridgelab.engine.features.expansion import expand
from ridgelab.engine.features.expression import (
    Expression,
    Variable,
    columns_of,
    constants_of,
    with_constants,
)
from ridgelab.engine.features.printing import label
from ridgelab.engine.features.terms import FittedRows
from ridgelab.engine.limits import MAX_TARGET, MIN_TARGET
from ridgelab.engine.task import Task

_ROWS_THAT_OUTWEIGH_A_SHAPE, _MOST_RESHAPINGS = 500, 12


def build_design(specification: Specification, task: Task) -> Design:
    task.report("Building the terms")
    table = specification.table
    subject = bind_subject(specification.target, table)
    bound = bind_features(specification.features, table, reserved_columns(specification))
    row_weights = bind_weights(specification)
    helpers = specification.split.needs(table, columns_of(subject))
    outcomes = [subject, *(Variable(column.name) for column in helpers)]
    usable = usable_rows(
        table, outcomes, list(bound.values()), row_weights, specification.where, task
    )
    outcome = choose_outcome(
        subject, table, usable.mask, specification.loss, specification.positive
    )
    target, loss = outcome.target, outcome.loss
    parts = partition(table, usable.mask, specification.split, columns_of(target), outcome.classes)
    weights = own_weights = None
    if row_weights:
        given = row_weights.given(table.inputs(row_weights.columns), table.row_count)
        weights = row_weights.from_given(given)
        own_weights = weights[parts.fitted]
        _check_magnitude(
            f"the weights from {label(row_weights.expression)}", own_weights, 1e-60, 1e60
        )
    fitted = FittedRows(table, parts.fitted, parts.count, own_weights, target)
    targets = fitted.values(target)
    _check_magnitude(label(target), targets)
    outcome.check_fitted(targets)
    terms = expand(specification.features, bound, fitted, specification.intercept, task)
    if not terms and not specification.intercept:
        raise InputError("With no intercept, the model needs at least one term.")
    features, constants = tuple(map(fitted.filling, bound.values())), None
    if constants_of(*features):
        from ridgelab.engine.constants.fitted_constants import fit_constants  # Not at launch.

        hints, held = dict(specification.starts), dict(specification.held)
        found = fit_constants(
            terms, fitted, usable.mask, loss, specification.intercept, hints, held, task
        )
        constants = found.built(fitted, specification.intercept, task)
        features = tuple(with_constants(feature, found.values) for feature in features)
    return Design(
        specification,
        target,
        features,
        constants.terms if constants else terms,
        constants.basis if constants else build_basis(terms, fitted, specification.intercept, task),
        columns_of(*bound.values()),
        categories_of(*bound.values()),
        loss,
        row_weights,
        weights,
        usable,
        parts,
        fitted,
        _middle_value(targets) if specification.intercept else 0.0,
        constants,
        bound if not constants and _has_flexible_surface(specification, bound, parts) else None,
    )


def _has_flexible_surface(
    specification: Specification, bound: Mapping[int, Expression], parts: Partition
) -> bool:
    """Whether a surface's shape has few enough rows to learn their noise.

    One that the search chose is reported as optimistic in any case.
    """
    if parts.count > _ROWS_THAT_OUTWEIGH_A_SHAPE or len(parts.folds) > _MOST_RESHAPINGS:
        return False
    typed = (bound[at] for at in bound if not specification.features[at].searched)
    return has_surface(*typed) and specification.split.scheme is not Scheme.LEAVE_ONE_OUT


def _middle_value(values: Floats) -> float:
    """One of the values, unlike their mean, so that subtracting it is usually exact."""
    sample = np.sort(thinned(values, 100))
    return float(sample[len(sample) // 2])


def _check_magnitude(
    name: str, values: Floats, least: float = MIN_TARGET, most: float = MAX_TARGET
) -> None:
    largest = max(-values.min(), values.max())
    if largest and not least <= largest <= most:
        raise InputError(
            f"The values of {name} are too {'large' if largest > 1 else 'small'} to square: the "
            f"largest must lie between {least:g} and {most:g}. Change their units."
        )
