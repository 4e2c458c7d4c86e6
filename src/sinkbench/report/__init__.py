"""Renders one analysis result for people and programs."""
