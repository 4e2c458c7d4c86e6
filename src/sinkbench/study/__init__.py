"""Plans, runs and stores studies."""
