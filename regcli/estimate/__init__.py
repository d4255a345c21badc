"""Estimators, the fitted model, and whatever is computed from it or from the rows."""
