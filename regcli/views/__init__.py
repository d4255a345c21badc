"""A result as the blocks that people read. A module for each command, with a function `blocks`."""
