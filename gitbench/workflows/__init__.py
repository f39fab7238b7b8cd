"""The public library: each job that a command does, with no printing."""
