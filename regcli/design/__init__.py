"""Which columns a model uses, and how chunks of them become its design columns."""
