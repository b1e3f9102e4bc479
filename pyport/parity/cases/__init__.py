"""From one call, other inputs that stay in the function's domain."""
