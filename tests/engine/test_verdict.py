import numpy as np
import pytest

from ridgelab.engine.selection.assessment import assess
from ridgelab.engine.task import Task
from tests.support import column_list, fit_of, plane, wave

NOISE = wave(200) | {"y": np.random.default_rng(5).normal(size=200)}


@pytest.mark.parametrize(
    ("columns", "features", "lam", "verdict"),
    [
        (wave(20), "poly(x, 14)", 0, "Overfit"),
        (wave(300), "poly(x, 7)", 0, "About right"),
        (wave(300), "poly(x, 7)", 1e4, "Underfit: λ is too large"),
        (wave(300), "x", 0, "Underfit: validation error"),
        (wave(50_000), "poly(x, 2)", 0, "Underfit: validation error"),
        (plane(70, 50), column_list(50), 1, "More data would help"),
        (NOISE, "x", 0, "Underfit, or only noise"),
        (wave(30) | {"y": 2 * wave(30)["x"]}, "x", 0, "About right"),
        (wave(6), "x", 0, "Too few rows"),
        (wave(1), "x", 0, "Too few rows"),
    ],
)
def test_verdicts(columns, features, lam, verdict):
    assert assess(fit_of(columns, features, lam=lam), Task()).verdict.startswith(verdict)
