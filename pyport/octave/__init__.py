"""All that knows Octave: its source text, its process and what comes back from it."""
