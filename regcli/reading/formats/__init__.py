"""Inputs other than plain text tables."""
