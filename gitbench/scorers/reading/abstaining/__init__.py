"""Whether a reply declines to answer. `stance` starts it."""
