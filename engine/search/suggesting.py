"""Searches for a model, from the plain columns to a smooth surface. See docs/feature-search.md."""

from collections.abc import Iterator
from dataclasses import replace

from ridgelab.engine.analysis import hand_over
from ridgelab.engine.experiment import Experiment, LambdaRule
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.search.ranking import Contest, simplest_good
from ridgelab.engine.search.shortlist import Findings, Suggestion, findings_of
from ridgelab.engine.task import Task

__all__ = ["Findings", "Suggestion", "automatic_model", "same_question", "search"]


def search(experiment: Experiment, task: Task) -> Iterator[Findings]:
    """Ever better findings. The last is `final`."""
    from ridgelab.engine.search.stages import Stages  # Launching the window does not need these.

    stages = Stages(experiment, task)
    for _ in stages.run():
        if stages.contest.contenders:
            yield findings_of(stages.contest.contenders, stages.notes, False, task)
    _handed_over(stages.contest)
    yield findings_of(stages.contest.contenders, stages.notes, True, task)


def automatic_model(experiment: Experiment, task: Task) -> Experiment:
    """The experiment with the first suggestion's features."""
    from ridgelab.engine.search.stages import Stages

    stages = Stages(experiment, task)
    for _ in stages.run():
        pass
    return replace(experiment, features=_handed_over(stages.contest), lam=LambdaRule.AUTO)


def _handed_over(contest: Contest) -> tuple[Feature, ...]:
    """The preferred features. Their fit is kept, so that applying them costs nothing."""
    preferred = simplest_good(contest.contenders)
    hand_over(replace(contest.experiment, features=preferred.features), preferred.validation)
    return preferred.features


def same_question(first: Experiment, second: Experiment) -> bool:
    """Whether suggestions found for one hold, scores and all, for the other."""

    def question(experiment: Experiment) -> tuple[object, ...]:
        rows = replace(experiment.specification, features=())
        return rows, experiment.scaling, experiment.penalties, experiment.l1

    return question(first) == question(second)
