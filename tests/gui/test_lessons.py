"""Each lesson runs in the window, and what it says is true in numbers and large on the screen."""

import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog
from pytest import approx

from ridgelab.engine.lessons import read_lesson_file, read_lessons
from ridgelab.engine.solvers.descent import Status
from ridgelab.engine.task import Task
from ridgelab.gui.controller import Mode
from tests.driving import click, drawn, menu_action, settle, type_into, wait_until

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/lessons.md").read_text("utf-8")


def walk(window, count):
    """From the step on screen. It stays on the last."""
    bar, seen = window.stage.lesson_bar, []
    for index in range(count):
        if index:
            click(bar.next)
        fit, store, staging = settle(window), window.store, bar.step.staging
        assert bar.text.text() == staging.text
        assert all(window.areas.landmarks[name].isVisible() for name in staging.highlight)
        assert window.views.current == (staging.tab or None)
        assert not window.stage.banner.isVisible()
        seen.append(
            SimpleNamespace(
                fit=fit,
                text=staging.text,
                hypothesis=bar.hypothesis.text,
                formula=window.sidebar.cost.formula.accessibleDescription(),
                x=drawn(window)[0],
                y=drawn(window)[1],
                in_view=window.stage.plot.spans,
                error=store.assessment.score.error**0.5,
                verdict=store.assessment.judgement.kind,
                spread=window.stage.main.sample_layer.spread,
            )
        )
    return seen


def steps_of(window, number):
    lesson = read_lessons()[number - 1]
    menu_action(window, f"{number}. {lesson.title}").trigger()
    return walk(window, len(lesson.steps))


def columns(step):
    return [column.values for column in step.fit.design.table.columns]


def h(step, **inputs):
    count = len(next(iter(inputs.values())))
    return step.fit.model.at(step.fit.design.basis.at(inputs, count))


def height(step):
    return np.ptp(step.in_view.y)


def test_the_built_in_file_keeps_a_teachers_rules_and_each_step_ends_with_a_way_on(window):
    path = ROOT / "resources/assets/lessons.toml"
    lessons = read_lesson_file(path, window.teaching.names, Task())
    for number, lesson in enumerate(lessons, 1):
        assert f"| {number}. {lesson.title} |" in MANUAL
        for step in lesson.steps:
            last_sentence = step.staging.text.rsplit(". ", 1)[-1]
            assert re.search("Next|Drag|Press|Type|Scroll|Double-click", last_sentence)


def test_area_beats_frontage_and_depth(window):
    separate, area = steps_of(window, 1)
    assert separate.hypothesis.startswith("h = θ₀ + θ₁x₁ + θ₂x₂,   where x₁ = frontage, x₂ = depth")
    assert (separate.verdict, area.verdict) == ("underfit", "good")
    assert area.error < separate.error / 2
    type_into(window.builder.input, "frontage / depth")
    settle(window)
    assert window.store.assessment.score.rmse > 0.98 * area.error
    assert "θ₂x₂" in window.stage.lesson_bar.hypothesis.text


def test_the_parabola_comes_down_and_the_root_never_does(window):
    line, parabola, cubic, root = steps_of(window, 2)
    size, price = columns(line)
    too_high = h(line, size=size) - price
    assert min(too_high[0], too_high[-1]) > 0 > too_high[6:14].mean()
    across = np.linspace(*parabola.in_view.x)
    curve = h(parabola, size=across)
    assert parabola.in_view.y[0] < curve[-1] < curve.max() - height(parabola) / 3
    assert (np.diff(h(cubic, size=across[35:]), 2) > 0).all()
    assert [term.name for term in root.fit.design.terms] == ["size", "sqrt(size)"]
    assert (root.fit.coefficients > 0).all()
    click(window.stage.lesson_bar.back)
    window.store.edit("Untick size³", features=settle(window).experiment.features[:2])
    settle(window)
    assert window.stage.plot.spans == parabola.in_view


def test_powers_need_scaling_and_the_race_takes_some_ten_seconds(window):
    explodes, crawls, arrives, _ = steps_of(window, 3)
    assert (explodes.fit.run.status, explodes.fit.run.step) == (Status.DIVERGED, 1)
    assert (crawls.fit.run.status, crawls.fit.run.step) == (Status.STOPPED, 20_000)
    assert np.abs(crawls.y - arrives.y).max() > height(crawls) / 3
    assert "scaled" in arrives.hypothesis and "scaled" not in crawls.hypothesis
    assert arrives.fit.run.status is Status.CONVERGED
    view = window.views["Race"]
    race = view.race
    assert (race.unscaled.run.status, race.scaled.run.status) == (Status.STOPPED, Status.CONVERGED)
    assert race.pace.seconds_to(race.last_step) == approx(10, abs=1)
    click(window.toolbar.play)
    wait_until(lambda: 0 < view.step < race.last_step)
    assert view.isVisible() and view.race is race
    click(window.stage.lesson_bar.next)
    assert window.controller.mode is Mode.LIVE


def test_heavy_penalties_turn_a_wiggly_quartic_into_a_quadratic(window):
    quartic, penalised, _ = steps_of(window, 4)
    assert (quartic.verdict, penalised.verdict) == ("overfit", "good")
    assert np.count_nonzero(np.diff(np.sign(np.diff(quartic.y)))) == 3
    assert np.abs(quartic.y - penalised.y).max() > height(quartic) / 6
    assert penalised.error < quartic.error / 2
    assert penalised.y == approx(np.polyval(np.polyfit(*columns(penalised), 2), penalised.x), 1e-4)
    assert penalised.formula.endswith(" + (λ/2m)·Σ p·θ²") and "(λ/2m)·Σ p·θ²" in penalised.text
    assert "1000·θ₃² + 1000·θ₄²" in penalised.text
    assert penalised.fit.penalty_cost == approx(1000 * np.sum(penalised.fit.theta[3:] ** 2))


def test_a_hundred_features_fail_on_new_rows_until_they_shrink(window):
    free, shrunk, flat = steps_of(window, 5)
    assert [step.verdict for step in (free, shrunk, flat)] == ["overfit", "good", "underfit"]
    assert (free.fit.train.rows, free.fit.test.rows) == (110, 110)
    assert free.hypothesis.startswith("h = θ₀ + θ₁x₁ + θ₂x₂ + … + θ₁₀₀x₁₀₀")
    assert free.in_view == shrunk.in_view
    width = np.ptp(free.in_view.x)
    assert free.fit.train.rmse < width / 100 and free.fit.test.rmse > width / 8
    assert shrunk.fit.test.rmse < free.fit.test.rmse / 3 and shrunk.error < free.error / 2
    assert np.abs(flat.fit.theta[1:]).max() < 0.02
    assert flat.fit.theta[0] == approx(columns(flat)[-1][flat.fit.design.partition.fitted].mean())


def test_lambda_trades_variance_for_bias(window):
    wild, smooth, flat = steps_of(window, 6)
    assert wild.spread.variance > 5 * smooth.spread.variance > 25 * flat.spread.variance
    assert flat.spread.squared_bias > 50 * smooth.spread.squared_bias
    assert [step.verdict for step in (wild, smooth, flat)] == ["overfit", "good", "underfit"]
    assert flat.y == approx(flat.fit.theta[0], abs=1e-3)


def test_alpha_too_small_right_and_too_large(window):
    small, right, large = steps_of(window, 7)
    first_cost = np.mean(columns(small)[-1] ** 2) / 2
    assert small.fit.run.step == 40 and small.fit.cost == approx(first_cost / 2, rel=0.15)
    assert right.fit.converged and right.verdict == "good"
    assert large.fit.run.status is Status.DIVERGED and large.fit.cost > 5 * first_cost


def test_a_smooth_has_no_wild_ends(window):
    stiff, wild, smooth = steps_of(window, 8)

    def miss(step):
        return np.abs(step.y - 10 / (1 + step.x**2))

    assert stiff.y.max() < 8 and min(wild.y.max(), smooth.y.max()) > 9
    assert min(miss(wild)[wild.x < -4].max(), miss(wild)[wild.x > 4].max()) > height(wild) / 8
    assert miss(smooth)[abs(smooth.x) > 4].max() < height(smooth) / 30
    assert np.abs(h(smooth, x=np.array(smooth.in_view.x))).max() < 1
    assert stiff.verdict == "underfit" and wild.verdict in ("overfit", "unstable")
    assert smooth.verdict == "good"


def test_the_lasso_chooses_and_ridge_does_not(window):
    ridge, lasso = steps_of(window, 9)
    assert ridge.fit.theta.all()
    assert np.count_nonzero(lasso.fit.theta) < 20 and lasso.fit.theta[1:4].all()
    assert lasso.error / ridge.error == approx(2 / 3, abs=0.05)
    assert lasso.fit.test.rmse < 0.7 * ridge.fit.test.rmse
    assert (ridge.verdict, lasso.verdict) == ("good", "good")


def test_lambda_tames_a_boundary(window):
    straight, contorted, oval = steps_of(window, 10)
    heat, minutes = np.meshgrid(np.linspace(*oval.in_view.x), np.linspace(*oval.in_view.y))

    def most_crossings(step):
        good = h(step, heat=heat.ravel(), minutes=minutes.ravel()).reshape(heat.shape) > 0.5
        return max(np.diff(good, axis=axis).sum(axis=axis).max() for axis in (0, 1))

    assert straight.fit.design.inputs == ("homework", "midterm") and len(straight.fit.theta) == 3
    assert most_crossings(oval) == 2
    assert most_crossings(contorted) >= 4 and len(contorted.fit.design.terms) == 27
    assert contorted.fit.converged and oval.error < contorted.error / 2
    assert [step.verdict for step in (straight, contorted, oval)] == ["good", "overfit", "good"]
    click(window.stage.lesson_bar.next)
    assert window.store.shelved is None


def test_leaving_brings_the_users_own_work_history_and_window_back(window):
    type_into(window.builder.input, "sqrt(size)")
    window.views.open("Residuals")
    window.sidebar.validation.unfold()

    def state():
        parts = [part.isVisible() for part in window.areas.parts.values()]
        folds = [fold.header.isChecked() for fold in window.sidebar.folds]
        return settle(window).experiment, window.store.overlays, window.views.current, parts, folds

    own, bar = state(), window.stage.lesson_bar
    steps_of(window, 4)
    assert not window.toolbar.play.isVisible() and not window.builder.input.isVisible()
    click(bar.everything)
    assert window.toolbar.play.isVisible() and window.builder.input.isVisible()
    assert bar.next.text() == "Next lesson: A hundred features"
    for key, title in [
        (Qt.Key.Key_PageUp, "Penalise two terms: 2 of 3"),
        (Qt.Key.Key_PageDown, "Penalise two terms: 3 of 3"),
        (Qt.Key.Key_PageDown, "A hundred features: 1 of 3"),
        (Qt.Key.Key_PageUp, "A hundred features: 1 of 3"),
    ]:
        QTest.keyClick(window.stage.lambda_bar.slider, key)
        assert bar.title.text() == title
    click(bar.close_button)
    assert state() == own
    window.store.undo()
    assert len(settle(window).experiment.features) == 1


def test_the_users_pin_lasts_through_a_lesson_and_a_steps_own_does_not(window):
    bar = window.stage.lesson_bar
    bar.start(read_lessons()[3])
    click(bar.next)
    settle(window)
    menu_action(window, "Pin this fit").trigger()
    assert [pin.name for pin in settle(window).experiment.pins] == ["the quartic", None]
    click(bar.next)
    assert [pin.name for pin in settle(window).experiment.pins] == [None]
    bar.leave()
    assert not settle(window).experiment.pins


def open_lesson(window, monkeypatch, path, text):
    shutil.copy(ROOT / "docs/examples/houses.csv", path.parent)
    path.write_text(text, "utf-8")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(path), ""))
    menu_action(window, "Open a lesson file…").trigger()
    settle(window)


def test_the_manuals_example(window, monkeypatch, tmp_path):
    (example,) = re.findall("```toml\n(.*?)```", MANUAL, re.DOTALL)
    open_lesson(window, monkeypatch, tmp_path / "prices.toml", example)
    line, powers, better = walk(window, 3)
    assert line.fit.design.table.name == "houses.csv"
    assert powers.error > line.error > 2 * better.error
    menu_action(window, "What is a house worth?").trigger()
    assert settle(window).experiment == line.fit.experiment


def test_any_view_can_follow_any_model(window, monkeypatch, tmp_path):
    """A step's view opens while the fit of the step before is still on screen."""
    steps = [
        f'[[lesson.step]]\ntext = "."\nsample = "{sample}"\ntab = "{tab}"\n'
        for sample, tab in [
            ("exams", "Classes"),
            ("wave", "Residuals"),
            ("plots", "Surface"),
            ("wave", "Degree × λ"),
            ("plots", "What matters"),
        ]
    ]
    text = '[[lesson]]\ntitle = "Views"\n' + "".join(steps)
    open_lesson(window, monkeypatch, tmp_path / "views.toml", text)
    walk(window, len(steps))


def test_the_manual_lists_what_the_window_offers(window):
    for key in ("parts", "highlight", "show"):
        for name in {*window.teaching.names[key]} - {"lessons"}:
            assert re.search(rf"[` ]{name}[` ]", MANUAL), name


def test_a_teachers_text_stays_text_and_a_bad_file_changes_nothing(window, monkeypatch, tmp_path):
    bar, path = window.stage.lesson_bar, tmp_path / "R&D.toml"
    markup = "<img src=x> R&D"
    text = f'[[lesson]]\ntitle = "{markup}"\nsample = "wave"\n[[lesson.step]]\ntext = "{markup}"\n'
    open_lesson(window, monkeypatch, path, 2 * text)
    assert bar.text.text() == markup and bar.next.text() == "Next lesson: <img src=x> R&&D"
    assert {bar.text.textFormat(), bar.title.textFormat()} == {Qt.TextFormat.PlainText}
    before, messages = window.store.experiment, []
    window.store.failed.connect(messages.append)
    open_lesson(window, monkeypatch, path, text + 'tab = "Residual"')
    assert messages == ["R&D.toml, line 6: tab: there is no “Residual”. Did you mean “Residuals”?"]
    assert window.store.experiment is before
