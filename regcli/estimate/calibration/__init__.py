"""Reading x back from a measured y."""
