"""Other people's files, read as probes."""
