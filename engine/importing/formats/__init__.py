"""From bytes to a grid of cells. Rules about encodings, separators and sheets go here."""
