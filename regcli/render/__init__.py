"""A module per output format. Renderers know blocks, never commands."""
