"""The feature language, from typed text to a well-conditioned basis."""
