"""What each command found: numbers under stable keys. A module for each command."""
