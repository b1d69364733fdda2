"""Opening, undo, saving and reloading."""
