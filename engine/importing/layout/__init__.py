"""Where the table is in a grid. Rules about titles, names, footers and odd rows go here."""
