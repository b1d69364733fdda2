"""The manual, which ships in the package so that Help works offline."""
