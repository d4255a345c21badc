"""A result in a format, and on its way to a file or a screen."""
