"""The parts of the search for features."""
