"""Tables that break careless code."""

import numpy as np

NAN, INF = float("nan"), float("inf")
X, Y = np.arange(1.0, 13), np.array([3, 5, 4, 8, 9, 14, 13, 18, 17, 22, 25, 24.0])
TABLES = {
    "one row": {"x": [2], "y": [3]},
    "two rows": {"x": [1, 2], "y": [3, 5]},
    "constant x": {"x": 0 * X + 0.1, "y": Y},
    "constant y": {"x": X, "y": 0 * Y + 0.1},
    "zeros": {"x": 0 * X, "y": 0 * Y},
    "duplicate x": {"x": X // 6, "y": Y},
    "missing x": {"x": X * NAN, "y": Y},
    "missing y": {"x": X, "y": Y * NAN},
    "infinities": {"x": [1, INF, 3, 4, 5, 6], "y": [2, 4, -INF, 8, 10, 12]},
    "huge x": {"x": X * 1e300, "y": Y},
    "tiny x": {"x": X * 1e-300, "y": Y},
    "widest x": {"x": (X - 6.5) * 3e307, "y": Y},
    "huge y": {"x": X, "y": Y * 1e300},
    "tiny y": {"x": X, "y": Y * 1e-300},
    "large y": {"x": X, "y": Y * 1e138},
    "small y": {"x": X, "y": Y * 1e-138},
    "tiny x, large y": {"x": X * 1e-300, "y": Y * 1e138},
    "one outlier": {"x": [*X[:-1], 1e200], "y": Y},
    "large offsets": {"x": X + 1e15, "y": Y + 1e12},
}
