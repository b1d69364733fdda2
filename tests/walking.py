"""A seeded random walk over the window's real controls."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGraphicsView, QSlider

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.features.printing import quoted
from ridgelab.engine.lessons import read_lessons
from ridgelab.engine.tables.samples import RECIPES
from ridgelab.gui.panels.term_tree import PENALTY, TERM
from ridgelab.gui.widgets.column_picker import ColumnPicker, ExpressionChooser
from ridgelab.gui.widgets.controls import Chooser
from tests.driving import drag, settle, spin, type_into
from tests.support import plane

_TERMS = [
    "log({})",
    "poly({}, 5)",
    "1 / {}",
    "exp({})",
    "{} +",
    "{0} * {0}",
    "category({})",
    "nope",
    "smooth({})",
    "season({}, 7)",
    "exp(-{} / ?tau)",
    "filled({})",
    "{} > 1",
    "all",
]


def write_tables(folder):
    """Files to open along the way: small, large enough to be caught loading, and bad."""
    paths = []
    for rows in (30, 30_000):
        columns = plane(rows, 2) | {"kind": np.resize(["a", "b", "c"], rows)}
        columns["won"] = np.where(columns["x1"] + np.resize([-2, 0, 2, 1], rows) > 0, "yes", "no")
        lines = [list(columns), *zip(*columns.values(), strict=True)]
        paths.append(folder / f"{rows}.csv")
        paths[-1].write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return [*paths, folder / "absent.csv"]


def visible(parent, kind):
    return [widget for widget in parent.findChildren(kind) if widget.isVisible()]


def actions(window, random, paths):
    builder, stage, descent, bar = (
        window.builder,
        window.stage,
        window.descent,
        window.stage.lambda_bar,
    )

    sidebar, views, terms = window.sidebar, window.views, window.builder.terms

    def one_of(items):
        items = list(items)
        return items[random.integers(len(items))]

    def choose(chooser):
        count = chooser.count() - 1 if isinstance(chooser, ExpressionChooser) else chooser.count()
        if count:
            chooser.setCurrentIndex(int(random.integers(count)))
            chooser.activated.emit(chooser.currentIndex())

    def scribble(widget, most=4):
        size = widget.width(), widget.height()
        drag(widget, *random.uniform((0, 0), size, (random.integers(1, most + 1), 2)))

    def change_term():
        if count := terms.topLevelItemCount() - 1:
            terms.select(position := int(random.integers(count)))
            item = terms.entry(position)
            one_of(
                [
                    lambda: item.setCheckState(TERM, one_of([Qt.Checked, Qt.Unchecked])),
                    lambda: item.setText(PENALTY, one_of(["0", "1000", "-1", "x"])),
                    lambda: terms.intercept.setCheckState(TERM, one_of([Qt.Checked, Qt.Unchecked])),
                    terms.remove_selected,
                ]
            )()

    def build():
        builder.makers.ask(one_of([*builder.buttons, "power", "ratio", "surface", "saturation"]))
        while pickers := visible(window, ColumnPicker):
            picker = pickers[0]
            picker.list.itemClicked.emit(picker.list.item(random.integers(picker.list.count())))
            if picker.isVisible():
                picker.done.click()

    def type_term():
        name = quoted(one_of(window.store.experiment.table.by_name))
        type_into(builder.input, one_of(_TERMS).format(name))

    def poke(panel):
        """Whatever it holds: a plot, a slider, a list of choices or a tick."""
        moves = [
            *(partial(scribble, plot.viewport(), 2) for plot in visible(panel, QGraphicsView)),
            *(partial(scribble, slider) for slider in visible(panel, QSlider)),
            *(partial(choose, chooser) for chooser in visible(panel, Chooser)),
            *(box.click for box in visible(panel, QCheckBox)),
        ]
        if moves:
            one_of(moves)()

    def keep_rows():
        name = quoted(one_of(window.store.experiment.table.by_name))
        views.open("Data")
        type_into(views["Data"].condition, one_of(["", "", f"{name} > 0", f"{name} >"]))

    def poke_fold():
        fold = one_of(sidebar.folds)
        fold.unfold()
        poke(fold)

    choosers = [window.toolbar.target, *stage.main.findChildren(Chooser), descent.speed]
    buttons = [window.toolbar.play, descent.step, descent.reset, descent.finish, stage.pin]
    buttons += [sidebar.descent.watch, bar.auto, window.sample.redraw, views.maximise_button]
    buttons += [stage.verdict.remedy, builder.survivors, builder.fill]
    switches = [a for a in stage.main.menu.actions() if a.isCheckable()] + [terms.details_action]
    lesson = stage.lesson_bar
    return [
        (8, lambda: scribble(bar.slider)),
        (2, lambda: scribble(descent.alpha_slider)),
        (6, lambda: scribble(stage.plot.view.viewport())),
        (4, lambda: choose(one_of(choosers))),
        (7, poke_fold),
        (10, lambda: one_of(buttons).click()),
        (5, build),
        (3, lambda: builder.degree.setValue(int(random.integers(1, 16)))),
        (2, type_term),
        (4, change_term),
        (5, lambda: one_of([window.editing.undo, window.editing.redo]).trigger()),
        (5, lambda: views.open(one_of([*views.names, None]))),
        (5, lambda: poke(views)),
        (1, lambda: poke(builder.constants)),
        (1, keep_rows),
        (0.5, terms.clear_action.trigger),
        (4, lambda: one_of(switches).trigger()),
        (2, lambda: window.opening.open_path(one_of(paths))),
        (1, lambda: window.opening.open_sample(one_of(RECIPES))),
        (0.5, lambda: lesson.start(one_of(read_lessons()))),
        (1, lambda: lesson.isVisible() and one_of([lesson.next, lesson.close_button]).click()),
        (1, window.progress.cancel),
    ]


def walk(window, seed, count, paths):
    """Takes `count` actions, mostly without waiting for their results; gives unexpected errors."""
    random, errors = np.random.default_rng(seed), []
    window.opening.guard = lambda go_on: go_on()

    def note(message):
        if "unexpected" in message:
            errors.append(message)

    window.store.failed.connect(note)
    weights, moves = zip(*actions(window, random, paths), strict=True)
    for move in random.choice(len(moves), count, p=np.array(weights) / sum(weights)):
        moves[move]()
        spin(int(random.choice([0, 1, 10, 120], p=[0.4, 0.3, 0.22, 0.08])))
    window.store.failed.disconnect(note)
    return errors


def shown_and_fresh_fits(window):
    """The fit that the window ends on, once replayed in full, and the same experiment's afresh."""
    window.controller.pause()
    settle(window)
    window.controller.reset()
    settle(window)
    window.controller.finish()
    shown = settle(window)
    return shown, Analysis().fit(window.store.experiment)
