"""The Python side: a port's source, its process and its probes."""
