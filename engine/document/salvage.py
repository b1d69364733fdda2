"""Gets a saved experiment whose model cannot be fitted back into a state that can."""

from dataclasses import replace

from ridgelab.engine.analysis import Analysis
from ridgelab.engine.design.split import Split
from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.features.binding import Feature
from ridgelab.engine.search.first_model import plausible_target
from ridgelab.engine.task import Task
from ridgelab.engine.wording import listed


def salvaged(experiment: Experiment, task: Task) -> tuple[Experiment, str]:
    """With as little changed as will do, and a sentence that says what was."""
    features = experiment.features
    bare = replace(experiment, features=_only(features, []), intercept=True)
    if _fits(bare, task):
        base, changes = experiment, []
    else:
        base, change = _with_plainer_settings(bare, task)
        changes = [change]
    wanted = [place for place, feature in enumerate(features) if feature.enabled]
    kept = _fitting_places(base, features, [], wanted, task)
    if dropped := [features[place].text for place in wanted if place not in kept]:
        changes.append(f"{listed(dropped)} switched off")
    result = replace(base, features=_only(features, kept), intercept=base.intercept or not kept)
    return result, f"Opened with {' and '.join(changes)}." if changes else ""


def _with_plainer_settings(bare: Experiment, task: Task) -> tuple[Experiment, str]:
    plain = Experiment(bare.table, bare.target, bare.features, pins=bare.pins)
    trials = {
        "no weights": replace(bare, weights=None),
        "no condition on the rows": replace(bare, where=None),
        "the usual folds and no test set": replace(bare, split=Split()),
        "the usual settings": plain,
    }
    for change, trial in trials.items():
        if _fits(trial, task):
            return trial, change
    target = plausible_target(bare.table)
    return replace(plain, target=target), f"{target} as the target, the usual settings"


def _fitting_places(
    base: Experiment, features: tuple[Feature, ...], kept: list[int], more: list[int], task: Task
) -> list[int]:
    """`kept`, and as many of `more` as fit with them. By halves, as a list can be long."""
    if not more or _fits(replace(base, features=_only(features, kept + more)), task):
        return kept + more
    if len(more) == 1:
        return kept
    half = len(more) // 2
    kept = _fitting_places(base, features, kept, more[:half], task)
    return _fitting_places(base, features, kept, more[half:], task)


def _only(features: tuple[Feature, ...], places: list[int]) -> tuple[Feature, ...]:
    return tuple(replace(feature, enabled=at in places) for at, feature in enumerate(features))


def _fits(experiment: Experiment, task: Task) -> bool:
    try:
        Analysis().fit(replace(experiment, steps=min(experiment.steps, 100)), task)
    except InputError:
        return False
    return True
