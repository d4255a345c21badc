"""Where the records and fields of a text lie."""
