"""The builder's menus and the folded settings, through the real widgets."""

import numpy as np
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog
from pytest import approx
from scipy.optimize import curve_fit
from sklearn.linear_model import Lasso

from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.task import Task
from ridgelab.gui import theme
from ridgelab.gui.panels.term_tree import THETA
from tests.driving import (
    click,
    drag,
    drawn,
    menu_action,
    pick,
    pick_columns,
    settle,
    show,
    spin,
    type_into,
)
from tests.support import experiment_of, wave

RANDOM = np.random.default_rng(3)
COLUMNS = {name: RANDOM.normal(size=60) for name in "abcd"} | {"s": RANDOM.uniform(0.5, 2, 60)}
COLUMNS["y"] = 3 * COLUMNS["a"] - 2 * COLUMNS["c"] + COLUMNS["s"] * RANDOM.normal(size=60)


def enabled(window):
    return [feature.text for feature in window.store.experiment.features if feature.enabled]


def type_expression(window, chooser, text):
    pick(chooser, "An expression…")
    (dialog,) = (each for each in window.findChildren(QInputDialog) if each.isVisible())
    dialog.setTextValue(text)
    dialog.accept()
    return settle(window)


def test_auto_follows_the_model_until_lambda_is_set(window):
    bar = window.stage.lambda_bar
    show(window, experiment_of(wave(40), "poly(x, 12)"))
    click(bar.auto)
    first = settle(window).lam
    window.builder.degree.setValue(6)
    fit = settle(window)
    assert fit.lam == validate(fit.solver, Task()).best_lambda != first
    assert bar.auto.isChecked() and float(bar.box.text()) == approx(fit.lam, rel=0.01)
    type_into(bar.box, "2")
    window.builder.degree.setValue(7)
    assert (settle(window).lam, bar.auto.isChecked()) == (2, False)
    click(bar.auto)
    chosen = settle(window)
    click(bar.auto)
    assert (chosen.experiment.lam, settle(window).experiment.lam) == (LambdaRule.AUTO, chosen.lam)


def test_sigma_from_a_column_equals_weights_from_an_expression(window):
    show(window, experiment_of(COLUMNS, "a"))
    cost = window.sidebar.cost
    expected = sm.WLS(COLUMNS["y"], sm.add_constant(COLUMNS["a"]), COLUMNS["s"] ** -2).fit().params
    pick(cost.weighting, "by their σ")
    pick(cost.weights, "s")
    fit = settle(window)
    assert [fit.intercept, *fit.coefficients] == approx(expected)
    assert "w·" in cost.formula.lines[0]
    pick(cost.weighting, "by weights")
    fit = type_expression(window, cost.weights, "1 / s^2")
    assert [fit.intercept, *fit.coefficients] == approx(expected)
    assert cost.weights.currentText() == "1 / s^2"
    pick(cost.weighting, "all alike")
    assert settle(window).design.weights is None


def test_the_target_can_be_an_expression_and_a_bad_one_is_taken_back(window):
    assert type_expression(window, window.toolbar.target, "log(price)").intercept < 10
    type_expression(window, window.toolbar.target, "log(prize)")
    assert window.stage.banner.isVisible()
    assert window.toolbar.target.currentText() == "log(price)"


def test_several_columns_are_ticked_and_the_lasso_keeps_its_survivors(window):
    show(window, experiment_of(COLUMNS, "", lam=30.0))
    click(window.builder.buttons["column"])
    pick_columns(window, *"abcd")
    window.sidebar.cost.mix.setValue(window.sidebar.cost.mix.maximum())
    fit, terms = settle(window), window.builder.terms
    x = np.column_stack([COLUMNS[name] for name in "abcd"])
    lasso = Lasso(alpha=30 / 60, tol=1e-12).fit((x - x.mean(0)) / x.std(0), COLUMNS["y"])
    assert fit.theta[1:] == approx(lasso.coef_)
    assert window.sidebar.cost.header.summary == "squared error + lasso"
    greyed = [terms.is_dropped(terms.indexFromItem(terms.entry(at))) for at in range(4)]
    assert greyed == [False, True, False, True]
    click(window.builder.survivors)
    assert enabled(window) == ["a", "c"]
    assert settle(window).theta == approx(fit.theta[[0, 1, 3]])


def test_the_survivors_of_a_poly_and_a_category_give_the_same_curve(window):
    columns = wave(60) | {"g": np.resize(["p", "q", "r"], 60)}
    columns["y"] = columns["y"] + 5 * (columns["g"] == "r")
    before = show(window, experiment_of(columns, "poly(x, 6), g", lam=3.0, l1=1.0))
    click(window.builder.survivors)
    after = settle(window)
    assert after.theta == approx(before.theta[before.theta != 0])
    assert len(after.theta) < len(before.theta)


def test_rows_are_kept_by_a_condition_and_all_skips_ignored_columns(window):
    show(window, experiment_of(COLUMNS, "b^2"))
    menu_action(window, "Ignore columns…").trigger()
    spin(20)
    pick_columns(window, "b", "s")
    menu_action(window, "Every usable column").trigger()
    menu_action(window, "Keep rows by a condition").trigger()
    spin(20)
    type_into(window.focusWidget(), "a > 0")
    fit = settle(window)
    assert [term.name for term in fit.design.terms] == ["a", "c", "d"]
    assert fit.train.rows == (COLUMNS["a"] > 0).sum()
    assert window.status.rows.text().startswith(f"Rows: {fit.train.rows} train")
    assert window.status.rows.text().endswith(f"{60 - fit.train.rows} left out")


def test_a_shape_is_fitted_and_its_constant_can_be_dragged_held_and_freed(window):
    t = np.linspace(0, 10, 60)
    y = 1 + 5 * np.exp(-t / 2.5) + 0.05 * COLUMNS["a"]
    show(window, experiment_of({"t": t, "y": y}, ""))
    window.builder.makers.shapes.aboutToShow.emit()
    assert not menu_action(window, "Exponential").icon().isNull()
    menu_action(window, "Exponential").trigger()
    free = settle(window)
    found, covariance = curve_fit(lambda t, a, b, tau: a + b * np.exp(-t / tau), t, y, (1, 5, 2))
    tau = window.builder.constants.rows["tau"]
    assert float(tau.box.text()) == approx(found[2], abs=1e-3)
    assert float(tau.error.text.lstrip("± ")) == approx(covariance[2, 2] ** 0.5, rel=0.05)
    middle = tau.slider.width() / 2
    drag(tau.slider, (middle, 5), (1.4 * middle, 5), (1.8 * middle, 5))
    assert settle(window).train.mse > 2 * free.train.mse
    assert tau.hold.isChecked() and float(tau.box.text()) > found[2]
    assert len(window.store.timeline.past) == 3
    type_into(tau.box, "4")
    fit, (x, curve) = settle(window), drawn(window)
    assert curve == approx(fit.intercept + fit.coefficients[0] * np.exp(-x / 4))
    tau.hold.click()
    assert settle(window).train.mse == approx(free.train.mse)
    type_into(tau.box, "4")
    window.builder.terms.clear_action.trigger()
    menu_action(window, "Exponential").trigger()
    assert settle(window).train.mse == approx(free.train.mse)


def test_a_smooth_is_one_row_whose_freedom_falls_as_lambda_grows(window):
    show(window, experiment_of(wave(200), ""))
    menu_action(window, "Smooth curve").trigger()
    entry, shown = window.builder.terms.entry(0), []
    for lam in ("0.01", "1000"):
        type_into(window.stage.lambda_bar.box, lam)
        fit = settle(window)
        shown.append(float(entry.text(THETA).removesuffix(" df")))
        assert shown[-1] == approx(fit.degrees_of_freedom - 1, abs=0.06)
    assert entry.childCount() == 0 and shown[0] > 2 * shown[1]


def test_the_remedy_cures_the_first_overfit_in_one_undo_step(window):
    verdict, before = window.stage.verdict, window.store.assessment.score.rmse
    assert verdict.badge.colour == theme.CAUTION
    click(verdict.remedy)
    settle(window)
    assert window.store.assessment.score.rmse < before / 10
    assert verdict.badge.colour == theme.GOOD and not verdict.remedy.isVisible()
    assert len(window.store.timeline.past) == 1


def test_divergence_has_the_alarm_colour(window):
    window.store.edit("α", alpha=50.0)
    settle(window)
    badge = window.stage.verdict.badge
    assert (badge.text, badge.colour) == ("Diverged", theme.BAD)


def test_a_gappy_column_is_filled_in_one_click(window):
    gappy = np.where(np.arange(60) % 3, COLUMNS["b"], np.nan)
    assert show(window, experiment_of(COLUMNS | {"b": gappy}, "a, b")).train.rows == 40
    assert window.builder.fill.isVisible() and window.builder.fill.text().endswith(" b")
    click(window.builder.fill)
    assert settle(window).train.rows == 60 and not window.builder.fill.isVisible()


def test_the_column_that_orders_the_folds_can_be_named(window):
    show(window, experiment_of(COLUMNS, "a"))
    fold = window.sidebar.validation
    pick(fold.scheme, "Train on the past")
    pick(fold.order, "s")
    pick(fold.test, "10% of the rows")
    assert set(settle(window).design.partition.test) == set(np.argsort(COLUMNS["s"])[-6:])
    assert window.status.rows.text().endswith("6 test")


def test_a_text_target_gets_the_logistic_loss_and_a_choice_of_class(window):
    passed = np.where(COLUMNS["y"] + 3 * COLUMNS["b"] > 0, "pass", "fail")
    show(window, experiment_of(COLUMNS | {"result": passed}, "a"))
    pick(window.toolbar.target, "result")
    first, cost = settle(window), window.sidebar.cost
    logit = sm.Logit(1.0 * (passed == "pass"), sm.add_constant(COLUMNS["a"])).fit(disp=0)
    assert first.coefficients == approx(logit.params[1:], rel=1e-5)
    assert "AUC" in window.sidebar.validation.scores.rows[0]
    pick(cost.positive, "fail")
    assert settle(window).coefficients == approx(-first.coefficients)
    pick(window.toolbar.target, "y")
    assert settle(window).solver.loss.name == cost.loss.value == "squared"


def test_terms_are_picked_retyped_and_weighted_by_keyboard_alone(window, qtlog):
    def press(*keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            popup = QApplication.activePopupWidget()
            QTest.keyClick(popup.focusWidget() if popup else window.focusWidget(), key, modifier)
            spin(5)

    show(window, experiment_of(COLUMNS, ""))
    window.builder.buttons["product"].click()
    press("s", Qt.Key.Key_Return, Qt.Key.Key_Down, Qt.Key.Key_Return)
    window.builder.buttons["column"].click()
    press(Qt.Key.Key_Return, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    press(Qt.Key.Key_Return, modifier=Qt.KeyboardModifier.ControlModifier)
    settle(window)
    assert enabled(window)[0] == "s * b" and len(enabled(window)) == 3
    window.activateWindow()
    terms = window.builder.terms
    terms.setFocus()
    terms.select(0)
    press(Qt.Key.Key_Return, *"d^2", Qt.Key.Key_Return)
    settle(window)
    assert enabled(window)[0] == "d^2" and window.focusWidget() is terms
    press(Qt.Key.Key_F2, modifier=Qt.KeyboardModifier.ShiftModifier)
    press("7", Qt.Key.Key_Return)
    assert settle(window).solver.penalty.weights.tolist() == [0, 7, 1, 1]
    assert not [record for record in qtlog.records if "edit" in record.message]
