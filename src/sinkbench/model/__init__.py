"""Records and vocabulary that every other package shares."""
