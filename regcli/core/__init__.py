"""Arithmetic on exact sums of products. No input, no output, no words."""
