"""Chooses the loss for a target, and turns a target of two classes into 0 and 1."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.errors import InputError, suggestion
from ridgelab.engine.features.binding import Scope, bind_value
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Expression,
    Indicator,
    Number,
    Variable,
    columns_of,
    evaluate,
    is_condition,
)
from ridgelab.engine.features.printing import label, quoted
from ridgelab.engine.model.huber import Huber
from ridgelab.engine.model.logistic import Logistic
from ridgelab.engine.model.loss import Loss, SquaredError
from ridgelab.engine.tables.table import Column, Kind, Table, match_name
from ridgelab.engine.wording import exact, listed

LOSSES: dict[str, type[Loss]] = {kind.name: kind for kind in (SquaredError, Logistic, Huber)}
_USUALLY_POSITIVE = ("1", "true", "yes")


@dataclass(frozen=True, eq=False)
class Outcome:
    target: Expression
    """For two classes it is 1 for the positive one, and 0 for the other."""
    loss: Loss
    classes: Floats | None = None
    """For a loss of two classes, the target in each of the table's rows."""

    def check_fitted(self, targets: Floats) -> None:
        """Given the target on the rows that are left once some are held out."""
        if (names := self.loss.classes) and targets.min() == targets.max():
            raise InputError(
                f"The rows left to fit are all “{names[int(targets[0])]}”: the other class is "
                "held out entirely. Hold out fewer rows."
            )


def bind_subject(text: str, table: Table) -> Expression:
    """The target as typed: one number for each row, or a text column."""
    match Scope(table).bind(text):
        case Call("category", (Variable() as column,)):
            return column
    return bind_value(text, table, "target")


def choose_outcome(
    subject: Expression, table: Table, usable: Mask, loss: str | None, positive: str | None
) -> Outcome:
    """From the classes among the usable rows, so that a filter may leave two of many."""
    if loss is not None and loss not in LOSSES:
        raise InputError(f"There is no loss “{loss}”. {suggestion(loss, LOSSES)}")
    column = table.by_name[subject.name] if isinstance(subject, Variable) else None
    is_text = column is not None and column.kind is Kind.TEXT
    if loss not in (None, Logistic.name) and not is_text and positive is None:
        return Outcome(subject, LOSSES[loss]())
    values = evaluate(subject, table.inputs(columns_of(subject)), table.row_count)
    seen = values if usable.all() else values[usable]
    if loss is None and positive is None and not is_text and not _is_zero_and_one(seen):
        return Outcome(subject, SquaredError())
    by_name = _two_classes(subject, column, seen)
    yes = _positive_class(list(by_name), positive)
    (no,) = set(by_name) - {yes}
    target = subject
    if column and is_text:
        target = Indicator(column.name, yes, by_name[yes])
    elif (by_name[no], by_name[yes]) != (0, 1):
        target = Binary("==", subject, Number(by_name[yes]))
    if loss not in (None, Logistic.name):
        return Outcome(target, LOSSES[loss]())
    return Outcome(target, Logistic(no, yes), 1.0 * (values == by_name[yes]))


def _is_zero_and_one(values: Floats) -> bool:
    if values[0] not in (0, 1):
        return False
    ones = np.count_nonzero(values == 1)
    return bool(0 < ones < len(values) and ones == np.count_nonzero(values))


def _two_classes(subject: Expression, column: Column | None, seen: Floats) -> dict[str, float]:
    """Each class's value by its name, in sorted order."""
    levels, name = np.unique(seen), label(subject)
    describe = column.describe if column else exact
    names = [describe(value) for value in levels[:5].tolist()]
    if is_condition(subject):
        names = ["true" if value else "false" for value in levels]
    if len(levels) == 1:
        raise InputError(
            f"The target {name} has only one class, “{names[0]}”, so there is nothing to tell "
            "apart. Logistic regression needs rows of both classes."
        )
    if len(levels) > 2:
        is_text = column is not None and column.kind is Kind.TEXT
        typed = quoted(column.name) if column else name
        test = (
            f'== "{names[0]}"' if is_text else f"> {describe(float(levels[len(levels) // 2 - 1]))}"
        )
        shown = listed(names) if len(levels) <= len(names) else f"{', '.join(names)}, …"
        raise InputError(
            f"The target {name} has {len(levels):,} {'classes' if is_text else 'values'} "
            f"({shown}), but logistic regression tells just two apart. Use a target such as "
            f"{typed} {test}, or keep only the rows of two classes."
        )
    return dict(zip(names, levels.tolist(), strict=True))


def _positive_class(names: list[str], asked: str | None) -> str:
    if asked is None:
        return next((name for name in names if name.lower() in _USUALLY_POSITIVE), names[-1])
    if found := match_name(asked.strip(), names):
        return found
    # The reader makes 1 and 0 of true and false, and a person may write 1.0.
    aliases = {"1": ("true", "yes", "1.0"), "0": ("false", "no", "0.0"), "true": ("1",)}
    for name in names:
        if asked.strip().lower() in aliases.get(name, (f"{name}.0",)):
            return name
    raise InputError(f"The target has no class “{asked}”. Choose “{names[0]}” or “{names[1]}”.")
