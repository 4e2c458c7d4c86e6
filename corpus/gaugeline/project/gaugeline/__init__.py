"""Sensor telemetry and alerts."""
