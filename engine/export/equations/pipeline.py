"""A scikit-learn pipeline that, fitted on the same rows, finds the same minimum."""

import math

import numpy as np

from ridgelab.engine.arrays import EPSILON, column_norms
from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.errors import InputError
from ridgelab.engine.export.equations.choosing import (
    EXPORT_TOLERANCE,
    Precision,
    choose,
    target_spread,
)
from ridgelab.engine.export.equations.code import wrapped
from ridgelab.engine.export.equations.estimators import SCALER, TERMS, WEIGHTED_RIDGE
from ridgelab.engine.export.equations.probe import probe_of
from ridgelab.engine.export.equations.python import PythonPrinter, module, predicting
from ridgelab.engine.export.equations.tree import Sum, Summand, value_of
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.features.basis import Basis
from ridgelab.engine.features.expression import Binary, Number, columns_of
from ridgelab.engine.features.terms import shifted
from ridgelab.engine.fit import Fit
from ridgelab.engine.solvers.ridge.problem import Problem
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted, short

MAX_LISTED_ROWS = 100_000
MAX_MATRIX_CELLS = 1_000_000
# Ridge drops singular values below 1e-15, whatever the size of the terms.
_LEAST_SINGULAR_VALUE = 1e-13

_IMPORTS = {
    "BaseEstimator": "from sklearn.base import BaseEstimator, TransformerMixin",
    "RegressorMixin": "from sklearn.base import RegressorMixin",
    " Ridge(": "from sklearn.linear_model import Ridge",
    "Pipeline(": "from sklearn.pipeline import Pipeline",
    "FunctionTransformer(": "from sklearn.preprocessing import FunctionTransformer",
    "StandardScaler(": "from sklearn.preprocessing import StandardScaler",
}


def write(fit: Fit, task: Task) -> Written:
    equation, printer = choose(fit, Precision(), task), PythonPrinter(fit.design)
    allowed = EXPORT_TOLERANCE * target_spread(fit)
    if _solving_error(fit) + _typing_error(fit, task) <= allowed:
        note = (
            "A pipeline on the terms as typed: refitted on the same rows, it should come within "
            f"{short(allowed, 1)} of the minimum."
        )
        columns, steps, definitions = _as_typed(fit, printer)
    else:
        note = (
            "A pipeline on uncorrelated mixtures of the terms, which as typed would lose the curve "
            "to rounding: refitted on the same rows, it should find the same minimum."
        )
        columns, steps, definitions = _conditioned(fit, printer)
    note += f" Its predict() is the model as it stands. {equation.note}"
    if unfitted := fit.design.table.row_count - fit.design.partition.count:
        listing = "pass NOT_FITTED to fit()" if unfitted <= MAX_LISTED_ROWS else "drop them first"
        note += f" The fit left out {counted(unfitted, 'row')}: {listing}."
    pipeline, definitions = _making(steps), [TERMS, *definitions]
    functions = [_terms(printer, columns, task), pipeline, _fitting(fit, printer, steps)]
    functions += [*predicting(printer, equation, task), *definitions, *printer.readers()]
    own = "".join([pipeline, *definitions])
    imports = "".join(f"{line}\n" for sign, line in _IMPORTS.items() if sign in own)
    text = module(fit, note, imports, functions, _constants(fit))
    return Written(text, note, difference=equation.difference)


def _problem(fit: Fit) -> Problem:
    return Problem(fit.solver.scales.terms, fit.solver.scales, fit.solver.penalty.weights)


def _typing_error(fit: Fit, task: Task) -> float:
    """What is lost in computing the terms as typed, and adding them up."""
    design, probe = fit.design, probe_of(fit.design, task)
    model = fit.model.predict(probe.inputs, probe.count, task)
    terms = zip(fit.coefficients.tolist(), design.terms, strict=True)
    typed = Sum((Summand(fit.intercept), *(Summand(c, (term.expression,)) for c, term in terms)))
    with np.errstate(all="ignore"):
        gaps = np.abs(value_of(typed, probe.inputs) - model)[: probe.rows]
    return float(gaps.max())


def _solving_error(fit: Fit) -> float:
    """A first-order bound on what rounding does to a solver that is handed the scaled terms."""
    problem, lam = _problem(fit), fit.lam
    spectrum, first = problem.spectrum, int(fit.design.intercept)
    if not problem.terms.varies.any() or spectrum.sigma.min() < _LEAST_SINGULAR_VALUE:
        return math.inf
    with np.errstate(all="ignore"):
        sizes = column_norms(problem.factor.matrix[:, :-1] @ fit.design.basis.mixture)
        if not 1e-140 < sizes[problem.terms.varies].min() <= sizes.max() < 1e140:
            return math.inf  # A scaler squares them.
        noise = (
            4 * EPSILON * np.linalg.norm((sizes / problem.scales.divisors)[problem.terms.varies])
        )
        reach = column_norms(spectrum.to_theta[1:, first:]) * spectrum.shares(lam)[first:]
        # Rounding gives the directions that the rows cannot see a length of `noise`.
        unseen = 0.0 if problem.unique else noise / (lam * problem.penalties[1:].min())
        residual = math.sqrt(fit.train.mse) + target_spread(fit) * (not problem.unique)
        theta = np.linalg.norm(fit.run.minimum.theta[1:]) / math.sqrt(problem.weight)
        gain = reach.max(initial=0)
        return float(noise * theta + (noise * gain + unseen) * residual)


def _as_typed(fit: Fit, printer: PythonPrinter) -> tuple[list[str], dict[str, str], list[str]]:
    problem, intercept = _problem(fit), fit.design.intercept
    kept = np.flatnonzero(problem.terms.varies)
    columns = [printer.text(fit.design.terms[index].expression) for index in kept]
    steps, definitions = {}, []
    if problem.scales.scaling is Scaling.STANDARD and intercept:
        steps["scale"] = "StandardScaler()"
    elif problem.scales.scaling is not Scaling.NONE:
        steps["scale"] = f'Scaler("{problem.scales.scaling}", centred={intercept})'
        definitions.append(SCALER)
    if (problem.penalties[1:][kept] == 1).all():
        steps["ridge"] = f'Ridge(alpha=LAMBDA, fit_intercept={intercept}, solver="svd")'
    else:
        steps["ridge"] = f"WeightedRidge(LAMBDA, ROOT_PENALTIES, fit_intercept={intercept})"
        roots = np.sqrt(problem.penalties[1:][kept]).tolist()
        definitions += [WEIGHTED_RIDGE, _listing("ROOT_PENALTIES", roots)]
    return columns, steps, definitions


def _conditioned(fit: Fit, printer: PythonPrinter) -> tuple[list[str], dict[str, str], list[str]]:
    """The spectrum's directions: on those, scaling and penalty come down to one weight each."""
    spectrum, intercept = _problem(fit).spectrum, fit.design.intercept
    mixtures = spectrum.to_curve[:, int(intercept) :]
    if mixtures.size > MAX_MATRIX_CELLS:
        raise InputError(
            "These terms are too many and too alike for scikit-learn to refit accurately. "
            "Raise λ, or export the model as Python."
        )
    steps = {
        "mix": "FunctionTransformer(mix)",
        "ridge": f"WeightedRidge(LAMBDA, ROOT_PENALTIES, fit_intercept={intercept})",
    }
    definitions = [
        'def mix(terms):\n    """Columns that are uncorrelated on the fitted rows."""\n'
        "    return terms @ np.array(MIXTURES)",
        WEIGHTED_RIDGE,
        "# These carry the scaling and the penalty weights of the terms as typed.\n"
        + _listing("ROOT_PENALTIES", (1 / spectrum.sigma[int(intercept) :]).tolist()),
        "MIXTURES = [\n" + "".join(f"    {row.tolist()},\n" for row in mixtures) + "]",
    ]
    return [printer.text(column) for column in _basis_columns(fit.design.basis)], steps, definitions


def _basis_columns(basis: Basis) -> list[Sum]:
    ladders = [
        [
            Binary("/", shifted(atom.expression, node * atom.unit), Number(atom.unit))
            for node in atom.nodes
        ]
        for atom in basis.atoms
    ]
    return [
        Sum((Summand(1.0, tuple(f for atom, degree in product for f in ladders[atom][:degree])),))
        for product in basis.products
    ]


def _listing(name: str, numbers: list[float] | list[int]) -> str:
    lines = (", ".join(map(repr, numbers[at : at + 4])) for at in range(0, len(numbers), 4))
    return f"{name} = [\n" + "".join(f"    {line},\n" for line in lines) + "]"


def _constants(fit: Fit) -> str:
    design, constants = fit.design, f"LAMBDA = {float(fit.lam)!r}\n"
    if design.table.row_count - design.partition.count <= MAX_LISTED_ROWS:
        unfitted = np.ones(design.table.row_count, dtype=bool)
        unfitted[design.partition.fitted] = False
        constants += "# The table's rows, counted from 0, that were held out or left out.\n"
        constants += wrapped(f"NOT_FITTED = {np.flatnonzero(unfitted).tolist()}")
    return constants


def _terms(printer: PythonPrinter, columns: list[str], task: Task) -> str:
    listing = "".join(f"            {column},\n" for column in columns)
    return f'''def terms(columns):
    """The matrix of terms, from a data frame or a dict of column name to array."""
{printer.reading_inputs(printer.design.schema.ranges)}    with np.errstate(all="ignore"):
{printer.take_statements()}        values = [
{listing}        ]
    return np.column_stack([np.where(usable, value, np.nan) for value in values])'''


def _making(steps: dict[str, str]) -> str:
    listing = "".join(f'        ("{name}", {step}),\n' for name, step in steps.items())
    return f'''def make_pipeline():
    """The pipeline, not yet fitted."""
    return Pipeline([
        ("terms", Terms()),
{listing}    ])'''


def _fitting(fit: Fit, printer: PythonPrinter, steps: dict[str, str]) -> str:
    design, weights, weighting = fit.design, "", ""
    if design.specification.weights:
        name = design.table.column(design.specification.weights).name
        weights = f"    weights = np.asarray(columns[{name!r}], dtype=float)\n"
        weights += "    rows &= np.isfinite(weights) & (weights > 0)\n"
        weighting = "".join(f", {s}__sample_weight=weights[rows]" for s in steps if s != "mix")
    return f'''def fit(columns, leave_out=()):
    """The pipeline, fitted on every complete row whose position is not in `leave_out`."""
{printer.reading(columns_of(design.target))}    with np.errstate(all="ignore"):
        y = {printer.text(design.target)}
    rows = np.isfinite(y) & np.isfinite(terms(columns)).all(axis=1)
    rows[list(leave_out)] = False
{weights}    kept = {{name: np.asarray(columns[name])[rows] for name in INPUTS or columns}}
    return make_pipeline().fit(kept, y[rows]{weighting})'''
