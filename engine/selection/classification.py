"""The numbers behind the confusion matrix, the ROC curve and the calibration plot."""

from dataclasses import dataclass

import numpy as np

from ridgelab.engine.arrays import Floats
from ridgelab.engine.model.uncertainty import LEVEL

_MOST_ROC_POINTS = 1_000
_MOST_BINS = 10
_FEWEST_ROWS_A_BIN = 10


@dataclass(frozen=True)
class Confusion:
    """Sums of the rows' weights, which are counts where there are none."""

    true_negative: float
    false_positive: float
    false_negative: float
    true_positive: float

    @property
    def accuracy(self) -> float | None:
        right = self.true_positive + self.true_negative
        return _share(right, self.false_positive + self.false_negative)

    @property
    def sensitivity(self) -> float | None:
        """The share of the positive rows that are found; also called recall."""
        return _share(self.true_positive, self.false_negative)

    @property
    def specificity(self) -> float | None:
        return _share(self.true_negative, self.false_positive)

    @property
    def precision(self) -> float | None:
        """The share of the rows called positive that are."""
        return _share(self.true_positive, self.false_positive)


def _share(part: float, rest: float) -> float | None:
    return part / (part + rest) if part + rest else None


@dataclass(frozen=True, eq=False)
class Roc:
    """From (0, 0) to (1, 1), as the threshold falls."""

    false_positive_rates: Floats
    true_positive_rates: Floats
    thresholds: Floats


@dataclass(frozen=True, eq=False)
class Reliability:
    """For bins of about as many rows each, in rising order of probability."""

    predicted: Floats
    observed: Floats
    low: Floats
    high: Floats
    """Wilson's 95% interval of the observed share."""
    rows: Floats


class Classification:
    """Sorts the rows once, on a worker thread. After that every answer is instant."""

    def __init__(self, probabilities: Floats, actual: Floats, weights: Floats | None) -> None:
        order = np.argsort(probabilities)
        ordered = probabilities[order]
        weights = np.ones(len(order)) if weights is None else weights[order]
        starts = np.append(0, np.flatnonzero(np.diff(ordered)) + 1)
        self._levels = ordered[starts]
        self._rows = np.append(starts, len(order))

        def below(values: Floats) -> Floats:
            """The sum over the rows under each level, and then over all."""
            sums: Floats = np.append(0.0, np.cumsum(values))[self._rows]
            return sums

        positive = weights * actual[order]
        self._positive, self._negative = below(positive), below(weights - positive)
        self._expected = below(weights * ordered)

    def confusion(self, threshold: float = 0.5) -> Confusion:
        """A row is called positive where its probability is at least the threshold."""
        place = self._levels.searchsorted(threshold)
        negative, positive = float(self._negative[place]), float(self._positive[place])
        return Confusion(
            negative,
            float(self._negative[-1]) - negative,
            positive,
            float(self._positive[-1]) - positive,
        )

    def roc(self) -> Roc | None:
        """None where the rows are all of one class."""
        if not (self._negative[-1] and self._positive[-1]):
            return None
        passed = self._negative / self._negative[-1], self._positive / self._positive[-1]
        places = np.arange(len(self._rows))
        if len(places) > _MOST_ROC_POINTS:
            # Evenly along the curve, so a rare class keeps its steps.
            marks = np.linspace(0, 2, _MOST_ROC_POINTS)
            places = np.unique((passed[0] + passed[1]).searchsorted(marks))
        places = places[::-1]
        thresholds = np.append(self._levels, np.inf)
        return Roc(1 - passed[0][places], 1 - passed[1][places], thresholds[places])

    def calibration(self) -> Reliability:
        from scipy.special import ndtri

        count = int(self._rows[-1])
        bins = min(max(count // _FEWEST_ROWS_A_BIN, 1), _MOST_BINS)
        edges = np.unique(self._rows.searchsorted(np.linspace(0, count, bins + 1)))
        rows, positive = np.diff(self._rows[edges]).astype(float), np.diff(self._positive[edges])
        weight = positive + np.diff(self._negative[edges])
        observed, pull = positive / weight, ndtri((1 + LEVEL) / 2) ** 2 / rows
        middle = (observed + pull / 2) / (1 + pull)
        reach = np.sqrt(pull * observed * (1 - observed) + pull**2 / 4) / (1 + pull)
        low, high = np.clip([middle - reach, middle + reach], 0, 1)
        return Reliability(np.diff(self._expected[edges]) / weight, observed, low, high, rows)
