"""Applications with keys: load, lint, prove and fetch."""
