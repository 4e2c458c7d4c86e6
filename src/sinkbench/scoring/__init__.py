"""Rules, matching and reasons. Pure."""
