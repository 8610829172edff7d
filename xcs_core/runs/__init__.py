"""Making runs: one, many and sweeps, and keeping them."""
