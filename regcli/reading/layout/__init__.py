"""Where a table starts and what its columns are, judged from the first lines."""
