"""One verdict for each record of a text table, wherever it stands."""
