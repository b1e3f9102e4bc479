"""Run a whole script, and observe its values."""
