"""Random experiments that use every field, and a comparison that looks inside tables."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.figure_settings import AxisSettings, FigureSettings
from ridgelab.engine.model.weights import Weighting
from ridgelab.engine.solvers.methods import Method
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.source import Sample, Source
from ridgelab.engine.tables.table import Column, Kind, Table

TEXTS = ["", "a", "Lot Area", "面积", "=1+1", '"\\\n', "<b>", "../x", "\x00", "\udc80", "😀"]
NUMBERS = [0.0, -0.0, np.nan, np.inf, -np.inf, 5e-324, 1.7e308, 0.1, 1 / 3]


def contents(value):
    """Equal for two experiments just when they hold the same types, settings and bits."""
    if is_dataclass(value):
        return type(value), {
            f.name: contents(getattr(value, f.name)) for f in fields(value) if f.init
        }
    if isinstance(value, np.ndarray):
        return value.dtype, value.tobytes()
    return [*map(contents, value)] if isinstance(value, tuple) else (type(value), value)


def random_experiment(seed):
    random = np.random.default_rng(seed)

    def one(*choices):
        return choices[random.integers(len(choices))]

    def text():
        return one(*TEXTS) + one(*TEXTS)

    def some(make):
        return tuple(make() for _ in range(random.integers(3)))

    def column(name, rows):
        kind, levels = one(*Kind), tuple(sorted({text(), *some(text)}))
        if kind is Kind.TEXT:
            codes = random.choice([np.nan, *range(len(levels))], rows)
            return Column(name, codes, kind, levels, some(text), text())
        values = random.choice([*NUMBERS, *random.normal(size=9)], 2 * rows)
        return Column(name, values[::2], kind, (), some(text), text())

    def table():
        rows = random.integers(1, 30)
        columns = tuple(column(f"{text()}{at}", rows) for at in range(random.integers(1, 5)))
        columns += (column("x", rows), column("y", rows))
        pairs = some(lambda: (text(), text()))
        options = ReadOptions(one(None, ";"), text(), one(None, 0), types=pairs, found=pairs[::-1])
        source = Source(text(), options)
        origin = one(None, source, Sample("wave", int(rows), random.random(), seed))
        excluded = one(None, random.random(rows) < 0.3)
        return Table(text(), columns, origin, some(text), excluded, one(True, False))

    def experiment(data, pins=()):
        split = Split(
            one(*Scheme), one(None, 5), one(None, text()), one(0, 2**70), random.random(), text()
        )
        return Experiment(
            data,
            text(),
            some(lambda: Feature(text(), one(True, False), one(True, False))),
            lam=one(0.0, 1e300, random.random(), *LambdaRule),
            l1=one(0.0, random.random()),
            loss=one(None, "huber"),
            positive=one(None, text()),
            ignore=some(text),
            where=one(None, text()),
            starts=some(lambda: (text(), random.normal())),
            held=some(lambda: (text(), random.normal())),
            scaling=one(*Scaling),
            intercept=one(True, False),
            weights=one(None, text()),
            weighting=one(*Weighting),
            penalties=some(lambda: (text(), one(0.0, random.random()))),
            method=one(*Method),
            alpha=one(None, random.random()),
            steps=one(0, 10**9),
            split=replace(split, order_by=one(None, text()), true_trains=one(True, False)),
            x_axis=one(None, text()),
            log_x=one(None, True, False),
            figure=FigureSettings(text(), AxisSettings(text(), random.random(), one(None, 2.0))),
            pins=pins,
            name=text(),
        )

    main = table()
    edited = replace(main, columns=(*main.columns[1:], column("new", main.row_count)))
    return experiment(main, some(lambda: experiment(one(main, edited, table()))))
