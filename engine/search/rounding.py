"""Numbers that a person would have typed."""


def roundest(value: float, allowance: float) -> float:
    """The number with the fewest digits that is nearer than `allowance` to `value`."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 17))
    return next((near for near in rounded if abs(near - value) < allowance), value)
