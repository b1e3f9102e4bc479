"""Data files, and `fit`."""
