"""Where a table came from."""

from dataclasses import dataclass

from ridgelab.engine.tables.read_options import ReadOptions


@dataclass(frozen=True)
class Source:
    """A file, and how it was read."""

    path: str
    options: ReadOptions


@dataclass(frozen=True)
class Sample:
    """A generated table: which recipe, how many rows, how noisy (1 is the usual) and its seed."""

    key: str
    rows: int
    noise: float = 1.0
    seed: int = 0
