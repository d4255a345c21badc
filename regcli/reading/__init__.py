"""From inputs to typed chunks of columns, in stages: bytes, scan, cells, layout, records and formats."""
