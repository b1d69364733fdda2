"""The builder's menus and the folded settings, through the real widgets."""

import numpy as np
import statsmodels.api as sm
from PySide6.QtWidgets import QInputDialog
from pytest import approx
from sklearn.linear_model import Lasso

from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.task import Task
from tests.driving import click, menu_action, pick, pick_columns, settle, show, spin, type_into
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
    show(window, experiment_of(COLUMNS, ""))
    menu_action(window, "Ignore columns…").trigger()
    spin(20)
    pick_columns(window, "b", "s")
    menu_action(window, "Every usable column").trigger()
    type_into(window.rows.where, "a > 0")
    fit = settle(window)
    assert [term.name for term in fit.design.terms] == ["a", "c", "d"]
    assert fit.train.rows == (COLUMNS["a"] > 0).sum()
    assert window.status.rows.text().startswith(f"Rows: {fit.train.rows} train")
    assert window.status.rows.text().endswith(f"{60 - fit.train.rows} left out")
