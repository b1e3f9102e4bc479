"""The verdict on the port of a whole script."""
