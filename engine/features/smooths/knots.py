"""Where a curve's knots go, and along which ruler its roughness is measured."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.arrays import Floats, Mask
from ridgelab.engine.features.cubics import through
from ridgelab.engine.features.expression import Binary, Call, Expression, Number
from ridgelab.engine.features.terms import shifted

_FEWEST_KNOTS, _MOST_KNOTS = 12, 40
_VALUES_A_KNOT = 3
_UNEVEN = 0.25
_MOST_CONTRAST = 3.7


@dataclass(frozen=True, eq=False)
class Ruler:
    argument: Expression
    values: Floats
    """The argument on the sampled rows."""
    knots: Floats
    periodic: bool = False
    longest: float = np.inf
    """A gap in the data counts as no longer than this, so that slopes do not carry across it."""

    @functools.cached_property
    def distinct(self) -> Floats:
        return np.unique(self.values)

    @functools.cached_property
    def widths(self) -> Floats:
        """Of the pieces, as roughness sees them. They add up to 1."""
        widths = np.diff(self.knots)
        if self.longest < np.inf:
            empty = np.diff(self.distinct.searchsorted(self.knots)) == 1
            widths = np.where(empty, np.minimum(widths, self.longest), widths)
        shares: Floats = widths / widths.sum()
        return shares

    @functools.cached_property
    def pieces(self) -> Floats:
        return through(self.widths, self.periodic)

    def split(self, crowded: Mask) -> "Ruler":
        """With a knot on a value near the middle of each crowded piece that has one."""
        starts, widths = self.knots[:-1][crowded], np.diff(self.knots)[crowded]
        nearest = _nearest(self.distinct, starts + widths / 2)
        central = np.abs((nearest - starts) / widths - 0.5) < 0.3
        return replace(self, knots=np.union1d(self.knots, nearest[central]))


def rulers_for(argument: Expression, values: Floats) -> list[Ruler]:
    """Those worth trying, the safest first. The target plays no part."""
    distinct = np.unique(values)
    rulers = _with_and_without_gaps(argument, values, distinct)
    if offset := _evening_offset(distinct):
        # Below the data the logarithm would plunge, and then be undefined.
        moved = Call("max", (shifted(argument, distinct[0] - offset), Number(offset / 2)))
        logged = Call("log", (Binary("/", moved, Number(offset)),))
        logs = np.log(np.maximum(values - (distinct[0] - offset), offset / 2) / offset)
        rulers = [_with_and_without_gaps(logged, logs, np.unique(logs))[0], *rulers]
    return rulers


def periodic_ruler(argument: Expression, values: Floats, period: float) -> Ruler:
    phases = np.mod(values, period)
    distinct, least = np.unique(phases), period / 100
    # The first of a month falls on slightly different phases from year to year.
    clusters = distinct[np.diff(distinct, prepend=-np.inf) > least]
    tight = np.minimum(np.diff(distinct), least).sum() < 2 * least * len(clusters)
    few = tight and len(clusters) <= min(_MOST_KNOTS, len(values) / 2)
    knots = clusters if few else _spread(distinct, len(values))
    knots = _apart(np.append(knots, distinct[0] + period), least)
    return Ruler(argument, phases, knots, periodic=True)


def _with_and_without_gaps(argument: Expression, values: Floats, distinct: Floats) -> list[Ruler]:
    knots = _spread(distinct, len(values))
    by_rank = distinct[np.linspace(0, len(distinct) - 1, len(knots)).round().astype(int)]
    longest = float(np.median(np.diff(by_rank))) * max(3.5, len(knots) / 6)
    gaps = np.flatnonzero(np.diff(distinct) > longest)
    edges = np.union1d(distinct[gaps], distinct[gaps + 1])
    covered = np.minimum(np.diff(distinct), longest).sum()
    least = covered / (8 * len(knots))
    if not len(gaps):
        return [Ruler(argument, values, _apart(knots, least))]
    clear = np.abs(_nearest(edges, knots) - knots) > least
    clear[[0, -1]] = True
    knots = np.union1d(_apart(knots[clear], least), edges)
    # With the gaps at their full length, a slope between close knots would carry right across.
    return [
        Ruler(argument, values, knots, longest=longest),
        Ruler(argument, values, _apart(knots, np.diff(distinct).max() / 20)),
    ]


def _spread(distinct: Floats, rows: int) -> Floats:
    """Knots on the values: mostly by rank, and partly by distance so that thin tails get some."""
    count = int(np.clip(len(distinct) // _VALUES_A_KNOT, _FEWEST_KNOTS, _MOST_KNOTS))
    count = min(count, max(2 * rows // 3, 3))
    if len(distinct) <= count:
        return distinct
    steps = np.diff(distinct)
    steps = np.minimum(steps / steps.sum(), 1 / count)
    places = np.append(0.0, np.cumsum(2 / len(steps) + steps / steps.sum()))
    chosen = _nearest(places, np.linspace(0, places[-1], count))
    return distinct[np.unique(places.searchsorted(chosen))]


def _apart(knots: Floats, least: float) -> Floats:
    """Without knots so close that noise between them would be a steep slope. The ends stay."""
    kept = knots.tolist()
    while len(kept) > 2:
        widths = np.diff(kept)
        # A short piece is harmless beside another as short: it is the long ones that swing.
        beside = np.minimum(np.append(widths[1], widths[:-1]), np.append(widths[1:], widths[-2]))
        slack = widths / np.maximum(least, beside / _MOST_CONTRAST)
        piece = int(slack.round(6).argmin())
        if slack[piece] >= 1:
            break
        del kept[min(piece + 1, len(kept) - 2)]
    return np.array(kept)


def _nearest(ordered: Floats, wanted: Floats) -> Floats:
    # Evenly spaced values tie; the slight bias breaks ties alike in any units.
    return ordered[(ordered[:-1] + 0.501 * np.diff(ordered)).searchsorted(wanted)]


def _evening_offset(distinct: Floats) -> float:
    """The c for which log(x − lowest + c) spreads the values evenly, if x itself does not."""
    if len(distinct) < 4:
        return 0.0
    ranks = np.linspace(0, 1, min(len(distinct), 101))
    above = distinct[(ranks * (len(distinct) - 1) + 0.501).astype(int)] - distinct[0]
    if (ranks - above / above[-1]).max() < _UNEVEN:
        return 0.0
    offsets = above[1] * 10 ** np.arange(-1, 3, 0.05)
    logs = np.log1p(above / offsets[:, None])
    offset = float(offsets[np.square(logs / logs[:, -1:] - ranks).sum(axis=1).argmin()])
    return offset if offset > 1e-9 * abs(distinct[0]) else 0.0
