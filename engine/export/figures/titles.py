"""What an axis is called on paper. The window asks too, so this needs no Matplotlib."""

from ridgelab.engine.views.axis import Axis


def usual_title(axis: Axis) -> str:
    """With the unit that the file writes beside the numbers."""
    if axis.column is None:
        return axis.label
    unit = "h:mm:ss" if axis.column.clock else axis.column.unit
    return f"{axis.label} ({unit})" if unit and f"({unit})" not in axis.label else axis.label
