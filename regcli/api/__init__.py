"""A typed function for each command. The command line calls these, and `regcli` exports them."""
