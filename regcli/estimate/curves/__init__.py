"""Nonlinear least squares with no starting values: a search on a sample, and then passes over all rows."""
