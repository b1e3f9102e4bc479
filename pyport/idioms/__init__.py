"""The catalogue of differences between the two languages."""
