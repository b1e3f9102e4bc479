"""All that reads or runs a user's Python."""
