import math

import numpy as np
import pytest

from ridgelab.engine.errors import FormulaError, InputError
from ridgelab.engine.features import building
from ridgelab.engine.features.binding import Feature, Scope
from ridgelab.engine.features.expression import Binary, Call, Negate, Number, Variable, evaluate
from ridgelab.engine.features.grammar import parse, split_terms
from ridgelab.engine.features.printing import source
from ridgelab.engine.tables.table import Table
from tests.support import fit_of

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
        ("2 x", 2, "not expected"),
        ("log(Lot Area)", 8, "`Lot Area`"),
        ("poly(x, 2.5)", 0, "whole degree"),
        ("poly(x, 41)", 0, "at most 40"),
        ("log(kind)", 4, "is text"),
        ("1 + poly(x, 2)", 4, "several terms"),
        ("x * 1e999", 4, "too large"),
        ("size = x", 0, "already taken"),
        ("__import__('os')", 11, "no meaning"),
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
    operation = Binary(str(random.choice(list("+-*/^"))), left, right)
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
