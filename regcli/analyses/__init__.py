"""A module per command: a source and options in, a report out."""
