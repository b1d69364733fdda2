"""The search's stages, the quickest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ridgelab.engine.errors import InputError
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.search import candidates
from ridgelab.engine.search.candidates import Candidate, Proposal, proposal_of
from ridgelab.engine.search.first_model import enter_curves
from ridgelab.engine.search.flexible import joint_polynomials, surfaces, together
from ridgelab.engine.search.gaps import despite_gaps
from ridgelab.engine.search.laws import laws
from ridgelab.engine.search.pool import Subsample
from ridgelab.engine.search.proposals import Proposer
from ridgelab.engine.search.ranking import Contest, Subtask, simplest_good
from ridgelab.engine.search.screening import SAMPLE_ROWS, Predictor, Screening, complete, screened
from ridgelab.engine.selection.trying import restricted, sampled, weighted_target
from ridgelab.engine.task import Task
from ridgelab.engine.wording import counted, listed

_MOST_PREDICTORS = 100
_LAW_ROWS = 600
_SHORT_FORMULA = 4


@dataclass(frozen=True)
class _Budget:
    all_rows: int
    """Up to this many, models are compared on all the rows."""
    compared_rows: int
    """Otherwise on fewer, since the winner must then be fitted again."""
    terms: int
    smooths: int


_DIRECT = _Budget(all_rows=20_000, compared_rows=6_000, terms=700, smooths=12)
_ITERATIVE = _Budget(all_rows=4_000, compared_rows=4_000, terms=100, smooths=1)


def _iterates(screening: Screening) -> bool:
    """Whether the loss weighs rows by their residuals, so that every fit takes many passes."""
    y, _ = weighted_target(screening.constant, sampled(screening.fitted, SAMPLE_ROWS))
    _, weights = screening.constant.loss.working(np.full(len(y), np.median(y)), y)
    return bool((weights != 1).any())


class Stages:
    def __init__(self, experiment: Experiment, task: Task) -> None:
        self._experiment, self._task = replace(experiment, starts=(), held=()), task
        self._screening = screening = screened(experiment, task)
        self.notes: list[str] = []
        if screening.restating:
            self.notes.append(
                f"Left out as the target in another form: {listed(screening.restating)}."
            )
        if len(screening.predictors) > _MOST_PREDICTORS:
            tried = f"the {_MOST_PREDICTORS} that tell most alone were tried in formulas"
            self.notes.append(f"Of {len(screening.predictors):,} columns, {tried}.")
        self._everything, about_gaps = despite_gaps(screening)
        self.notes += about_gaps
        self._predictors = self._everything[:_MOST_PREDICTORS]
        self._budget = _ITERATIVE if _iterates(screening) else _DIRECT
        if not self._predictors and not experiment.intercept:
            raise InputError(
                "With no intercept the model needs a term, but no column can be an input."
            )
        self._rows = complete(screening.fitted, self._everything)
        self.contest = Contest(self._on_shared_rows())

    def run(self) -> Iterator[None]:
        """Pauses whenever the contest has news."""
        if self._experiment.intercept:
            self.contest.enter([Proposal(())], self._step("Trying the columns", 0.05))
        if self._predictors and len(self._rows) > 2:
            yield from self._with_inputs()
        elif self._predictors and not self._experiment.intercept:
            self.contest.enter([Proposal((candidates.plain(self._predictors[0], 1),))], self._task)
        if not self.contest.contenders:
            raise InputError(
                "No model could be validated: there are too few rows, or extreme values."
            )

    def _with_inputs(self) -> Iterator[None]:
        contest, among = self.contest, len(self._screening.predictors)
        step = self._step("Trying the columns", 0.05)
        proposer = Proposer(self._predictors, among, self._budget.smooths, step)
        sample = self._subsample()
        linear = proposer.linear(sample)
        contest.enter([proposal_of(linear.chosen)] if linear.chosen else [], step)
        yield

        step = self._step("Trying powers, roots, logs and smooths", 0.1)
        contest.enter(together(self._everything, len(self._rows), self._budget.terms), step)
        sample = self._reweighted(sample)
        curved = proposer.curved(sample, linear.chosen)
        contest.enter([proposal_of(curved.chosen)] if curved.chosen else [], step)
        yield

        step = self._step("Trying products, ratios and steps", 0.25)
        sample = self._reweighted(sample)
        best = proposer.combined(sample, curved.chosen)
        contest.enter(proposer.proposals(best), step)
        if not self._experiment.intercept and not contest.contenders:
            contest.enter([Proposal((candidates.plain(self._predictors[0], 1),))], step)
        yield

        if self._is_settled():
            return
        numbers = [x for x in proposer.predictors if not x.is_text]
        if numbers and len(best.chosen) <= _SHORT_FORMULA:
            self._try_curves(numbers[0], curved.chosen, best.chosen)
            yield
        step, table = self._step("Trying a smooth surface", 0.55), self._experiment.table
        if self._budget is _ITERATIVE:
            contest.enter(joint_polynomials(proposer.predictors, best), step)
        elif among <= _MOST_PREDICTORS:
            contest.enter(surfaces(proposer.predictors, best, table, step), step)
        else:  # The other screened columns would flatter it.
            used = {name for candidate in best.chosen for name in candidate.columns}
            found = surfaces([x for x in proposer.predictors if x.name in used], best, table, step)
            luck = proposal_of(best.chosen).luck
            contest.enter([replace(surface, luck=surface.luck + luck) for surface in found], step)

    def _try_curves(
        self, x: Predictor, additive: Sequence[Candidate], best: Sequence[Candidate]
    ) -> None:
        """For a table that is mostly about one input."""
        step = self._step("Trying well-known shapes", 0.45)
        alone = all(candidate.columns == (x.name,) for candidate in best)
        if alone:
            enter_curves(self.contest, x, len(self._screening.predictors), step)
        curves = any(c.columns == (x.name,) and not c.is_plain for c in best)
        lone = len(self._predictors) == 1
        # The logistic curve is a shape already, and constants are slow under a loss that iterates.
        worth_trying = lone or (curves and self._budget is _DIRECT)
        if worth_trying and not self._screening.constant.loss.classes:
            few = restricted(self._experiment, sampled(self._rows, _LAW_ROWS))
            self.contest.enter(laws(few, x, additive, step), step)

    def _step(self, doing: str, fraction: float) -> Task:
        return Subtask(self._task, doing, fraction)

    def _is_settled(self) -> bool:
        """Whether some model leaves nothing but rounding."""
        errors = [contender.error for contender in self.contest.contenders]
        return bool(errors) and errors[0] <= 1e-20 * errors[-1]

    def _subsample(self) -> Subsample:
        rows = sampled(self._rows, SAMPLE_ROWS)
        return Subsample(
            self._screening.constant, self._predictors, rows, self._experiment.intercept
        )

    def _reweighted(self, sample: Subsample) -> Subsample:
        """Near the best fit so far."""
        if self._budget is _DIRECT or not self.contest.contenders:
            return sample
        validation = simplest_good(self.contest.contenders).validation
        design, basis = self._screening.constant, validation.solver.design.basis
        curve = validation.solver.minimum(validation.best_lambda, self._task).curve
        h = basis.at(design.table.inputs(basis.columns, sample.rows), sample.count) @ curve
        return Subsample(design, self._predictors, sample.rows, sample.intercept, h)

    def _on_shared_rows(self) -> Experiment:
        partition = self._screening.constant.partition
        test = partition.test
        for x in self._everything:
            test = test if x.filled else test[np.isfinite(x.column.values[test])]
        sides = self._rows, complete(partition.validation, self._everything), test
        if sum(map(len, sides)) == partition.used and partition.count <= self._budget.all_rows:
            return self._experiment
        fitted, validation, test = (sampled(side, self._budget.compared_rows) for side in sides)
        rows = counted(len(fitted), "fitted row")
        self.notes.append(f"All are scored on the same {rows}, of {partition.count:,}.")
        return restricted(self._experiment, fitted, validation, test)
