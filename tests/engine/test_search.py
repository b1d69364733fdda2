"""The search for features. The full study is tests/benchmarks/bench_search.py."""

from dataclasses import replace

import numpy as np
import pytest

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.design.split import Scheme, Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.importing.reader import read_table
from ridgelab.engine.search.first_model import first_model
from ridgelab.engine.search.suggesting import automatic_model, search
from ridgelab.engine.selection.assessment import assess
from ridgelab.engine.tables.read_options import ReadOptions
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Cancelled, Task
from tests.search_problems import ANSWERS, boosting_contest, curve_error, found, successes
from tests.support import predictions


def question(columns, **settings):
    return Experiment(Table.of(columns), "y", **settings)


def suggest(experiment, task):
    return list(search(experiment, task))[-1]


def inputs(rows=200, seed=0):
    """Three positive columns, and noise of spread 1."""
    random = np.random.default_rng(seed)
    return *random.uniform(1, 10, (3, rows)), random.normal(size=rows)


def texts(findings):
    return " ".join(f.text for suggestion in findings.suggestions for f in suggestion.features)


@pytest.mark.parametrize("kind", ANSWERS)
def test_finds_what_made_the_data(kind):
    assert successes(kind, range(8)) >= 7


@pytest.mark.parametrize(
    ("formula", "answer"),
    [
        (lambda a, b, c: 2 * a + 3 * b, {"a", "b"}),
        (lambda a, b, c: 20 * a / b, {"a / b"}),
        (lambda a, b, c: 20 * a / b**2, {"a / b^2"}),
        (lambda a, b, c: 30 * np.log(c), {"log(c)"}),
        (lambda a, b, c: a * b + 40 * np.sqrt(c), {"a * b", "sqrt(c)"}),
        (lambda a, b, c: (a - 5.5) * (b - 5.5), {"a", "b", "a * b"}),
    ],
)
def test_other_laws(formula, answer):
    a, b, c, noise = inputs()
    assert set(found(question({"a": a, "b": b, "c": c, "y": formula(a, b, c) + noise}))) == answer


def test_text_enters_as_a_category_with_slopes():
    a, b, _, noise = inputs()
    side = np.where(b > 5, "west", "east")
    y = 20 * (b > 5) + a * np.where(b > 5, 8, 3) + noise
    assert set(found(question({"a": a, "side": side, "y": y}))) == {"side", "side * a"}


@pytest.mark.parametrize(
    "settings",
    [
        {"split": Split(test_fraction=0.25)},
        {"split": Split(Scheme.LEAVE_ONE_OUT), "weights": "w"},
        {"split": Split(Scheme.ORDERED, test_fraction=0.2), "scaling": Scaling.RANGE},
        {"split": Split(Scheme.GROUPS, folds_by="site"), "intercept": False},
        {"split": Split(split_by="role"), "scaling": Scaling.NONE},
    ],
)
def test_scores_are_those_shown_once_applied(settings):
    a, b, c, noise = inputs()
    y = a * b + 3 * noise
    b[5] = np.nan
    helpers = {"w": c, "site": np.arange(200) % 7, "role": ["train", "train", "val", "test"] * 50}
    experiment = question({"a": a, "b": b, **helpers, "y": y}, **settings)
    suggestions = suggest(experiment, Task()).suggestions
    assert [feature.text for feature in suggestions[0].features] == ["a * b"]
    for suggestion in suggestions:
        fit = Analysis().fit(replace(experiment, features=suggestion.features, lam=suggestion.lam))
        shown = assess(fit, Task())
        assert suggestion.validation == shown.score
        assert shown.optimistic or not suggestion.features
        assert (suggestion.test and suggestion.test.mse) == pytest.approx(fit.test and fit.test.mse)


@pytest.mark.parametrize("choose", [automatic_model, first_model])
@pytest.mark.parametrize("split", [Split(test_fraction=0.4), Split(split_by="role")])
def test_test_rows_reach_no_choice(choose, split):
    a, b, c, noise = inputs()
    role = ["train", "test"] * 100
    columns = {"a": a, "b": b, "c": c, "role": role, "y": 30 * np.log(a) + b + noise}
    before = choose(question(columns, split=split), Task())
    test = Analysis().fit(before).design.partition.test
    a[test[:9]], b[test[9:40]], c[test] = -1, np.nan, 1e6 * noise[test]
    columns["y"][test] = c[test]
    after = choose(question(columns, split=split), Task())
    assert before.features
    assert (after.features, after.lam) == (before.features, before.lam)


def test_helper_columns_ids_and_doubtful_columns_are_never_inputs():
    a, _, _, noise = inputs()
    y = np.sort(10 + noise)
    leaks = {"w": y, "site": np.round(y), "role": np.where(y > 11, "val", "train"), "unsure": y}
    ids = {"ParcelID": y, "Order": np.arange(200) * 3, "serial": np.arange(200)}
    table = Table.of({"a": a, **leaks, **ids, "y": y})
    columns = tuple(replace(c, doubt="?") if c.name == "unsure" else c for c in table.columns)
    split = Split(Scheme.GROUPS, folds_by="SITE", split_by="role")
    experiment = Experiment(replace(table, columns=columns), "log(y)", weights="w", split=split)
    assert not any(name in texts(suggest(experiment, Task())) for name in [*leaks, *ids, "y)"])
    assert Analysis().fit(first_model(experiment, Task())).design.inputs == ("a",)


def test_weights_decide_which_rows_count():
    a, b, c, noise = inputs()
    heavy = c > 5.5
    columns = {
        "a": a,
        "b": b,
        "w": np.where(heavy, 1, 1e-6),
        "y": 9 * np.where(heavy, a, b) + noise,
    }
    assert found(question(columns, weights="w")) == ["a"]


def test_group_folds_refuse_a_column_that_only_names_the_group():
    a, _, _, noise = inputs()
    site = np.arange(200) % 10
    y = 9 * a + 5 * noise[site] + noise
    columns = {"a": a, "site": site, "town": [f"t{number}" for number in site], "y": y}
    assert "town" in found(question(columns, ignore=("site",)))
    assert found(question(columns, split=Split(Scheme.GROUPS, folds_by="site"))) == ["a"]


def test_columns_with_gaps_are_filled_or_left_out_but_cost_no_rows():
    a, b, c, noise = inputs(1000)
    y = 5 * a + 5 * c + noise
    b[:200] = c[-100:] = np.nan
    leak = np.where(np.arange(1000) % 3, np.nan, y)
    findings = suggest(question({"a": a, "b": b, "c": c, "leak": leak, "y": y}), Task())
    assert {feature.text for feature in findings.suggestions[0].features} == {"a", "filled(c)"}
    assert {suggestion.validation.rows for suggestion in findings.suggestions} == {1000}
    assert findings.notes[0].endswith("mostly missing: leak.")


def test_no_term_is_undefined_on_a_row_outside_the_sample():
    a, _, _, noise = inputs(30_000)
    y = 30 * np.log(a) + noise
    a[12_345] = 0
    assert Analysis().fit(automatic_model(question({"a": a, "y": y}), Task())).train.rows == 30_000


def test_a_far_tail_does_not_bend_the_trend():
    a, _, _, noise = inputs(1000)
    y = 5 * a + noise
    a[:3] = 40, 55, 70
    fit = Analysis().fit(automatic_model(question({"a": a, "y": y}), Task()))
    assert predictions(fit, a=[2, 5, 9]) == pytest.approx([10, 25, 45], abs=0.5)


def test_a_column_named_like_a_term_is_not_read_in_its_place():
    a, b, _, noise = inputs()
    experiment = Experiment(Table.of({"a": a, "b": b, "a * b": a * b + noise}), "a * b")
    assert Analysis().fit(automatic_model(experiment, Task())).design.inputs == ("a", "b")


def test_more_columns_than_rows():
    random = np.random.default_rng(0)
    columns = {f"c{number}": random.normal(size=80) for number in range(500)}
    y = 3 * columns["c77"] - 2 * columns["c401"] + 0.3 * random.normal(size=80)
    assert found(question({**columns, "y": y})) == ["c77", "c401"]


@pytest.mark.parametrize(
    ("x", "y", "answer"),
    [
        ([1, 2, 3, 4, 5], [3, 5, 7, 9, 11], ["x"]),
        ([1, 2], [3, 5], []),
        ([1, 2, 3, 4], [7, 7, 7, 7], []),
        ([2, 2, 2, 2], [1, 2, 3, 4], []),
        ([np.nan] * 4, [1, 2, 3, 4], []),
        ([1, np.inf, 3, 4, 5, 6], [3, 5, 7, 9, 11, 13], ["x"]),
        (np.arange(1, 9) * 1e290, np.arange(8), ["x"]),
        (np.arange(1, 9) * 1e-290, np.arange(8), ["x"]),
    ],
)
def test_awkward_tables(x, y, answer):
    assert found(question({"x": x, "y": y})) == answer


@pytest.mark.parametrize(
    ("experiment", "cause"),
    [
        (question({"x": [1], "y": [2]}), "too few rows"),
        (question({"x": [1, 2], "y": [np.nan] * 2}), "y is missing"),
        (question({"y": [1, 2, 3]}, intercept=False), "no intercept"),
    ],
)
def test_impossible_searches_name_the_cause(experiment, cause):
    with pytest.raises(InputError, match=cause):
        suggest(experiment, Task())


def test_progress_rises_and_a_cancelled_search_stops():
    class Watcher(Task):
        def report(self, doing, fraction=None):
            fractions.append(fraction or 0)
            if fractions[-1] > 0.2:
                self.cancel()
            super().report(doing, fraction)

    a, b, _, noise = inputs()
    fractions = []
    with pytest.raises(Cancelled):
        suggest(question({"a": a, "b": b, "y": a * b + noise}), Watcher())
    assert fractions == sorted(fractions)


def test_the_command(write_csv, fit_json):
    a, b, _, noise = inputs()
    path = write_csv(a=a, b=b, y=a * b + noise)
    result = fit_json(path, "y", "auto", "--test", "0.2")
    assert [term["name"] for term in result["terms"]] == ["a * b"]
    assert result["test"]["mse"] < 2


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("thermistor", "poly(log(x)"),
        ("dose", "?hill"),
        ("peak", "?centre"),
        ("decay", "?tau"),
        ("power law", "?power"),
        ("chirp", "smooth(x)"),
        ("season", "season(x)"),
    ],
)
def test_curves_are_found_to_within_the_noise(name, part):
    error, features = curve_error(name, automatic_model, seed=1)
    assert error < 1
    assert part in ", ".join(features)


def test_a_cycle_along_plain_numbers_becomes_a_season():
    t, noise = np.arange(120.0), inputs(120)[-1]
    y = t / 10 + np.exp(2 * np.sin(2 * np.pi * t / 12)) + 0.4 * noise
    assert found(question({"t": t, "y": y})) == ["t", "season(t, 12)"]


def test_a_step_under_a_condition_is_found():
    a, b, c, noise = inputs(600)
    a, b = np.round(a), np.round(b)
    y = 9 * (a > 4) * (b < 7) + c + noise
    rule, plain = sorted(found(question({"a": a, "b": b, "c": c, "y": y})))
    assert (set(rule.split(" * ")), plain) == ({"(a > 4.5)", "(b < 6.5)"}, "c")


def test_a_surface_is_offered_beside_the_best_readable_model():
    a, b, _, noise = inputs(400)
    y = 9 * np.sin(a * b / 8) + noise
    *early, last = search(question({"a": a, "b": b, "y": y}), Task())
    accurate, readable = last.suggestions[:2]
    assert [findings.final for findings in (early[0], early[-1], last)] == [False, False, True]
    assert (accurate.title, readable.title) == ("Most accurate", "Best readable")
    assert accurate.features[0].text in ("smooth(a, b)", "smooth(b, a)")
    assert accurate.validation.rmse < 1.3 < readable.validation.rmse
    assert f"{1 - accurate.validation.rmse / readable.validation.rmse:.0%} less" in last.notes[0]


def test_a_surface_has_an_axis_for_a_category():
    a, _, _, noise = inputs(600)
    level = np.arange(600) % 6
    y = 8 * np.sin(a / 2 + level / 2) + 4 * level + noise
    columns = {"a": a, "shop name": np.array(list("qwerty"))[level], "y": y}
    fit = Analysis().fit(automatic_model(question(columns, split=Split(test_fraction=0.3)), Task()))
    assert "smooth(a, `shop name effect`)" in [feature.text for feature in fit.experiment.features]
    assert fit.test.rmse < 1.25


def test_terms_of_columns_far_from_zero_do_not_cancel():
    a, b, _, noise = inputs(400)
    y = (a - 5) * (b - 5) + np.sin(a) + noise
    experiment = question({"latitude": 35 + a / 3, "longitude": -120 + b / 3, "y": y})
    for suggestion in suggest(experiment, Task()).suggestions:
        fit = Analysis().fit(replace(experiment, features=suggestion.features))
        plain = [term.standardised for term in fit.design.terms]
        assert np.abs(fit.theta[1:][plain]).max(initial=0) < 4 * y.std()


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        (lambda random: random.integers(1, 40, 300), np.log),
        (lambda random: random.integers(1, 7, 300), lambda x: 9 / x),
        (lambda random: random.integers(1, 40, 300), lambda x: 9 * x**-0.6),
        (lambda random: random.uniform(0.05, 30, 300).round(1).clip(0.1), np.log),
    ],
)
def test_a_column_that_runs_down_to_zero_is_predicted_there(draw, law):
    random = np.random.default_rng(0)
    x = 1.0 * draw(random)
    y = law(x) + 0.03 * random.normal(size=300)
    fit = Analysis().fit(automatic_model(question({"x": x, "y": y}), Task()))
    assert np.isfinite(predictions(fit, x=[0, -1])).all()
    assert predictions(fit, x=[2, 5]) == pytest.approx(law(np.array([2, 5])), abs=0.03)


@pytest.mark.parametrize("x", [np.geomspace(1.5, 1e6, 40), np.arange(1.0, 101)])
def test_a_law_on_chosen_values_keeps_its_plain_logarithm(x):
    y = np.log(x) + 0.03 * np.random.default_rng(0).normal(size=len(x))
    assert found(question({"x": x, "y": y})) == ["log(x)"]


def test_a_new_whole_number_is_predicted():
    random = np.random.default_rng(0)
    age = random.choice([1, 3, 7, 14, 28, 56, 90], 200)
    y = random.normal(size=91)[age] * 5 + random.normal(size=200)
    fit = Analysis().fit(automatic_model(question({"age": age, "y": y}), Task()))
    assert not fit.design.categories
    assert np.isfinite(predictions(fit, age=[20, 365])).all()


@pytest.mark.parametrize("settings", [{"l1": 1.0}, {"loss": "huber"}, {"loss": "logistic"}])
def test_other_costs_are_searched_alike(settings):
    a, b, c, noise = inputs(300)
    y = a * b + noise
    if settings.get("loss") == "huber":
        y[:10] += 300
    if settings.get("loss") == "logistic":
        y = 1.0 * (a * b + 4 * noise > 25)
    assert found(question({"a": a, "b": b, "c": c, "y": y}, **settings)) == ["a * b"]


def test_ignored_columns_and_the_targets_own_logarithm_are_never_inputs():
    a, b, _, noise = inputs()
    y = 20 + a + 5 * b + noise
    findings = suggest(question({"a": a, "b": b, "z": np.log(y), "y": y}, ignore=("b",)), Task())
    assert not {"b", "z"} & set(texts(findings))
    assert findings.notes[0].endswith("in another form: z.")


def test_concrete_is_within_reach_of_gradient_boosting(reference):
    table = read_table(reference / "uci" / "concrete.csv", ReadOptions(), Task())
    ours, theirs = boosting_contest(table, "y", seed=0)
    assert ours.error < 1.12 * theirs.error
