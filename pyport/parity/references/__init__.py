"""Octave's answers: made live, recorded, and read back."""
