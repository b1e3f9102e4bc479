"""A process for each port."""
