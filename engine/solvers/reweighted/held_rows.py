"""The basis on the rows, kept between passes. These losses read the rows at every step."""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from ridgelab.engine.arrays import Floats, Indices, triangular_factor
from ridgelab.engine.design.design import Design
from ridgelab.engine.design.grams import cholesky_factor
from ridgelab.engine.design.summary import Factor
from ridgelab.engine.features.expression import columns_of, evaluate
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.task import Result, Task, parallel_map

Blocks: TypeAlias = Iterator[tuple[slice, Floats]]
"""Each block of the basis, with its place among the rows."""

FEW_ROWS = 10_000
_READING_A_CELL, _STEPS_WORTH_THREADS = 20, 100_000_000
_MOST_CELLS_KEPT = 50_000_000
_CELLS_IN_CACHE = 100_000


class RowStore:
    """Each fold's blocks, shared by all the fits on one basis. Any thread may use it.

    Past a limit on memory, blocks are computed afresh for each pass.
    """

    def __init__(self, design: Design) -> None:
        self.design, self._room = design, _MOST_CELLS_KEPT
        self._kept: dict[int, tuple[Indices, list[Floats]]] = {}
        self._lock = threading.Lock()

    def blocks(self, rows: Indices, task: Task) -> Iterator[Floats]:
        """Each has a row for each column of the basis."""
        cells, kept = len(rows) * self.design.basis.size, self._kept.get(id(rows))
        if kept is None and cells <= self._room:
            kept = rows, list(self._computed(rows, task))  # Holding `rows` keeps its id unique.
            with self._lock:
                if self._kept.setdefault(id(rows), kept) is kept:
                    self._room -= cells
        return iter(kept[1]) if kept else self._computed(rows, task)

    def _computed(self, rows: Indices, task: Task) -> Iterator[Floats]:
        for piece, inputs in self.design.pieces(rows):
            task.check()
            block = np.empty((self.design.basis.size, len(piece)))
            with np.errstate(all="ignore"):
                self.design.basis.fill(inputs, block.T)
            yield block


class BasisRows:
    """The target, weights and basis of some rows. In each array the last axis is the rows."""

    def __init__(self, store: RowStore, pieces: Sequence[Indices]) -> None:
        design = store.design
        self.numbers = np.concatenate(pieces)
        """The rows' places in the table."""
        self.few = len(self.numbers) <= FEW_ROWS
        self._store = RowStore(design) if self.few else store
        self._pieces = [self.numbers] if self.few else pieces
        self._starts = [0, *itertools.accumulate(map(len, self._pieces))]
        self.size = design.basis.size
        inputs = design.table.inputs(columns_of(design.target), self.numbers)
        self.y = evaluate(design.target, inputs, len(self.numbers))
        self.weights = None if design.weights is None else design.weights[self.numbers]
        self.weight = float(len(self.y) if self.weights is None else self.weights.sum())
        counted = design.row_weights and design.row_weights.kind is Weighting.COUNTS
        self.counts = self.weights if counted else None

    def blocks(self, task: Task) -> Blocks:
        for number in range(len(self._pieces)):
            yield from self._blocks_of(number, task)

    def _blocks_of(self, number: int, task: Task) -> Blocks:
        start = self._starts[number]
        for block in self._store.blocks(self._pieces[number], task):
            task.check()
            yield slice(start, start + block.shape[1]), block
            start += block.shape[1]

    def by_piece(self, work: Callable[[Blocks], Result], task: Task, cost: int = 1) -> list[Result]:
        """`work` on each piece's blocks. It takes about `cost` multiplications for each cell."""
        steps = len(self.y) * self.size * (_READING_A_CELL + cost)
        return parallel_map(
            lambda number: work(self._blocks_of(number, task)),
            range(len(self._pieces)),
            worthwhile=len(self._pieces) > 1 and steps > _STEPS_WORTH_THREADS,
        )

    def at(self, curves: Floats, task: Task) -> Floats:
        """h for one curve, or a row of it for each of several."""
        h = np.empty((*curves.shape[:-1], len(self.y)))

        @np.errstate(all="ignore")
        def fill(blocks: Blocks) -> None:
            for place, block in blocks:
                np.matmul(curves, block, out=h[..., place])

        self.by_piece(fill, task)
        return h

    def in_cache(self, curves: Floats, task: Task) -> Iterator[tuple[slice, Floats]]:
        """`at`, a few rows at a time."""
        length = max(_CELLS_IN_CACHE * curves.shape[-1] // max(curves.size, 1), 64)
        for place, block in self.blocks(task):
            for start in range(0, block.shape[1], length):
                h = curves @ block[:, start : start + length]
                yield slice(place.start + start, place.start + start + h.shape[-1]), h

    def mean(self, of: Callable[[Floats, Floats], Floats], curves: Floats, task: Task) -> Floats:
        """For each curve, the weighted mean of a function of h and y."""
        total = np.zeros(curves.shape[:-1])
        for place, h in self.in_cache(curves, task):
            total += self.total(of(h, self.y[place]), place)
        return total / self.weight

    def total(self, values: Floats, place: slice = slice(None)) -> Floats:
        """The weighted sum over the rows."""
        total: Floats = (
            values.sum(axis=-1) if self.weights is None else values @ self.weights[place]
        )
        return total

    def weighted(self, values: Floats, place: slice = slice(None)) -> Floats:
        return values if self.weights is None else values * self.weights[place]

    def triangle(self, slopes: Floats, curvatures: Floats, task: Task) -> Floats:
        """R of the least-squares problem whose solution is Newton's move."""

        def parts(blocks: Blocks) -> Iterator[Floats]:
            for place, block in blocks:
                yield working_block(block, slopes[place], curvatures[place])

        @np.errstate(all="ignore")
        def gram(blocks: Blocks) -> Floats:
            return sum((part @ part.T for part in parts(blocks)), np.zeros((self.size + 1,) * 2))

        if len(self.y) > self.size:
            matrix = cholesky_factor(np.sum(self.by_piece(gram, task, self.size), axis=0))
            if matrix is not None:
                return matrix
        matrix = np.empty((0, self.size + 1))
        for part in parts(self.blocks(task)):
            matrix = triangular_factor(np.concatenate([matrix, part.T]))
        return matrix


def working_block(block: Floats, slopes: Floats, curvatures: Floats) -> Floats:
    """The basis and then the working residual, times the root of the working weight."""
    roots, part = np.sqrt(curvatures), np.empty((len(block) + 1, len(slopes)))
    np.multiply(block, roots, out=part[:-1])
    np.divide(slopes, -roots, out=part[-1])
    return part


def working_factor(triangle: Floats, curve: Floats, rows: Factor) -> Factor:
    """The summary of the rows about `curve`: its target is the curve plus Newton's move."""
    matrix = triangle * np.sign(triangle[0, 0])
    matrix[:, -1] += matrix[:, :-1] @ curve
    return Factor(matrix, float(matrix[0, 0] ** 2), rows.count, 0.0, rows.rows, rows.extents)
