"""From cases to a verdict and its explanation."""
