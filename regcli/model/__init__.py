"""Which columns are fitted, how chunks become design columns, and the fitted model."""
