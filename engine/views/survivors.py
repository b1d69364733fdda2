"""The terms that the lasso has left standing."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ridgelab.engine.arrays import Mask
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.fit import Fit


def dropped(fit: Fit) -> Mask:
    """For each term, whether the penalty has set its θ to exactly 0."""
    if not (fit.converged and fit.lam and fit.solver.penalty.l1):
        return np.zeros(len(fit.design.terms), bool)
    return np.asarray(fit.theta[1:] == 0)


def leading_inputs(fit: Fit) -> list[str]:
    """The inputs in their own order; but after a lasso, those with the largest θ first."""
    sizes: defaultdict[str, float] = defaultdict(float)
    if dropped(fit).any():
        for term, theta in zip(fit.design.terms, fit.theta[1:], strict=True):
            for name in columns_of(term.expression):
                sizes[name] += abs(theta)
    return sorted(fit.design.inputs, key=lambda name: -sizes[name])


def surviving_features(fit: Fit) -> tuple[Feature, ...]:
    """Entries with dropped terms are switched off, and what is left of each is listed after it."""
    terms_of, kept_of = defaultdict(list), defaultdict(list)
    for term, gone in zip(fit.design.terms, dropped(fit), strict=True):
        terms_of[term.feature].append(term)
        if not gone:
            kept_of[term.feature].append(term)
    features = []
    for position, feature in enumerate(fit.experiment.features):
        terms, kept = terms_of[position], kept_of[position]
        # A smooth's columns mean nothing one at a time.
        whole = len(kept) == len(terms) or not all(term.standardised for term in kept)
        features.append(replace(feature, enabled=feature.enabled and whole, searched=True))
        if not whole:
            features += [Feature(term.name, searched=True) for term in kept]
    return tuple(features)
