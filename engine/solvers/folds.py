"""Which rows train and which are scored in each round of validation, and the pooled result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ridgelab.engine.arrays import Floats, Indices
from ridgelab.engine.design.split import Scheme
from ridgelab.engine.design.summary import Factor, Summary, merge
from ridgelab.engine.errors import InputError
from ridgelab.engine.model.scores import Score
from ridgelab.engine.task import Task

_MOST_WORK = 4e11
"""Folds × terms³: fifty folds of 2,000 terms."""


def check_affordable(summary: Summary) -> None:
    """Before each fold is fitted on its own."""
    size = summary.design.basis.size
    most = max(int(_MOST_WORK / size / min(size, summary.fitted.count) ** 2), 30)
    if len(summary.folds) > most and not summary.validation:
        raise InputError(
            f"So many folds of so many terms would take too long: use at most {most:,}."
        )


def leaving_together(rows: Indices, firsts: Indices | None) -> list[Indices]:
    """For leave-one-out: each row on its own, or with its copies. See `Partition.copies`."""
    if firsts is None:
        return list(rows[:, None])
    rows = rows[np.argsort(firsts[rows], kind="stable")]
    return np.split(rows, np.flatnonzero(np.diff(firsts[rows])) + 1)


def in_ten_folds(summary: Summary) -> Summary:
    """With neighbouring folds merged, for work that needs each row held out but not every fold."""
    if len(summary.folds) <= 11:
        return summary
    parts = np.array_split(np.arange(len(summary.folds)), 10)
    return replace(summary, folds=tuple(merge(summary.folds[p[0] : p[-1] + 1]) for p in parts))


def rounds(summary: Summary, skipped: Sequence[int] = ()) -> Iterator[tuple[Factor, Factor]]:
    """The training rows and the scored rows of each round, but for the `skipped` folds'."""
    folds = summary.folds
    if summary.validation:
        yield summary.fitted, summary.validation
    elif is_ordered(summary):
        past = folds[0]
        for fold in folds[1:]:
            yield past, fold
            past = merge([past, fold])
    elif wanted := [fold for number, fold in enumerate(folds) if number not in skipped]:
        yield from _complements(wanted, [folds[number] for number in skipped])


def is_ordered(summary: Summary) -> bool:
    return summary.design.specification.split.scheme is Scheme.ORDERED


def _complements(
    wanted: Sequence[Factor], outside: list[Factor]
) -> Iterator[tuple[Factor, Factor]]:
    """`outside` merged with all but one of the wanted folds, and that fold.

    By halves, so that k folds cost k·log k merged folds instead of k².
    """
    if len(wanted) == 1:
        yield merge(outside), wanted[0]
        return
    halves = wanted[: len(wanted) // 2], wanted[len(wanted) // 2 :]
    for half, other in (halves, halves[::-1]):
        yield from _complements(half, [merge([*outside, *other])])


def pooled(errors: Floats, scored: Sequence[Factor]) -> tuple[Floats, Floats]:
    """The mean error over all scored rows, and its standard error, from a row for each round."""
    weights = np.array([factor.weight for factor in scored])
    shares = weights / weights.sum()
    with np.errstate(all="ignore"):
        mean = shares @ errors
        if len(scored) == 1:  # One set has no spread between folds; this is for normal errors.
            return mean, mean * np.sqrt(2 / scored[0].count)
        return mean, mean * np.sqrt(shares @ (errors / mean - 1) ** 2 / (len(scored) - 1))


class SquaredScores:
    """`HeldOutErrors.score` where the error is the mean squared error."""

    def __init__(self, summary: Summary) -> None:
        scored = summary.validation or summary.fitted
        if is_ordered(summary) and not summary.validation:
            scored = merge(summary.folds[1:])
        self.rows, self.variance = scored.count, scored.variance

    def score(self, lam: float, error: float, task: Task | None) -> Score:
        return Score.of(self.rows, error, self.variance)
