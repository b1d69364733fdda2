"""Ridgelab: explore regression with your own features, a λ slider and live gradient descent."""


def run() -> int:
    """The `ridgelab` command, on the process's own arguments."""
    from ridgelab.command import main

    return main()
