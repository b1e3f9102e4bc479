"""Cases, references, recordings and the verdict."""
