"""Shares rows out at random: into folds, or into a test set."""

import numpy as np

from ridgelab.engine.arrays import Floats, Indices

_SHUFFLE_PERIOD = 50_021


def shuffled_folds(count: int, folds: int, seed: int) -> list[Indices]:
    # A long table repeats one shuffle: that is as fair, and far cheaper than shuffling it all.
    period = min(count, _SHUFFLE_PERIOD // folds * folds)
    order = np.random.default_rng(seed).permutation(period)
    pieces = [np.sort(order[fold::folds]) for fold in range(folds)]
    if period == count:
        return pieces
    starts = np.arange(0, count, period)[:, None]
    repeated = ((starts + piece).ravel() for piece in pieces)
    return [places[: places.searchsorted(count)] for places in repeated]


class Bundles:
    """Rows that must stay together, as copies and groups must, each bundle within one class."""

    def __init__(self, count: int, labels: np.ndarray | None, classes: Floats | None) -> None:
        """Rows with one label make a bundle. With no labels, each row is its own."""
        self._of_row = firsts = np.arange(count)
        if labels is not None:
            _, firsts, self._of_row = np.unique(labels, return_index=True, return_inverse=True)
        self.count = len(firsts)
        self._sizes = np.bincount(self._of_row)
        self._classes = [np.arange(self.count)]
        if classes is not None:
            own = np.nan_to_num(classes[firsts], nan=np.inf)
            self._classes = [np.flatnonzero(own == value) for value in np.unique(own)]

    def folds(self, count: int, seed: int) -> list[Indices]:
        """Of like size, each with the classes in proportion."""
        random = np.random.default_rng(seed)
        shuffled = (random.permutation(members) for members in self._classes)
        # Taking turns from the largest bundle down keeps the folds even.
        order = np.concatenate([s[np.argsort(-self._sizes[s], kind="stable")] for s in shuffled])
        numbers = np.empty(self.count, np.int16)
        numbers[order] = np.arange(self.count) % count
        of_row = numbers[self._of_row]
        return np.split(np.argsort(of_row, kind="stable"), np.bincount(of_row).cumsum()[:-1])

    def share(self, fraction: float, random: np.random.Generator) -> Indices:
        """The rows of about this share of each class's bundles, and of at least one bundle."""
        drawn, seen, taken = np.zeros(self.count, dtype=bool), 0, 0
        for members in self._classes:
            seen += len(members)
            wanted = max(round(fraction * seen), int(seen == self.count)) - taken
            drawn[random.permutation(members)[len(members) - wanted :]] = True
            taken += wanted
        return np.flatnonzero(drawn[self._of_row])
