import math

import numpy as np
import pandas as pd
import patsy
import pytest

from ridgelab.engine.design.split import Split
from ridgelab.engine.errors import FormulaError, InputError
from ridgelab.engine.features import building
from ridgelab.engine.features.binding import CALLABLE, Feature, Scope, bind_features
from ridgelab.engine.features.expression import (
    Binary,
    Call,
    Negate,
    Number,
    Variable,
    constants_of,
    evaluate,
    with_constants,
)
from ridgelab.engine.features.grammar import parse, split_terms
from ridgelab.engine.features.named_shapes import SHAPES
from ridgelab.engine.features.printing import label, source
from ridgelab.engine.model.new_rows import match_rows
from ridgelab.engine.tables.table import Column, Kind, Table
from tests.support import fit_of, predictions

TABLE = Table.of(
    {"x": [3.0], "size": [4.0], "Lot Area": [5.0], "面积": [6.0], "a`b": [7.0], "kind": ["u"]}
)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("size", 4),
        ("SIZE", 4),
        ("`Lot Area`", 5),
        ("Lot Area", 5),
        ("`a``b` + 面积", 13),
        ("-x^2", -9),
        ("(x - 5)^2", 4),
        ("x**3", 27),
        ("2^x^2", 512),
        ("x^-1", 1 / 3),
        ("size / 2 / 2", 1),
        ("size - x - 1", 0),
        ("size × x − 1e1", 2),
        ("sqrt(size) + log(x) + log10(size) + log2(size)", 4 + math.log(3) + math.log10(4)),
        ("exp(x) * abs(-x) * tanh(x)", math.exp(3) * 3 * math.tanh(3)),
        ("sin(pi / x) + cos(x) + tan(x)", math.sin(math.pi / 3) + math.cos(3) + math.tan(3)),
        ("min(x, size, 9) * max(x, size)", 12),
        ("area = x * size", 12),
        ("cbrt(-8x²) * sign(-x) + atan(x) + ln(x)", 72 ** (1 / 3) + math.atan(3) + math.log(3)),
        ("x² + √size ÷ 2 − x⁻¹", 10 - 1 / 3),
        ("-2x^2 + 2(x + 1) + 3√size + 2 pi", -4 + 2 * math.pi),
        ("√(x² + size²)", 5),
        ("log(Lot Area) + lot area²", math.log(5) + 25),
        ("(x > 2) + 2(x <= 2) + 4(size != 4) + 8(size ≥ 4)", 9),
        ("x + 1 == size", 1),
        ("1 < x < 2", 0),
        ("x > 5 or size > 3 and not x == 1", 1),
        ("kind == \"u\" & kind == 'U' & kind == u", 1),
        ("x * kind[u] + (kind != 'u')", 3),
    ],
)
def test_a_term_means_ordinary_arithmetic(text, value):
    expression = Scope(TABLE).bind(text)
    assert evaluate(expression, TABLE.inputs(TABLE.by_name), 1) == pytest.approx([value])


@pytest.mark.parametrize(
    ("text", "position", "says"),
    [
        ("x + szie", 4, "Did you mean “size”"),
        ("sqr(x)", 0, "Did you mean “sqrt”"),
        ("x +", 3, "not finished"),
        ("log(x", 5, "closing bracket"),
        ("x $ 2", 2, "“$” has no meaning"),
        ("1/2x", 3, "1 / (2x)"),
        ("Lot Area + szie", 11, "Did you mean “size”"),
        ("kind == 'v'", 8, "is never “v”"),
        ("kind < 'u'", 7, "== or !="),
        ("x + 'size'", 4, "backticks"),
        ("month(x)", 0, "column of dates"),
        ("smooth(x, 5)", 0, "only inputs"),
        ("season(x)", 0, "period"),
        ("x * ?", 4, "needs a name"),
        ("poly(x, 2.5)", 0, "whole degree"),
        ("poly(x, 41)", 0, "at most 40"),
        ("log(kind)", 4, "is text"),
        ("1 + poly(x, 2)", 4, "several terms"),
        ("x * 1e999", 4, "too large"),
        ("size = x", 0, "already taken"),
        ("__import__('os')", 0, "no function"),
        ("-" * 500 + "x", 0, "nest at most"),
    ],
)
def test_an_error_has_a_position_and_a_reason(text, position, says):
    with pytest.raises(FormulaError) as error:
        Scope(TABLE).bind(text)
    assert error.value.position == position
    assert says in str(error.value)


def test_a_column_wins_over_a_constant_and_exact_case_wins_over_both():
    table = Table.of({"pi": [1.0], "t": [2.0], "T": [3.0]})
    assert evaluate(Scope(table).bind("pi + t * T"), table.inputs(table.by_name), 1) == [7]


def test_terms_split_at_outer_commas_only():
    assert split_terms("poly(a, b, 2), `c, (d`, e,") == ["poly(a, b, 2)", "`c, (d`", "e"]


def test_groups_expand_in_order():
    columns = {"a": [1, 2, 3, 6], "b": [0, 1, -1, 0], "g": list("NANZ"), "y": [1, 2, 3, 5]}
    fit = fit_of(columns, "poly(a, b, 2), g, s = a * 2, s * g, category(b)")
    assert [term.name for term in fit.design.terms] == [
        *["a - 3", "b", "(a - 3)^2", "(a - 3) * b", "b^2", "g[N]", "g[Z]"],
        *["s", "s * g[N]", "s * g[Z]", "b[0]", "b[1]"],
    ]


def test_named_terms_cannot_grow_without_bound():
    doubling = ", ".join(f"t{n + 1} = t{n} + t{n}" for n in range(60))
    with pytest.raises(InputError, match="parts"):
        fit_of({"t0": [1, 2], "y": [1, 2]}, doubling)


def random_tree(random, depth):
    kind = random.integers(5 if depth else 2)
    if kind == 0:
        return Number(float(random.choice([2, 0.1, 1e-7, 1e22, random.random()])))
    if kind == 1:
        return Variable(str(random.choice(["x", "Lot Area", "a`b", "面积", "2015"])))
    left, right = random_tree(random, depth - 1), random_tree(random, depth - 1)
    operation = Binary(str(random.choice([*"+-*/^<", "=="])), left, right)
    return [Negate(left), Call("max", (left, right)), operation][kind - 2]


def test_printing_a_term_and_parsing_it_gives_the_same_term():
    random = np.random.default_rng(1)
    for _ in range(400):
        tree = random_tree(random, 5)
        assert parse(source(tree)) == tree


def test_the_builder_counts_up_powers_and_turns_a_column_into_its_poly():
    features = ()
    for operation in ["column", "power", "power", "ratio", "poly", "poly"]:
        features, _ = building.built(features, operation, "a b", "c")
    assert [f.text for f in features] == ["poly(`a b`, 3)", "`a b`^2", "`a b`^3", "`a b` / c"]


def test_a_degree_changes_in_place():
    feature = Feature("g * poly(max(`a)`, 2), 12) * max(b, 3)")
    assert building.degree_of(feature) == 12
    assert building.with_degree(feature, 4).text == "g * poly(max(`a)`, 2), 4) * max(b, 3)"
    assert building.degree_of(Feature("max(a, 3)")) is None


def crossed_columns(rows=90):
    random = np.random.default_rng(0)
    levels = {name: random.choice(list(own), rows) for name, own in {"f": "ab", "g": "pqr"}.items()}
    return levels | {name: random.uniform(1, 5, rows) for name in "xzy"}


@pytest.mark.parametrize(
    ("features", "formula"),
    [
        ("g", "0 + g"),
        ("f, g", "0 + f + g"),
        ("f * g", "0 + f:g"),
        ("g, x * g", "0 + g + x:g"),
        ("x * g", "x:g"),
        ("x * g, 2 * x", "x + x:g"),
        ("x * f, x * g", "x:f + x:g"),
        ("f * g", "f:g"),
        ("f, f * g", "f + f:g"),
        ("f * g, f, g", "f * g"),
        ("x * f * g, x * g", "x:g + x:f:g"),
        ("x * z, g * z * x", "x:z + x:z:g"),
        ("poly(x, 2) * g", "center(x):g + I(center(x)**2):g"),
        ("x, poly(x, 2) * g", "x + center(x):g + I(center(x)**2):g"),
        ("x, x^2, g, poly(x, 2) * g", "(x + I(x**2)) * g"),
        ("poly(x, 2), x * g", "x + I(x**2) + x:g"),
        ("g / x", "I(1/x):g"),
    ],
)
def test_categories_span_what_patsy_does_with_no_term_to_spare(features, formula):
    columns = crossed_columns()
    matrix = np.asarray(patsy.dmatrix(formula, pd.DataFrame(columns)))
    intercept = not formula.startswith("0")
    fit = fit_of(columns, features, intercept=intercept)
    assert predictions(fit) == pytest.approx(matrix @ np.linalg.lstsq(matrix, columns["y"])[0])
    assert len(fit.design.terms) + intercept == np.linalg.matrix_rank(matrix)


def test_a_number_is_a_column_only_where_a_number_makes_no_sense():
    columns = {"2010": [1, 2, 3, 5], "2": [0, 1, 0, 1], "y": [1, 4, 9, 25]}
    assert fit_of(columns, "poly(2010, 2)").train.r2 == pytest.approx(1)
    assert fit_of(columns, "`2010`^2").train.r2 == pytest.approx(1)
    for text in ["2010^2", "poly(log(2010), 2)"]:
        with pytest.raises(FormulaError, match="`2010`"):
            fit_of(columns, text)


def test_a_column_wins_over_new_spellings_and_words():
    names = ["x", "x2", "2x", "m²", "all", "not", "year", "a", "a-x", "T (°C)"]
    table = Table.of({name: [place + 2.0] for place, name in enumerate(names)})
    values = {"x²": 4, "1 + 2x": 5, "12x": 24, "m² + 1": 6, "all + not + year": 21}
    values |= {"1 * a-x": 7, "T (°C)²": 121}
    for text, value in values.items():
        assert evaluate(Scope(table).bind(text), table.inputs(names), 1) == [value], text


def dated_table():
    moments = pd.date_range("1968-12-29 10:00", periods=400, freq="37h")
    days = ((moments - pd.Timestamp(0)) / pd.Timedelta(days=1)).to_numpy()
    columns = Column("day", days, Kind.DATE), Column("y", moments.month.to_numpy() ** 2.0)
    return Table("dates", columns), moments


def test_date_parts_match_the_calendar():
    table, moments = dated_table()
    answers = {
        "year(day)": moments.year,
        "month(day) + 0": moments.month,
        "weekday(day) + 0": moments.day_of_week + 1,
        "hour(day)": moments.hour,
        "weekday(day) >= 'Saturday'": moments.day_of_week >= 5,
        "day < '1969-07-20'": moments < "1969-07-20",
    }
    for text, answer in answers.items():
        values = evaluate(Scope(table).bind(text), table.inputs(["day"]), 400)
        assert values.tolist() == answer.tolist(), text
    with pytest.raises(FormulaError, match="in quotes"):
        Scope(table).bind("day > 1969-7-20")


def test_a_month_is_a_category():
    fit = fit_of(dated_table()[0], "month(day)")
    assert fit.design.terms[0].label == "month(day)[Feb]"
    assert fit.coefficients == pytest.approx(np.arange(2, 13) ** 2 - 1)


def test_every_label_can_be_typed_back():
    table, _ = dated_table()
    more = {
        "Lot Area": np.tile([1500.0, 2500.0], 200),
        "2010": np.tile([1.0, 3.0], 200),
        "a-y": np.arange(400.0),
        "Price, T (°C)": np.arange(400.0),
        "size [m]": np.arange(400.0),
        "my band": np.resize(["(0, 5]", "[5, 9)", "it's", 'a "b" [c] d'], 400),
    }
    table = Table("all", (*table.columns, *Table.of(more).columns))
    features = (
        "poly(Lot Area, 2010, 2) * my band, sqrt(`a-y`) / 2, `Price, T (°C)`^2, -`size [m]`^3, "
        "weekday(day) * `2010`, category(`2010`), category(hour(day)), day >= '1969-07-20'"
    )
    terms, inputs = fit_of(table, features).design.terms, table.inputs(table.by_name)
    typed = split_terms(", ".join(term.label for term in terms))
    for term, text in zip(terms, typed, strict=True):
        again = evaluate(Scope(table).bind(text), inputs, 400)
        assert again == pytest.approx(evaluate(term.expression, inputs, 400)), text


def test_constants_print_and_take_values():
    bound = Scope(TABLE).bind("exp(-x / ?tau) * x^?p + 2?tau")
    assert constants_of(bound) == ("tau", "p")
    assert label(bound) == "exp(−x / ?tau) × x^?p + 2 × ?tau"
    valued = with_constants(bound, {"tau": 3, "p": -2})
    assert evaluate(valued, TABLE.inputs(["x"]), 1) == pytest.approx([math.exp(-1) / 9 + 6])


def test_a_smooth_and_a_poly_take_each_others_place():
    features = tuple(map(Feature, ["poly(a, 3)", "g", "poly(b, 3)"]))
    features, position = building.built(features, "smooth", "b", "a")
    features, _ = building.built(features, "surface", "b", "a")
    assert [f.text for f in features] == ["poly(a, 3)", "g", "smooth(b)", "smooth(b, a)"]
    assert position == 2


@pytest.mark.parametrize("key", SHAPES)
def test_a_second_shape_has_constants_of_its_own(key):
    once, _ = building.built((), key, "Lot Area")
    twice, _ = building.built(once, key, "Lot Area")
    first, both = (constants_of(*bind_features(own, TABLE).values()) for own in (once, twice))
    assert set(first) == set(SHAPES[key].example)
    assert len(both) == 2 * len(first)
    assert (SHAPES[key].picture().min(), SHAPES[key].picture().max()) == (0, 1)


@pytest.mark.parametrize(
    ("before", "column", "after"),
    [
        ("x, poly(X, 2) * size", "x", "filled(x), poly(filled(x), 2) * size"),
        ("x² * ?x * kind[x] * filled(x)", "x", "filled(x)² * ?x * kind[x] * filled(x)"),
        ("Lot Area, √Lot Area", "Lot Area", "filled(`Lot Area`), √filled(`Lot Area`)"),
        ("all", "x", "all, filled(x)"),
    ],
)
def test_filling_a_column_edits_each_mention(before, column, after):
    edited = building.with_filled(tuple(map(Feature, split_terms(before))), column, TABLE)
    assert ", ".join(feature.text for feature in edited) == after


GAPPY = {"x": [1, 2, np.nan, 4, np.nan, 900], "y": [3, 5, 5, 9, 5, 0], "train": [1, 1, 1, 1, 1, 0]}


def test_filled_uses_the_median_of_the_fitted_rows_alone():
    fit = fit_of(GAPPY, "filled(x)", split=Split(split_by="train"))
    assert (fit.train.rows, fit.intercept, *fit.coefficients) == pytest.approx((5, 1, 2))
    rows = match_rows(fit.model.schema, Table.of({"x": [np.nan, 3]}))
    assert not rows.unusable.any()
    assert fit.model.predict(rows.inputs, 2) == pytest.approx([5, 7])


def test_costly_gaps_offer_filled():
    design = fit_of(GAPPY, "x").design
    assert design.usable.fillable == ("x",)
    assert "2 rows left out: x is missing. To keep them, use filled(x)." in design.notes
    assert fit_of(GAPPY, "y", target="x").design.usable.fillable == ()
    assert fit_of(GAPPY, "all, filled(x)").train.rows == 6


def test_all_is_every_column_that_can_be_an_input():
    columns = crossed_columns() | {
        "id": [f"n{row}" for row in range(90)],
        "same": np.ones(90),
        "rare": np.where(np.arange(90) < 9, np.arange(90), np.nan),
        "w": np.arange(1, 91),
        "train": np.arange(90) % 3 > 0,
    }
    settings = {"weights": "1 / w", "split": Split(split_by="train"), "ignore": ("Z",)}
    design = fit_of(columns, "all", target="log(y)", **settings).design
    assert [term.name for term in design.terms] == ["f[b]", "g[q]", "g[r]", "x"]
    assert "same (constant) and rare (mostly missing)" in design.notes[-1]
    assert len(fit_of(columns, "poly(x, 2), all, g", **settings).design.terms) == 5


def test_where_fits_only_the_rows_where_it_holds():
    columns = crossed_columns()
    chosen = (columns["g"] != "p") & (columns["x"] > 2)
    fit = fit_of(columns, "x", where="g != 'p' and x > 2")
    line = np.polyfit(columns["x"][chosen], columns["y"][chosen], 1)
    assert (*fit.coefficients, fit.intercept) == pytest.approx(line)
    with pytest.raises(InputError, match="x > 9 does not hold"):
        fit_of(columns, "x", where="x > 9")


def test_random_text_is_a_term_or_a_clear_error():
    random = np.random.default_rng(2)
    pieces = [*"x²√()[]'`?,*/-<=2 ", "==", " and ", "not ", "kind", "Lot Area", "all", "[u]"]
    pieces += [f"{word}(" for word in CALLABLE]
    outcomes = set()
    for _ in range(4000):
        text = "".join(random.choice(pieces, random.integers(1, 6))) + random.choice(
            ["", "x", "x)"]
        )
        try:
            label(Scope(TABLE).bind(text))
            outcomes.add("term")
        except FormulaError as error:
            assert 0 <= error.position <= len(text), text
            outcomes.add("error")
    assert outcomes == {"term", "error"}


def test_a_time_of_day_has_an_hour_and_compares_with_a_time():
    table = Table("t", (Column("at", np.array([35_999.0, 36_000, 37_800]), clock=True),))
    hour = Scope(table).bind("hour(at)")
    assert Scope(table).bind(label(hour)) == hour
    assert evaluate(hour, table.inputs(["at"]), 3).tolist() == [9, 10, 10]
    late = Scope(table).bind("at >= '10:30'")
    assert evaluate(late, table.inputs(["at"]), 3).tolist() == [0, 0, 1]


def test_filling_is_not_advised_for_an_empty_column():
    with pytest.raises(InputError, match=r"x is missing\.$"):
        fit_of({"x": np.full(30, np.nan), "y": np.arange(30.0)}, "x")
