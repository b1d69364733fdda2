"""A fit as the command and the Python interface hand it over: record, printout and files."""
