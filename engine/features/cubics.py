"""Piecewise cubics. A piece is a + r·(b + r·(c + r·d)), where r runs from 0 to 1 between knots."""

from typing import Any

import numpy as np

from ridgelab.engine.arrays import Floats, Indices


def locate(knots: Floats, values: Any, periodic: bool) -> tuple[Indices, Floats]:
    """Each value's piece and its r. Past the ends it stays at them, or wraps if periodic."""
    if periodic:
        values = knots[0] + np.mod(values - knots[0], knots[-1] - knots[0])
    place = np.interp(values, knots, np.arange(len(knots), dtype=float))
    piece = np.fmin(place, len(knots) - 2).astype(np.intp)
    return piece, place - piece


def cubic_values(knots: Floats, pieces: Floats, values: Any, periodic: bool) -> Any:
    """`pieces` has a row of a, b, c, d for each piece. A third axis gives several curves."""
    piece, along = locate(knots, values, periodic)
    if pieces.ndim > 2:
        along = along[..., None]
    total = pieces[piece, 3]
    for power in (2, 1, 0):
        total *= along
        total += pieces[piece, power]
    return total


def through(widths: Floats, periodic: bool) -> Floats:
    """The pieces of the cubic splines that are 1 at one knot and 0 at the others."""
    count = len(widths)
    values = np.eye(count if periodic else count + 1)
    left, right = values[:count], np.roll(values, -1, axis=0)[:count]
    rises = right - left
    slopes = rises / widths[:, None]
    # The usual equations for the second derivatives, which make the slope continuous.
    system, bends = np.zeros_like(values), np.zeros_like(values)
    for knot in range(0 if periodic else 1, count):
        before, after = widths[knot - 1], widths[knot]
        system[knot, knot - 1] += before
        system[knot, knot] += 2 * (before + after)
        system[knot, (knot + 1) % len(values)] += after
        bends[knot] = 6 * (slopes[knot] - slopes[knot - 1])
    if not periodic:
        system[0] = _end_condition(widths)
        system[-1] = _end_condition(widths[::-1])[::-1]
    second = np.linalg.solve(system, bends)
    squares = np.square(widths)[:, None]
    start, end = second[:count] * squares, np.roll(second, -1, axis=0)[:count] * squares
    return np.stack([left, rises - start / 3 - end / 6, start / 2, (end - start) / 6], axis=1)


def _end_condition(widths: Floats) -> Floats:
    """Not-a-knot, which keeps full accuracy; but over a long last piece that would swing."""
    row = np.zeros(len(widths) + 1)
    if len(widths) > 4 and widths[0] < 1.5 * widths[1]:
        row[:3] = widths[1], -widths[0] - widths[1], widths[0]
    else:
        row[0] = widths[0]
    return row


def levelling_off(knots: Floats, pieces: Floats) -> tuple[Floats, Floats]:
    """With one more piece at each end, half as wide as its neighbour, in which the slope dies."""
    first, last = pieces[0], pieces[-1]
    entering, leaving = first[1] / 2, (last[1] + 2 * last[2] + 3 * last[3]) / 2
    nothing = np.zeros_like(entering)
    before = [first[0] - entering / 2, nothing, entering / 2, nothing]
    after = [last.sum(axis=0), leaving, -leaving / 2, nothing]
    wider = np.concatenate(
        [knots[:1] - np.diff(knots[:2]) / 2, knots, knots[-1:] + np.diff(knots[-2:]) / 2]
    )
    return wider, np.concatenate([[before], pieces, [after]])


def cubic_gram(
    pieces: Floats, piece: Indices, along: Floats, target: Floats, weights: Floats | None
) -> Floats:
    """The Gram matrix of [1 | curves | target], from a few sums over each piece's rows."""
    count = len(pieces)
    sums, with_target = np.empty((count, 7)), np.empty((count, 4))
    power = np.ones(len(along)) if weights is None else weights.copy()
    for degree in range(7):
        sums[:, degree] = np.bincount(piece, power, count)
        if degree < 4:
            with_target[:, degree] = np.bincount(piece, power * target, count)
        power *= along
    constant = np.zeros((count, 4, 1))
    constant[:, 0] = 1.0
    curves = np.concatenate([constant, pieces], axis=2)
    products = sums[:, np.add.outer(np.arange(4), np.arange(4))]
    flat = curves.reshape(4 * count, -1)
    gram = np.empty((flat.shape[1] + 1,) * 2)
    gram[:-1, :-1] = flat.T @ (products @ curves).reshape(flat.shape)
    gram[-1, :-1] = gram[:-1, -1] = with_target.ravel() @ flat
    gram[-1, -1] = target @ (target if weights is None else weights * target)
    return gram
