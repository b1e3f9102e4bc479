"""A module for each command: its arguments, one call and one view. Each imports late."""
