"""Runs a program on a fresh copy of a project, cut off from everything else."""
