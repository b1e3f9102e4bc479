"""This course alone: its files, names, cases and lessons, and `pyport parity`."""
