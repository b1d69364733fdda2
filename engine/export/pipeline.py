"""A scikit-learn pipeline that, fitted on the same rows, finds the same minimum."""

import numpy as np

from ridgelab.engine.document.settings import model_keywords
from ridgelab.engine.export.equations.choosing import Precision, choose
from ridgelab.engine.export.equations.code import wrapped
from ridgelab.engine.export.equations.python import PythonPrinter, predicting
from ridgelab.engine.export.equations.written import Written
from ridgelab.engine.export.probing import probed
from ridgelab.engine.features.expression import columns_of
from ridgelab.engine.fit import Fit
from ridgelab.engine.model.schema import Schema
from ridgelab.engine.tables.table import Kind
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted

MAX_LISTED_ROWS = 100_000

_IMPORTS = """import pandas as pd
from ridgelab.sklearn import {}
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import Pipeline"""
_AS_SERIES = {
    Kind.NUMBER: "{}",
    Kind.DATE: 'pd.to_datetime(np.round({} * 86400e6), unit="us")',
    Kind.TEXT: 'np.where({0} == "", None, {0})',
}


def write_pipeline(fit: Fit, task: Task) -> Written:
    model, design = fit.model, fit.design
    equation, printer = choose(probed(fit), Precision(), task), PythonPrinter(model)
    estimator = "RidgelabClassifier" if model.loss.classes else "RidgelabRegressor"
    note = (
        f"A pipeline around {estimator}, so it needs Ridgelab: refitted on the same rows, it finds "
        f"the same minimum. The module's predict() is the model as it stands. {equation.note}"
    )
    unfitted, constants = design.table.row_count - design.partition.count, ""
    if unfitted <= MAX_LISTED_ROWS:
        rows = np.delete(np.arange(design.table.row_count), design.partition.fitted)
        constants = "# The table's rows, counted from 0, that were held out or left out.\n"
        constants += wrapped(f"NOT_FITTED = {rows.tolist()}")
    if unfitted:
        remedy = "pass NOT_FITTED to fit()" if constants else "drop them first"
        note += f" The fit left out {counted(unfitted, 'row')}: {remedy}."
    functions = [
        _making(fit, estimator),
        _fitting(printer, model.schema),
        *predicting(printer, model, equation),
        _reading(printer, model.schema),
    ]
    text = printer.module(note, functions, _IMPORTS.format(estimator), constants)
    return Written(text, note, difference=equation.difference)


def _making(fit: Fit, estimator: str) -> str:
    keywords, experiment = model_keywords(fit), fit.experiment
    keywords.pop("positive", None)  # The pipeline's y is already 1 for that class.
    if experiment.weights:
        keywords[experiment.weighting.value] = experiment.weights
    listing = "".join(f"        {name}={value!r},\n" for name, value in keywords.items())
    return f'''def make_pipeline():
    """The pipeline, not yet fitted."""
    model = {estimator}(
{listing}    )
    return Pipeline([("columns", Columns()), ("model", model)])'''


def _fitting(printer: PythonPrinter, schema: Schema) -> str:
    read = [schema.table.by_name[name] for name in columns_of(schema.target)]
    checks = "".join(
        f'    rows &= {printer.names[column.name]} != ""\n'
        if column.kind is Kind.TEXT
        else f"    rows &= np.isfinite({printer.names[column.name]})\n"
        for column in read
    )
    return f'''def fit(columns, leave_out=()):
    """The pipeline, fitted on every complete row whose position is not in `leave_out`."""
{printer.reading(columns_of(schema.target))}    with np.errstate(all="ignore"):
        y = {printer.text(schema.target)}
    rows = np.isfinite(y)
{checks}    rows[list(leave_out)] = False
    return make_pipeline().fit(pd.DataFrame(columns)[rows], y[rows])'''


def _reading(printer: PythonPrinter, schema: Schema) -> str:
    weights = schema.weights.columns if schema.weights else ()
    names = dict.fromkeys([*schema.inputs, *weights])
    optional = "".join(
        f"        if {name!r} not in columns:  # Only fitting needs it.\n"
        f"            columns = columns.assign(**{{{name!r}: np.nan}})\n"
        for name in names
        if name not in schema.inputs
    )
    series = "".join(
        f"            {name!r}: "
        f"{_AS_SERIES[schema.table.by_name[name].kind].format(printer.names[name])},\n"
        for name in names
    )
    series = series or '            "constant": 1.0,  # An estimator needs some column.\n'
    reading = "".join(f"    {line}\n" for line in printer.reading(names).splitlines())
    return f'''class Columns(TransformerMixin, BaseEstimator):
    """Reads the model's columns, from a data frame or a dict, as the fitted table wrote them."""

    def fit(self, columns, y=None):
        return self

    def transform(self, columns):
        columns = pd.DataFrame(_by_name(columns))
        index = range(len(columns))
{optional}{reading}        read = {{
{series}        }}
        return pd.DataFrame(read, index=index)'''
