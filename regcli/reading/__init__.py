"""From bytes to typed chunks of columns, with line numbers."""
