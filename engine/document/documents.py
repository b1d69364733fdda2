"""Which file an experiment belongs to, and whether it holds work that is not in that file."""

from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from ridgelab.engine.document.experiment_file import FileVersion
from ridgelab.engine.document.timeline import Timeline
from ridgelab.engine.experiment import Experiment
from ridgelab.engine.tables.source import Sample
from ridgelab.engine.tables.table import Table

_PLAY = ("table", "lam", "x_axis", "log_x", "log_y", "adjust_points")
"""Changing only these on a generated sample is play, not work to be saved."""


@dataclass(eq=False)
class Document:
    safe: Experiment | None
    """As it was opened or last saved. None for recovered work, which is in no file."""
    version: FileVersion | None = None
    """Its file, as it was opened or last saved."""

    @property
    def path(self) -> Path | None:
        return self.version.path if self.version else None

    def unsaved(self, work: Experiment) -> bool:
        safe = self.safe
        if safe and not self.path and _is_fresh_sample(safe.table) and _is_fresh_sample(work.table):
            return replace(work, **{name: getattr(safe, name) for name in _PLAY}) != safe
        return work != safe


def _is_fresh_sample(table: Table) -> bool:
    untouched = not table.edited and (table.excluded is None or not table.excluded.any())
    return isinstance(table.origin, Sample) and untouched


class Documents:
    """Undo can cross an Open, and Save must then not write the earlier work over the later file."""

    def __init__(self, first: Experiment) -> None:
        self._latest, self._origin = Document(first), first.table.origin
        self._by_table = WeakKeyDictionary({first.table: self._latest})

    def of(self, work: Experiment) -> Document:
        """Call it on every change: a table not met before is taken for an edit of the last."""
        table, latest = work.table, self._latest
        if table not in self._by_table:
            self._by_table[table] = (
                latest if table.origin == self._origin else Document(latest.safe)
            )
        self._latest, self._origin = self._by_table[table], table.origin
        return self._latest

    def begin(self, document: Document, timeline: Timeline) -> None:
        """The timeline's present has just been opened."""
        # A document keeps its own table alive, so those that undo cannot reach are dropped here.
        reachable = {step.experiment.table for step in timeline.past}
        for table, known in list(self._by_table.items()):
            if table not in reachable and known is not self._latest:
                del self._by_table[table]
        self._by_table[timeline.present.table] = document
