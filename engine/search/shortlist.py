"""The few models worth showing, out of all that were tried."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridgelab.engine.features.binding import Feature
from ridgelab.engine.model.scores import Score
from ridgelab.engine.search.ranking import Contender, simplest_good
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

_MOST_SUGGESTIONS = 5


@dataclass(frozen=True)
class Suggestion:
    """A model at its best λ, scored on the rows that all the suggestions share."""

    features: tuple[Feature, ...]
    lam: float
    terms: int
    validation: Score
    """Optimistic, since it helped to choose."""
    test: Score | None
    title: str
    """Why it is listed, such as Most accurate; empty for an also-ran."""


@dataclass(frozen=True)
class Findings:
    suggestions: tuple[Suggestion, ...]
    """The simplest that is as good as any, then the best readable one, then others by error."""
    notes: tuple[str, ...]
    final: bool


def findings_of(
    contenders: Sequence[Contender], notes: Sequence[str], final: bool, task: Task
) -> Findings:
    preferred = simplest_good(contenders)
    readable = [contender for contender in contenders if contender.is_readable]
    titles = {preferred: "Short, and as accurate as any"}
    if not preferred.is_readable:
        titles[preferred] = "Most accurate"
        if readable:
            titles[simplest_good(readable)] = "Best readable"
            notes = [_difference(preferred, simplest_good(readable)), *notes]
    # A model that is both larger and worse than another has nothing to offer.
    for rank, contender in enumerate(contenders):
        if not any(better.size < contender.size for better in contenders[:rank]):
            titles.setdefault(contender, "")
    listing = list(titles.items())[:_MOST_SUGGESTIONS]
    suggestions = (_suggestion(contender, title, task) for contender, title in listing)
    return Findings(tuple(filter(None, suggestions)), tuple(notes), final)


def _suggestion(contender: Contender, title: str, task: Task) -> Suggestion | None:
    validation, solver = contender.validation, contender.validation.solver
    lam, held_out = validation.best_lambda, solver.summary.test
    score = validation.score(lam, task)
    test = solver.score(solver.minimum(lam, task).curve, held_out) if held_out else None
    terms = len(solver.design.terms)
    return Suggestion(contender.features, lam, terms, score, test, title) if score else None


def _difference(accurate: Contender, readable: Contender) -> str:
    designs = accurate.validation.solver.design, readable.validation.solver.design
    errors = np.array([c.validation.errors[c.validation.best] for c in (accurate, readable)])
    low, high = designs[0].loss.shown_error(errors)
    name = designs[0].loss.chief_score
    more = [name for name in designs[0].inputs if name not in designs[1].inputs]
    means = f"it also uses {listed(more)}" if more else "it bends more freely in the same inputs"
    return (
        f"The most accurate has {1 - low / high:.0%} less {name} than the best readable: {means}."
    )
