"""The lessons, read from resources/lessons.toml."""

import tomllib
from dataclasses import dataclass, replace
from importlib.resources import files
from typing import Any

from ridgelab.engine.design.scaling import Scaling
from ridgelab.engine.experiment import Experiment, features_from, sample_experiment
from ridgelab.engine.features.grammar import split_terms
from ridgelab.engine.solvers.methods import Method

_FILE = files("ridgelab.assets") / "lessons.toml"


@dataclass(frozen=True)
class LessonStep:
    text: str
    settings: dict[str, Any]
    """The lesson's own settings, overridden by this step's."""

    def experiment(self) -> Experiment:
        settings, sample = self.settings, sample_experiment(self.settings["sample"])
        typed = features_from(*split_terms(settings.get("features", "")))
        return replace(
            sample,
            features=typed or sample.features,
            lam=float(settings.get("lambda", 0)),
            scaling=Scaling(settings.get("scaling", Scaling.STANDARD)),
            method=Method(settings.get("method", Method.PRECONDITIONED)),
            alpha=settings.get("alpha"),
            steps=settings.get("steps", sample.steps),
            penalties=tuple(settings.get("penalties", {}).items()),
            x_axis=settings.get("x_axis"),
        )


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[LessonStep, ...]


def read_lessons() -> list[Lesson]:
    lessons = tomllib.loads(_FILE.read_text(encoding="utf-8"))["lesson"]
    return [
        Lesson(
            lesson["title"],
            tuple(LessonStep(" ".join(s["text"].split()), lesson | s) for s in lesson["step"]),
        )
        for lesson in lessons
    ]
