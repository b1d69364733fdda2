"""What the user has chosen for the figure that goes on paper."""

from dataclasses import dataclass, field
from enum import StrEnum

from ridgelab.engine.errors import InputError

SIZES_IN_INCHES = (1.5, 20.0)
TYPE_SIZES = (4.0, 36.0)


class LengthUnit(StrEnum):
    CENTIMETRES = "cm"
    INCHES = "in"

    @property
    def inches(self) -> float:
        return 1 / 2.54 if self is LengthUnit.CENTIMETRES else 1.0


@dataclass(frozen=True)
class AxisSettings:
    """None is automatic."""

    title: str | None = None
    low: float | None = None
    high: float | None = None
    log: bool | None = None
    key: str | None = None
    """The column or term that these were chosen for. None is any."""

    def __post_init__(self) -> None:
        if self.low is not None and self.high is not None and not self.low < self.high:
            raise InputError("An axis must start below where it ends.")

    def meant_for(self, key: str) -> "AxisSettings":
        """A title and a range would be wrong on an axis that now shows another thing."""
        return self if self.key in (None, key) else AxisSettings()


@dataclass(frozen=True)
class FigureSettings:
    title: str = ""
    x: AxisSettings = field(default_factory=AxisSettings)
    y: AxisSettings = field(default_factory=AxisSettings)
    width: float = 16.0
    height: float = 10.0
    unit: LengthUnit = LengthUnit.CENTIMETRES
    type_size: float = 9.0
    """In points."""
    error_bars: bool = True
    """Drawn where the rows have a σ."""
    confidence_band: bool = True
    prediction_band: bool = False
    equation: bool = False
    residuals: bool = False
    legend: bool = True

    def __post_init__(self) -> None:
        least, most = SIZES_IN_INCHES
        if not all(least <= side <= most for side in self.inches):
            raise InputError(
                f"A figure's sides must be from {least:g} to {most:g} inches "
                f"({least * 2.54:g} to {most * 2.54:g} cm)."
            )
        least, most = TYPE_SIZES
        if not least <= self.type_size <= most:
            raise InputError(f"A figure's type size must be from {least:g} to {most:g} points.")

    @property
    def inches(self) -> tuple[float, float]:
        """The width and the height."""
        return round(self.width * self.unit.inches, 9), round(self.height * self.unit.inches, 9)
