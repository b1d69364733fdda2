"""What a user can ask of a model, through the command, the window's launch or Python."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import LambdaRule
from ridgelab.engine.fit import Fit
from ridgelab.engine.options import Option
from ridgelab.engine.solvers.methods import Method

AUTO = "auto"
NamedNumbers: TypeAlias = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Settings:
    """Whatever is not given keeps its default, or its value in a saved experiment.

    A field that has the name of one in `Experiment` or `Split` sets that, with no further code.
    """

    target: Annotated[
        str | None, Option("a column, or an expression such as log(price)", "EXPR", group="model")
    ] = None
    features: Annotated[
        str | tuple[str, ...] | None,
        Option('terms such as "size, poly(age, 3)", or auto to search', "LIST"),
    ] = None
    lam: Annotated[
        float | LambdaRule | None,
        Option(
            "a number, auto (lowest validation error) or auto-1se. "
            "Default: 0, or auto with a smooth or a season",
            "L",
            flag="--lambda",
        ),
    ] = None
    l1: Annotated[
        float | None, Option("0 is ridge (the default), 1 is lasso; between, the elastic net", "R")
    ] = None
    loss: Annotated[
        Literal["squared", "logistic", "huber"] | None,
        Option("default: logistic for a target of two classes, and otherwise squared"),
    ] = None
    positive: Annotated[str | None, Option("the class whose probability is modelled", "LEVEL")] = (
        None
    )
    scaling: Annotated[Scaling | None, Option("default: standard")] = None
    no_intercept: Annotated[bool, Option("leave out θ₀")] = False
    penalty: Annotated[NamedNumbers, Option("a term's penalty weight", "TERM=P")] = ()
    start: Annotated[NamedNumbers, Option("a first guess at a ?constant", "NAME=VALUE")] = ()
    fix: Annotated[NamedNumbers, Option("hold a ?constant at this value", "NAME=VALUE")] = ()

    where: Annotated[
        str | None, Option("use only the rows where this holds", "EXPR", group="rows and columns")
    ] = None
    ignore: Annotated[
        tuple[str, ...], Option("never an input of all, the search or the first model", "COLUMN")
    ] = ()
    weights: Annotated[str | None, Option("each row's relative precision", "EXPR")] = None
    sigma: Annotated[str | None, Option("each row's known standard deviation", "EXPR")] = None
    counts: Annotated[str | None, Option("how many copies each row stands for", "EXPR")] = None

    folds: Annotated[
        int | Literal["loo"] | None,
        Option("a number (default 10), or loo", "N", group="validation and test set"),
    ] = None
    folds_by: Annotated[str | None, Option("one fold for each value of this column", "COLUMN")] = (
        None
    )
    ordered: Annotated[bool, Option("train on the past, validate on what follows")] = False
    order_by: Annotated[
        str | None,
        Option("--ordered by this column, or by row (default: a date, a year or a time)", "COLUMN"),
    ] = None
    seed: Annotated[int | None, Option("for shuffling (default 0)", "N")] = None
    test: Annotated[float | None, Option("keep this share of the rows back", "FRACTION")] = None
    split_by: Annotated[
        str | None, Option("holds train, validation and test, or true and false", "COLUMN")
    ] = None

    method: Annotated[Method | None, Option("default: preconditioned", group="descent")] = None
    learning_rate: Annotated[
        float | Literal["auto"] | None, Option("the learning rate, or auto", "A", flag="--alpha")
    ] = None
    steps: Annotated[int | None, Option("the most steps to take (default 100000)", "N")] = None

    def __post_init__(self) -> None:
        weightings = [self.weights, self.sigma, self.counts]
        ordered = self.ordered or self.order_by
        conflicts = {
            "Give only one of --weights, --sigma and --counts.": weightings.count(None) < 2,
            "Give --test or --split-by, not both.": self.test is not None and self.split_by,
            "--folds-by makes its own folds: leave out --ordered.": self.folds_by and ordered,
            "--folds-by needs a number of folds, not loo.": self.folds_by and self.folds == "loo",
            "--ordered needs a number of folds, not loo.": ordered and self.folds == "loo",
        }
        for message, found in conflicts.items():
            if found:
                raise InputError(message)


def model_keywords(fit: Fit) -> dict[str, Any]:
    """The Python keywords, as plain literals, that ask an estimator for the same model."""
    experiment = fit.experiment
    keys = {term.key for term in fit.design.terms}
    usual = {
        "l1": experiment.l1,
        "loss": experiment.loss,
        "scaling": None if experiment.scaling is Scaling.STANDARD else experiment.scaling.value,
        "no_intercept": not experiment.intercept,
        "penalty": {key: weight for key, weight in experiment.penalties if key in keys},
        "start": dict(experiment.starts),
        "fix": dict(experiment.held),
    }
    features = experiment.feature_texts
    given = {keyword: value for keyword, value in usual.items() if value}
    return {"features": features, "lam": float(fit.lam)} | given
