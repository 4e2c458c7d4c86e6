"""The adapter interface, one file per scanner, and tool installation."""
