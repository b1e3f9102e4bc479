"""Work out how to call a port, call it, and assess the call."""
