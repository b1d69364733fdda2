"""A seeded random walk over the window's real controls."""

import numpy as np
from PySide6.QtCore import Qt

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.lessons import read_lessons
from ridgelab.engine.tables.samples import RECIPES
from ridgelab.gui.panels.term_list import PENALTY, TERM
from tests.driving import click, drag, settle, spin, type_into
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
]


def write_tables(folder):
    """Files to open along the way: small, large enough to be caught loading, and bad."""
    paths = []
    for rows in (30, 30_000):
        columns = plane(rows, 2) | {"kind": np.resize(["a", "b", "c"], rows)}
        lines = [list(columns), *zip(*columns.values(), strict=True)]
        paths.append(folder / f"{rows}.csv")
        paths[-1].write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return [*paths, folder / "absent.csv"]


def actions(window, random, paths):
    builder, stage, descent, bar = (
        window.builder,
        window.stage,
        window.descent,
        window.stage.lambda_bar,
    )

    def one_of(items):
        items = list(items)
        return items[random.integers(len(items))]

    def choose(chooser):
        if chooser.count():
            chooser.setCurrentIndex(int(random.integers(chooser.count())))
            chooser.activated.emit(chooser.currentIndex())

    def scribble(widget, most=4):
        size = widget.width(), widget.height()
        drag(widget, *random.uniform((0, 0), size, (random.integers(1, most + 1), 2)))

    def change_term():
        if count := builder.terms.topLevelItemCount():
            builder.terms.select(position := int(random.integers(count)))
            item = builder.terms.topLevelItem(position)
            one_of(
                [
                    lambda: item.setCheckState(TERM, one_of([Qt.Checked, Qt.Unchecked])),
                    lambda: item.setText(PENALTY, one_of(["0", "1000", "-1", "x"])),
                    builder.remove_button.click,
                ]
            )()

    def poke_tab():
        plots = window.tabs.currentWidget().findChildren(type(stage.plot.view))
        if plots := [plot for plot in plots if plot.isVisible()]:
            scribble(one_of(plots).viewport(), 2)

    def validation():
        click(bar.folds)
        choose(one_of([bar.dialog.scheme, bar.dialog.test]))
        bar.dialog.group.hidePopup()
        bar.dialog.close()

    choosers = [
        window.data.target,
        window.data.weights,
        builder.first,
        builder.second,
        stage.x_axis,
    ]
    choosers += [window.settings.scaling, descent.method, descent.speed]
    buttons = [descent.play, descent.step, descent.reset, descent.finish, descent.watch, stage.pin]
    buttons += [bar.auto, bar.one_se, window.data.sample.redraw, *stage.tools.values()]
    buttons += [
        window.settings.intercept,
        window.cost_tab.race_button,
        window.views["Pins"].restore,
    ]
    lesson = stage.lesson_bar
    return [
        (8, lambda: scribble(bar.slider)),
        (2, lambda: scribble(descent.alpha_slider)),
        (6, lambda: scribble(stage.plot.view.viewport())),
        (1, lambda: scribble(window.cost_tab.scrubber)),
        (9, lambda: choose(one_of(choosers))),
        (12, lambda: one_of(buttons).click()),
        (5, lambda: click(one_of(builder.buttons.values()))),
        (3, lambda: builder.degree.setValue(int(random.integers(1, 16)))),
        (2, lambda: type_into(builder.input, one_of(_TERMS).format(builder.first.currentText()))),
        (4, change_term),
        (5, lambda: one_of([window.editing.undo, window.editing.redo]).trigger()),
        (5, lambda: window.tabs.setCurrentIndex(int(random.integers(window.tabs.count())))),
        (3, poke_tab),
        (2, lambda: one_of(stage.overlay_actions.values()).trigger()),
        (2, validation),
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
