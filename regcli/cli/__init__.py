"""Click declarations, dispatch, output files and exit codes."""
