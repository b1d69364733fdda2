"""Which rows train, validate and test; and scores that compare like with like."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from ridgelab.engine.design.copies import first_copies
from ridgelab.engine.design.split import ROW_ORDER, Scheme, Split, partition
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.selection.comparison import compare
from ridgelab.engine.tables.table import Table
from ridgelab.engine.task import Task
from tests.support import fit_of, wave

ORDERED = Split(Scheme.ORDERED, test_fraction=0.2)


def parts(columns, split, classes=None):
    table = Table.of(columns)
    return partition(table, np.ones(table.row_count, dtype=bool), split, ["y"], classes)


@pytest.mark.parametrize("scheme", [Scheme.SHUFFLED, Scheme.ORDERED])
@pytest.mark.parametrize(("distinct", "label"), [(25, ""), (25, "id"), (25, "sent"), (40_000, "")])
def test_copies_share_a_fold_and_a_side_of_the_test_split(scheme, distinct, label):
    origin = np.random.default_rng(0).permutation(np.repeat(np.arange(distinct), 4))
    columns = {name: values[origin] for name, values in wave(distinct).items()}
    if label:
        columns[label] = 1_700_000_000 + 60 * np.arange(len(origin))
    divided = parts(columns, Split(scheme, test_fraction=0.2))
    pieces = [*divided.folds, divided.test]
    assert sum(len(set(origin[piece])) for piece in pieces) == distinct
    assert sum(map(len, pieces)) == len(origin)
    assert len(divided.test) == len(origin) // 5


def test_copied_noise_does_not_validate():
    random = np.random.default_rng(1)
    columns = {"x": np.tile(random.random(15), 4), "y": np.tile(random.normal(size=15), 4)}
    validation = validate(fit_of(columns, "poly(x, 14)").solver, Task())
    assert validation.score(0).r2 < 0


@pytest.mark.parametrize(
    "kind", ["yes or no", "ratings", "price list", "only ids", "claims", "daily"]
)
def test_rows_that_repeat_by_nature_are_not_copies(kind):
    random = np.random.default_rng(0)
    level = random.integers(12, size=500)
    names = np.array(list("abcdefghijkl"))[level]
    columns = {
        "yes or no": {"g": names, "y": random.integers(2, size=500)},
        "ratings": {"x": level, "y": level + random.integers(5, size=500)},
        "price list": {"g": names, "y": np.sqrt(level)},
        "claims": {"g": names, "y": np.where(random.random(500) < 0.9, 0, random.random(500))},
        "daily": {"day": np.arange(500), "x": level, "y": random.normal(size=500).round(3)},
        "only ids": {"id": np.arange(500), "y": level},
    }[kind]
    assert first_copies(Table.of(columns), ["y"]) is None


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("year", np.arange(2024, 2004, -1)),
        ("Jahr", np.arange(2024, 2004, -1)),
        ("fiscalYear", 2000 + np.arange(20) * 7 % 20),
        ("Time (s)", np.arange(20) * 7 % 20 / 4),
        ("week", np.arange(20, 0, -1)),
        ("term", [f"{2024 - place // 4}Q{4 - place % 4}" for place in range(20)]),
    ],
)
def test_ordered_folds_test_on_the_latest_rows(name, times):
    divided = parts({name: times} | wave(20), ORDERED)
    assert set(divided.test) == set(np.argsort(times)[-4:])
    assert np.array_equal(np.concatenate(divided.folds), np.argsort(times)[:-4])
    assert name in divided.description


@pytest.mark.parametrize("name", ["month", "years_of_service", "reaction time", "year_built"])
def test_other_columns_leave_the_row_order(name):
    values = np.arange(20) % 12 + (1950 if name == "year_built" else 1)
    assert parts({name: values} | wave(20), ORDERED).test.tolist() == [16, 17, 18, 19]


def test_the_user_names_the_order():
    columns = {"year": np.arange(2024, 2004, -1)} | wave(20)
    by_x = parts(columns, replace(ORDERED, order_by="x"))
    assert set(by_x.test) == set(np.argsort(columns["x"])[-4:])
    assert parts(columns, replace(ORDERED, order_by=ROW_ORDER)).test.tolist() == [16, 17, 18, 19]


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        *[(name, "80 train, 80 validate in turn, 20 test") for name in ("is_test", "isTest")],
        *[(name, "80 train, 80 validate in turn, 20 test") for name in ("Held out", "not_train")],
        *[(name, "20 train, 20 validate in turn, 80 test") for name in ("train", "latest")],
        ("in_validation", "80 train, 20 validate, 0 test"),
    ],
)
def test_a_flag_means_what_its_name_says(name, counts):
    columns = wave(100) | {name: (np.arange(100) % 5 == 0) * 1}
    assert parts(columns, Split(split_by=name)).counts == f"Rows: {counts}"


def test_version_1_splits_keep_their_rows():
    def test_rows(columns, split):
        return parts(columns, split.as_in_version_1(Table.of(columns), ["y"])).test.tolist()

    columns = {"year": np.arange(2024, 2004, -1), "is_test": np.arange(20) > 2} | wave(20)
    assert test_rows(columns, ORDERED) == [16, 17, 18, 19]
    assert test_rows(columns, Split(split_by="is_test")) == [0, 1, 2]
    copied = {name: np.tile(values, 2) for name, values in wave(10).items()}
    drawn = np.random.default_rng([0, 1]).permutation(20)[-4:]
    assert test_rows(copied, Split(test_fraction=0.2)) == sorted(drawn)


def test_folds_and_the_test_set_keep_the_classes_in_proportion():
    classes = np.random.default_rng(0).permutation(np.arange(250) < 25) * 1.0
    divided = parts(wave(250) | {"y": classes}, Split(test_fraction=0.2), classes)
    assert [(len(fold), classes[fold].sum()) for fold in divided.folds] == [(20, 2)] * 10
    assert (len(divided.test), classes[divided.test].sum()) == (50, 5)


def test_very_many_groups_share_ten_folds():
    site = np.arange(6_000) % 2_000
    folds = parts(wave(6_000) | {"site": site}, Split(Scheme.GROUPS, folds_by="site")).folds
    assert [len(set(site[fold])) for fold in folds] == [200] * 10


def test_fits_are_compared_on_shared_rows_and_in_the_same_units():
    random = np.random.default_rng(0)
    x, gappy = random.uniform(1, 5, (2, 100))
    y = np.exp(x + 0.3 * random.normal(size=100))
    gappy[x > 4] = np.nan
    table, split = Table.of({"x": x, "gappy": gappy, "y": y}), Split(test_fraction=0.2)
    fits = [
        fit_of(table, features, target, split=split)
        for features, target in [("x", "log(y)"), ("x, gappy", "y"), ("y", "x")]
    ]
    logged, plain, other = compare(fits, Task()).scores

    def squares(train, scored):
        scored = scored[x[scored] <= 4]
        line = np.polyfit(x[train], np.log(y[train]), 1)
        return (np.exp(np.polyval(line, x[scored])) - y[scored]) ** 2

    rows = fits[0].design.partition
    by_fold = [squares(np.setdiff1d(rows.fitted, fold), fold) for fold in rows.folds]
    assert logged.validation.mse == approx(np.concatenate(by_fold).mean())
    assert logged.test.mse == approx(squares(rows.fitted, rows.test).mean())
    assert (plain.train.mse, plain.test.mse) == approx((fits[1].train.mse, fits[1].test.mse))
    assert logged.validation.rows == plain.validation.rows
    assert other is None


def test_fits_of_an_edited_table_are_compared_on_the_rows_that_remain():
    table = Table.of(wave(30))
    fits = [fit_of(table, "x"), fit_of(table.part(slice(5, None)), "x")]
    whole, part = compare(fits, Task()).scores
    assert (whole.train.rows, part.train.mse) == (25, approx(fits[1].train.mse))
    assert whole.train.mse > part.train.mse
