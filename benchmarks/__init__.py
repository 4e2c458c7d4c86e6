"""Measures Sinkbench against its speed targets, on generated input. `make bench` runs it."""
