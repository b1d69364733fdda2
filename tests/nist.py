"""Reads NIST's linear regression sets."""

import re
from types import SimpleNamespace

import numpy as np

NIST_SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
NIST_SETS += [f"Wampler{number}" for number in range(1, 6)]


def read_nist(reference, name):
    text = (reference / "nist" / f"{name}.dat").read_text()
    certified, errors = np.array(re.findall(r"^ +B\d+ +(\S+) +(\S+)", text, re.M), float).T
    y, *inputs = np.loadtxt(text.splitlines()[60:]).T
    intercept = not name.startswith("NoInt")
    columns = {f"x{number}": values for number, values in enumerate(inputs, 1)}
    powers = range(1, len(certified) + 1 - intercept)
    several = len(inputs) > 1
    return SimpleNamespace(
        columns=columns | {"y": y},
        features=", ".join(columns if several else (f"x1^{power}" for power in powers)),
        terms=np.column_stack(inputs if several else [inputs[0] ** power for power in powers]),
        intercept=intercept,
        certified=certified,
        errors=errors,
    )


def correct_digits(found, certified):
    """Of the worst coefficient."""
    return float(np.clip(-np.log10(np.abs(np.array(found) / certified - 1).max() + 1e-300), 0, 15))
