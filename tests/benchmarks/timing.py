"""Medians and ratios, printed as rows of a Markdown table."""

import statistics
import time
from dataclasses import dataclass

from threadpoolctl import threadpool_limits


def median_seconds(work, repeats=5, warm_up=True):
    if warm_up:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def alternating_medians(works, repeats):
    """Taking turns, so that a change in the machine's pace slows all alike. One round warms up."""
    rounds = [[median_seconds(work, 1, False) for work in works] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def our_seconds(work, repeats=5, warm_up=True):
    """With BLAS on one thread, as in the app."""
    with threadpool_limits(1):
        return median_seconds(work, repeats, warm_up)


@dataclass
class Row:
    work: str
    ours: float
    beside: str = ""
    theirs: float | None = None
    at_most: float | None = None
    """The target for ours / theirs."""
    faster: float | None = None
    """The target for theirs / ours."""
    unit: str = "s"

    def _amount(self, value):
        if self.unit != "s":
            return f"{value:,.4g} {self.unit}" if value < 1000 else f"{value:,.0f} {self.unit}"
        value = float(f"{value:.3g}")
        scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
        return f"{value * scale:.3g} {unit}"

    def __str__(self):
        theirs = ratio = target = ""
        if self.theirs:
            theirs, share = self._amount(self.theirs), self.ours / self.theirs
            gain = f"{1 / share:,.0f}" if share < 0.01 else f"{1 / share:.3g}"
            ratio = f"{gain}× faster" if self.faster else f"{share:.3g}×"
            if self.faster:
                target = (
                    f"{self.faster:g}× faster: {'met' if share * self.faster <= 1 else 'MISSED'}"
                )
            elif self.at_most:
                target = f"≤ {self.at_most:g}×: {'met' if share <= self.at_most else 'MISSED'}"
        cells = [self.work, self._amount(self.ours), self.beside, theirs, ratio, target]
        return f"| {' | '.join(cells)} |"
