"""Personas. The rest of gitbench knows one only as probes and a system prompt."""
