"""Proposes well-known shapes with fitted constants, such as a decay or a peak."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.expression import Expression
from ridgelab.engine.features.grammar import parse
from ridgelab.engine.features.named_shapes import SHAPES
from ridgelab.engine.features.printing import source
from ridgelab.engine.search import candidates
from ridgelab.engine.search.candidates import Candidate, Proposal, proposal_of
from ridgelab.engine.search.rounding import roundest
from ridgelab.engine.search.screening import Predictor
from ridgelab.engine.task import Task

_FEWEST_VALUES = 7
_MOST_OTHERS = 3
_VALIDATED = 3
_PRICE = 6.0
_FROM_ZERO = ("power law", "saturation", "dose-response")
_ON_A_SLOPE = ("gaussian", "lorentzian", "sine")


def laws(
    experiment: Experiment, x: Predictor, chosen: Sequence[Candidate], task: Task
) -> list[Proposal]:
    """The few shapes of `x` that fit the experiment's rows best, beside the other `chosen`."""
    others = [candidate for candidate in chosen if candidate.columns != (x.name,)]
    if x.is_text or x.distinct < _FEWEST_VALUES or len(others) > _MOST_OTHERS:
        return []
    scored, periods = [], []
    for shape in _shapes(x):
        proposal = proposal_of([*shape, *others])
        features = tuple(candidate.feature(experiment.table) for candidate in proposal.chosen)
        try:
            solver = Analysis().solver(replace(experiment, features=features), task)
            minimum = solver.minimum(0.0, task)
        except InputError:
            continue
        constants = solver.model(minimum, 0.0).constants
        if all(constant.determined for constant in constants):
            error = solver.score(minimum.curve, solver.summary.fitted).error
            size = len(constants) + len(solver.design.terms)
            cost = solver.summary.fitted.count * np.log(error + 1e-300) + _PRICE * size
            if any(c.name == "power" and c.value < 0 for c in constants):  # It divides by x.
                proposal = proposal_of([*_terms("power law", x.above_zero), *others])
            scored.append((cost, proposal))
            periods += [
                (cost, c.value, c.standard_error or 0.0) for c in constants if c.name == "period"
            ]
    scored.sort(key=lambda pair: pair[0])
    close = (proposal for cost, proposal in scored if cost <= scored[0][0] + 2 * _PRICE)
    proposals = list(itertools.islice(close, _VALIDATED))
    if periods and min(periods)[0] == scored[0][0]:
        _, period, spread = min(periods)
        if 2 * abs(period) < x.highest - x.lowest:  # The wave may repeat without being a sine.
            season = candidates.season(x, roundest(abs(period), 3 * spread), _PRICE)
            for trend in candidates.plain(x, 1), next(candidates.smooths(x, 1)):
                proposals.append(proposal_of([trend, season, *others]))
    return proposals


def _terms(shape: str, x: Expression) -> list[Candidate]:
    return [Candidate(parse(text), _PRICE) for text in SHAPES[shape].terms(source(x))]


def _shapes(x: Predictor) -> Iterator[list[Candidate]]:
    for name in SHAPES:
        if name in _FROM_ZERO and (x.lowest < 0 or x.is_date):
            continue
        terms = _terms(name, x.expression)
        yield terms
        if name in _ON_A_SLOPE:
            yield [candidates.plain(x, 1), *terms]
