"""The parts of the window that hold controls."""
