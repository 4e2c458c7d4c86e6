"""Bytes to model: text decoding, keys, SARIF and findings JSON."""
