"""Measure a model before and after a change, and sign the verdict into git."""
