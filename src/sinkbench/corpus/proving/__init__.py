"""Builds and runs an application to show that each label in its key is true."""
