"""Finds a loss's scale s, which must equal the scale of the residuals of the fit made with it."""

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, Mask

_HASTY_STEPS = 5


class ScaleSearch:
    """For several fits at once.

    Taking the residuals' scale as the next s is quick for most data, but can need hundreds of
    steps. So after a few, s moves by the secant rule, within the bracket found so far.
    """

    def __init__(self, scales: Floats) -> None:
        self.scales = scales
        self._low, self._high = np.zeros(len(scales)), np.full(len(scales), np.inf)
        self._last, self._last_gap = np.full((2, len(scales)), np.nan)

    def update(self, fits: Indices, found: Floats, fitted: Mask, step: int) -> None:
        """`fitted` says where the fit is near enough to its minimum for `found` to be trusted."""
        gaps = found - self.scales[fits]
        if step < _HASTY_STEPS:
            self.scales[fits[~fitted]] = found[~fitted]
        fitted = fitted & (gaps != 0)
        if fitted.any():
            self._move(fits[fitted], found[fitted], gaps[fitted])

    def _move(self, fits: Indices, found: Floats, gaps: Floats) -> None:
        here = self.scales[fits]
        low = np.where(gaps > 0, here, self._low[fits])
        high = np.where(gaps < 0, here, self._high[fits])
        # A bracket that has closed with a gap left was drawn from a fit that had not settled.
        closed = high - low < 1e-3 * np.abs(gaps)
        low[closed & (gaps < 0)], high[closed & (gaps > 0)] = 0.0, np.inf
        stride = here - self._last[fits]
        secant = here - gaps * stride / (gaps - self._last_gap[fits])
        onward = here + np.sign(gaps) * np.fmax(np.abs(gaps), 2 * np.abs(stride))
        fallback = np.where((low > 0) & np.isfinite(high), (low + high) / 2, onward)
        chosen = np.where((low < secant) & (secant < high), secant, fallback)
        self.scales[fits] = np.clip(
            chosen, np.minimum(found, here) / 4, np.maximum(found, here) * 4
        )
        self._low[fits], self._high[fits] = low, high
        self._last[fits], self._last_gap[fits] = here, gaps
