"""Probes: their shape, their files, and the canonical form that gives a set its digest."""
