"""Searches powers, roots, logs, products and ratios for a model. See docs/feature-search.md."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.lambda_path import validate
from ridgelab.engine.model.scores import Score
from ridgelab.engine.search.candidates import Proposal, plain
from ridgelab.engine.search.ranking import Ranked, Step, ranked
from ridgelab.engine.search.screening import scope_of
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed

MOST_SUGGESTIONS = 5


@dataclass(frozen=True)
class Suggestion:
    """A model, with the figures that the experiment shows once it is applied."""

    features: tuple[Feature, ...]
    lam: float
    terms: int
    validation: Score
    """Optimistic, since it helped to choose."""
    test: Score | None
    rows_lost: int
    """Fitted rows that it leaves out for missing cells."""
    title: str = ""
    """Why it is listed, such as Most accurate; empty for an also-ran."""


@dataclass(frozen=True)
class Findings:
    suggestions: tuple[Suggestion, ...]
    """The simplest within one standard error of the best, then the others, best first."""
    notes: tuple[str, ...]
    final: bool = True


def search(experiment: Experiment, task: Task) -> Iterator[Findings]:
    """Ever better findings. The last is `final`."""
    yield suggest(experiment, task)


def suggest(experiment: Experiment, task: Task, most: int = MOST_SUGGESTIONS) -> Findings:
    # Launching the window needs neither of these.
    from ridgelab.engine.search.gaps import affordable
    from ridgelab.engine.search.proposals import MOST_INPUTS, propose

    scope, intercept = scope_of(experiment, task), experiment.intercept
    screened = scope.inputs[:MOST_INPUTS]
    task.report("Weighing the missing cells", 0.05)
    inputs = affordable(scope, screened, intercept, task)
    proposals = propose(scope, inputs, intercept, task) if inputs else []
    if intercept:
        proposals.append(Proposal(()))
    elif not inputs:
        raise InputError("With no intercept the model needs a term, but no column can be an input.")
    elif not proposals:
        proposals.append(Proposal((plain(inputs[0], 1),)))

    suggestions: list[Suggestion] = []
    for choice in _varied(ranked(experiment, scope, proposals, task)):
        if len(suggestions) == most:
            break
        step = Step(task, "Scoring the suggestions", 0.9 + 0.1 * len(suggestions) / most)
        if suggestion := _scored(experiment, choice, scope.constant.partition.count, step):
            suggestions.append(suggestion)
    if not suggestions:
        raise InputError("No model could be validated: there are too few rows, or extreme values.")

    notes = []
    if gappy := [item.name for item in screened if item not in inputs]:
        notes.append(f"Not worth the rows that their missing cells would cost: {listed(gappy)}.")
    if len(screened) < len(scope.inputs):
        notes.append(
            f"Of {len(scope.inputs):,} columns, the {MOST_INPUTS} that tell most alone were tried."
        )
    return Findings(tuple(suggestions), tuple(notes))


def automatic_model(experiment: Experiment, task: Task) -> Experiment:
    """The experiment with the preferred suggestion's features and λ."""
    (preferred,) = suggest(experiment, task, most=1).suggestions
    return replace(experiment, features=preferred.features, lam=LambdaRule.AUTO)


def same_question(first: Experiment, second: Experiment) -> bool:
    """Whether suggestions found for one hold, scores and all, for the other."""

    def question(experiment: Experiment) -> tuple[object, ...]:
        rows = replace(experiment.specification, features=())
        return rows, experiment.scaling, experiment.penalties

    return question(first) == question(second)


def _varied(choices: list[Ranked]) -> list[Ranked]:
    """Drops each model that is both larger and worse than another, unless there is room for all."""
    if len(choices) <= MOST_SUGGESTIONS:
        return choices
    return [
        choice
        for choice in choices
        if choice is choices[0]
        or not any(other.mse < choice.mse and other.size < choice.size for other in choices)
    ]


def _scored(experiment: Experiment, choice: Ranked, rows: int, task: Task) -> Suggestion | None:
    """On all the rows that this model can use."""
    try:
        solver = Analysis().solver(replace(experiment, features=choice.features), task)
        validation = validate(solver, task)
    except InputError:  # Rows beyond the sample can overflow a term.
        return None
    lam = validation.best_lambda if validation and choice.features else 0.0
    if not (score := validation.score(lam, task) if validation else None):
        return None
    held_out, design = solver.summary.test, solver.design
    test = solver.score(solver.minimum(lam, task).curve, held_out) if held_out else None
    lost = rows - design.partition.count
    return Suggestion(choice.features, lam, len(design.terms), score, test, lost)
