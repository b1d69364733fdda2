"""From cells to typed columns. Rules that need a whole column, or its values, go here."""
