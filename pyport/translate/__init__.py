"""A first Python draft of an Octave file."""
