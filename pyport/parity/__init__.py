"""Cases, references, recordings and the verdict."""

# What a port's process needs. These are slow to import, and so are loaded ahead of it.
HEARING = "pyport.parity.hearing"
EXPLAINERS = ("pyport.explain.explain", "pyport.parity.scripts.judge")
