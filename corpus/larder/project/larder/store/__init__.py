"""Database queries, grouped by subject."""
