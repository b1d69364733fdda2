"""A model as an equation: typeset, or as text that other programs run. It knows no rows."""
