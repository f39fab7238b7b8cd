"""Which number a reply gives, and what it is worth. `pick` starts it."""
