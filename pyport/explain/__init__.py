"""Where and why a port differs: repairs, the first difference, and alignment."""
